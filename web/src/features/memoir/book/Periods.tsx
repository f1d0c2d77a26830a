import { Button, Group, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { CalendarRange, Pencil, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { request } from "@/api/graphql";
import { useAction, useMutation, useQuery } from "@/api/hooks";
import { messages } from "@/i18n";
import { useCommon } from "@/i18n/common";
import { Addons } from "@/shell/features";
import { RowMenu } from "@/ui/buttons";
import { DataTable } from "@/ui/DataTable";
import { Dialog } from "@/ui/Dialog";
import { Form } from "@/ui/Form";
import { confirm } from "@/ui/overlays";
import { Empty, Loaded } from "@/ui/states";
import {
  CreatePeriodMutation,
  DeletePeriodMutation,
  type PeriodFragment,
  PeriodsQuery,
  UpdatePeriodMutation,
} from "../api.gen";
import classes from "../memoir.module.css";
import { timelinePath } from "../paths";
import { SUBJECT_ADDONS, type TabProps } from "../tabs";
import { useWords as useShared } from "../words";
import { useColumns } from "./names";

const useWords = messages({
  en: {
    periods: "Periods",
    make: "New period",
    none: "No periods yet",
    about:
      "A period is a chapter of a life. It holds the entries that you put in it, and any loose one from its dates.",
    open: "Leave a date empty if it has no beginning or end.",
    removeTitle: (name: string) => `Delete “${name}”?`,
    removeWarning: "Its entries stay in the book.",
  },
  es: {
    periods: "Etapas",
    make: "Nueva etapa",
    none: "Todavía no hay etapas",
    about: "Una etapa es un capítulo de una vida. Reúne las entradas que pongas en ella y las sueltas de sus fechas.",
    open: "Deja una fecha vacía si no tiene principio o final.",
    removeTitle: (name: string) => `¿Eliminar «${name}»?`,
    removeWarning: "Sus entradas siguen en el libro.",
  },
});

function PeriodDialog({
  bookId,
  period,
  onClose,
}: {
  bookId: string;
  period: PeriodFragment | null;
  onClose: () => void;
}) {
  const t = { ...useShared(), ...useWords() };
  const form = useForm({
    initialValues: { name: period?.name ?? "", firstDay: period?.firstDay ?? "", lastDay: period?.lastDay ?? "" },
  });
  const saving = useAction<unknown, typeof form.values>(
    ({ name, firstDay, lastDay }) => {
      const values = { name, firstDay: firstDay || null, lastDay: lastDay || null };
      return period
        ? request(UpdatePeriodMutation, { id: period.id, ...values })
        : request(CreatePeriodMutation, { bookId, ...values });
    },
    { inline: true, onSuccess: onClose },
  );
  return (
    <Dialog title={period?.name ?? t.make} onClose={onClose}>
      <Form action={saving} onSubmit={form.onSubmit((values) => saving.mutate(values))} onCancel={onClose}>
        <TextInput label={t.name} required data-autofocus autoComplete="off" {...form.getInputProps("name")} />
        <Group grow>
          <TextInput type="date" max="9999-12-31" label={t.since} {...form.getInputProps("firstDay")} />
          <TextInput type="date" max="9999-12-31" label={t.until} {...form.getInputProps("lastDay")} />
        </Group>
        <p className={classes.quiet}>{t.open}</p>
      </Form>
    </Dialog>
  );
}

export default function Periods({ book: { id: bookId, role } }: TabProps) {
  const t = { ...useShared(), ...useWords(), ...useCommon() };
  // Null for a new one.
  const [editing, edit] = useState<PeriodFragment | null>();
  const remove = useMutation(DeletePeriodMutation);
  const columns = useColumns<PeriodFragment>(t.period, ({ id }) => timelinePath(bookId, { period: id }));
  async function removeAfterAsking({ id, name }: PeriodFragment) {
    const question = { title: t.removeTitle(name), message: t.removeWarning, action: t.remove, danger: true };
    if (await confirm(question)) remove.mutate({ id });
  }
  const actions = (period: PeriodFragment) => (
    <Group gap={4} wrap="nowrap" justify="flex-end">
      <Addons of={SUBJECT_ADDONS} props={{ bookId, periodId: period.id }} />
      <RowMenu
        name={period.name}
        actions={[
          period.canEdit && { label: t.edit, icon: Pencil, onClick: () => edit(period) },
          period.canEdit && { label: t.remove, icon: Trash2, danger: true, onClick: () => removeAfterAsking(period) },
        ]}
      />
    </Group>
  );
  return (
    <>
      <Group justify="space-between">
        <p className={classes.quiet} style={{ flex: "1 1 16rem" }}>
          {t.about}
        </p>
        {role !== "READER" && (
          <Button variant="default" leftSection={<Plus size={16} />} onClick={() => edit(null)}>
            {t.make}
          </Button>
        )}
      </Group>
      <Loaded query={useQuery(PeriodsQuery, { bookId })}>
        {({ memoirPeriods: periods }) => (
          <DataTable
            label={t.periods}
            rows={periods}
            rowKey={({ id }) => id}
            columns={columns}
            actions={actions}
            empty={<Empty icon={CalendarRange} title={t.none} />}
          />
        )}
      </Loaded>
      {editing !== undefined && <PeriodDialog bookId={bookId} period={editing} onClose={() => edit(undefined)} />}
    </>
  );
}
