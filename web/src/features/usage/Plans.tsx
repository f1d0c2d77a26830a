import { Badge, Button, Checkbox, Group, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { Gauge, Pencil, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { useMutation } from "@/api/hooks";
import { useCommon } from "@/i18n/common";
import { useFormat } from "@/i18n/format";
import { RowMenu } from "@/ui/buttons";
import { DataTable } from "@/ui/DataTable";
import { Dialog } from "@/ui/Dialog";
import { Form } from "@/ui/Form";
import { confirm } from "@/ui/overlays";
import { Section } from "@/ui/Page";
import { Empty } from "@/ui/states";
import { DeletePlanMutation, type PlanFragment, SavePlanMutation } from "./api.gen";
import { givenLimits, LimitFields, typedLimits } from "./LimitFields";
import { useWords } from "./words";

function PlanDialog({ plan, first, onClose }: { plan?: PlanFragment; first: boolean; onClose: () => void }) {
  const t = useWords();
  const form = useForm({
    initialValues: { name: plan?.name ?? "", isDefault: plan?.isDefault ?? first, ...typedLimits(plan) },
  });
  const save = useMutation(SavePlanMutation, { inline: true, onSuccess: onClose });
  const onSubmit = form.onSubmit((values) => save.mutate({ ...values, ...givenLimits(values), id: plan?.id }));
  return (
    <Dialog title={plan?.name ?? t.addPlan} onClose={onClose}>
      <Form action={save} onSubmit={onSubmit} onCancel={onClose}>
        <TextInput label={t.name} required data-autofocus {...form.getInputProps("name")} />
        <LimitFields unset={t.noLimit} bind={form.getInputProps} />
        <Checkbox label={t.makeDefault} {...form.getInputProps("isDefault", { type: "checkbox" })} />
      </Form>
    </Dialog>
  );
}

export function Plans({ plans }: { plans: PlanFragment[] }) {
  const t = useWords();
  const common = useCommon();
  const format = useFormat();
  const [editing, setEditing] = useState<{ plan?: PlanFragment } | null>(null);
  const remove = useMutation(DeletePlanMutation);
  const limit = (value: number | null) => (value === null ? t.noLimit : format.number(value));
  async function askToRemove({ id, name }: PlanFragment) {
    const question = { title: t.deletePlan(name), message: t.deletePlanHint, action: common.remove };
    if (await confirm({ ...question, danger: true })) remove.mutate({ id });
  }
  const add = (
    <Button variant="default" leftSection={<Plus size={16} />} onClick={() => setEditing({})}>
      {t.addPlan}
    </Button>
  );
  return (
    <Section plain title={t.plans} description={t.plansHint} actions={add}>
      <DataTable
        label={t.plans}
        rows={plans}
        rowKey={({ id }) => id}
        empty={<Empty icon={Gauge} title={t.noPlans} />}
        columns={[
          {
            header: t.plan,
            cell: ({ name, isDefault }) => (
              <Group gap="xs">
                {name}
                {isDefault && <Badge>{t.isDefault}</Badge>}
              </Group>
            ),
          },
          { header: t.perHour, numeric: true, width: 150, cell: ({ perHour }) => limit(perHour) },
          { header: t.perDay, numeric: true, width: 150, cell: ({ perDay }) => limit(perDay) },
        ]}
        actions={(plan) => (
          <RowMenu
            name={plan.name}
            actions={[
              { label: common.edit, icon: Pencil, onClick: () => setEditing({ plan }) },
              { label: common.remove, icon: Trash2, danger: true, onClick: () => askToRemove(plan) },
            ]}
          />
        )}
      />
      {editing && <PlanDialog plan={editing.plan} first={!plans.length} onClose={() => setEditing(null)} />}
    </Section>
  );
}
