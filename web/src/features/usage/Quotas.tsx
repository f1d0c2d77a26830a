import { Button, NativeSelect, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { Pencil, Plus, Undo2, Users } from "lucide-react";
import { useState } from "react";
import { useMutation, usePages } from "@/api/hooks";
import { useCommon } from "@/i18n/common";
import { useFormat } from "@/i18n/format";
import { RowMenu } from "@/ui/buttons";
import { PagedTable } from "@/ui/DataTable";
import { Dialog } from "@/ui/Dialog";
import { Form } from "@/ui/Form";
import { Section } from "@/ui/Page";
import { Empty } from "@/ui/states";
import { type PlanFragment, QuotasQuery, SetQuotaMutation } from "./api.gen";
import { givenLimits, LimitFields, typedLimits } from "./LimitFields";
import { useWords } from "./words";

type Quota = QuotasQuery["quotas"]["nodes"][number];

function QuotaDialog({ quota, plans, onClose }: { quota?: Quota; plans: PlanFragment[]; onClose: () => void }) {
  const t = useWords();
  const form = useForm({
    initialValues: { email: quota?.email ?? "", planId: quota?.planId ?? "", ...typedLimits(quota) },
  });
  const save = useMutation(SetQuotaMutation, { inline: true, onSuccess: onClose });
  const onSubmit = form.onSubmit(({ email, planId, ...limits }) =>
    save.mutate({ email, planId: planId || null, ...givenLimits(limits) }),
  );
  return (
    <Dialog title={quota?.email ?? t.addException} onClose={onClose}>
      <Form action={save} onSubmit={onSubmit} onCancel={onClose}>
        {!quota && (
          <TextInput label={t.email} inputMode="email" required data-autofocus {...form.getInputProps("email")} />
        )}
        <NativeSelect
          label={t.plan}
          data={[{ value: "", label: t.defaultPlan }, ...plans.map(({ id, name }) => ({ value: id, label: name }))]}
          {...form.getInputProps("planId")}
        />
        <LimitFields unset={t.asPlan} bind={form.getInputProps} />
      </Form>
    </Dialog>
  );
}

export function Quotas({ plans }: { plans: PlanFragment[] }) {
  const t = useWords();
  const common = useCommon();
  const format = useFormat();
  const [editing, setEditing] = useState<{ quota?: Quota } | null>(null);
  const quotas = usePages(QuotasQuery, {}, (data) => data.quotas);
  const reset = useMutation(SetQuotaMutation);
  const limit = (value: number | null) => (value === null ? t.asPlan : format.number(value));
  const add = (
    <Button variant="default" leftSection={<Plus size={16} />} onClick={() => setEditing({})}>
      {t.addException}
    </Button>
  );
  return (
    <Section plain title={t.exceptions} description={t.exceptionsHint} actions={add}>
      <PagedTable
        label={t.exceptions}
        pages={quotas}
        rowKey={({ email }) => email}
        empty={<Empty icon={Users} title={t.noExceptions} />}
        columns={[
          { header: t.email, cell: ({ email }) => email },
          { header: t.plan, cell: ({ planId }) => plans.find(({ id }) => id === planId)?.name ?? t.defaultPlan },
          { header: t.perHour, numeric: true, width: 150, cell: ({ perHour }) => limit(perHour) },
          { header: t.perDay, numeric: true, width: 150, cell: ({ perDay }) => limit(perDay) },
        ]}
        actions={(quota) => (
          <RowMenu
            name={quota.email}
            actions={[
              { label: common.edit, icon: Pencil, onClick: () => setEditing({ quota }) },
              { label: t.reset, icon: Undo2, onClick: () => reset.mutate({ email: quota.email }) },
            ]}
          />
        )}
      />
      {editing && <QuotaDialog quota={editing.quota} plans={plans} onClose={() => setEditing(null)} />}
    </Section>
  );
}
