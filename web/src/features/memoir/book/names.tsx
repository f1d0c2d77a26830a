import { Anchor } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { Link } from "react-router";
import { useAction } from "@/api/hooks";
import type { Column } from "@/ui/DataTable";
import { Dialog } from "@/ui/Dialog";
import { Form } from "@/ui/Form";
import { notify } from "@/ui/overlays";
import { yearSpan } from "../dates";
import classes from "../memoir.module.css";
import { useWords } from "../words";

type Named = { name: string; entryCount: number; firstDay: string | null; lastDay: string | null };

/** Of people, places or periods: a name that leads to its entries, the years, and how many entries. */
export function useColumns<Row extends Named>(
  header: string,
  path: (row: Row) => string,
  ...more: Column<Row>[]
): Column<Row>[] {
  const t = useWords();
  const link = (row: Row) => (
    <Anchor component={Link} to={path(row)} inherit>
      {row.name}
    </Anchor>
  );
  return [
    { header, cell: link },
    ...more,
    { header: t.years, cell: yearSpan },
    { header: t.entriesTitle, cell: (row) => row.entryCount, numeric: true },
  ];
}

type Props<Values> = {
  title: string;
  initial: Values;
  save: (values: Values) => Promise<{ changed: number }>;
  onClose: () => void;
  children: (values: Values, set: (values: Values) => void) => ReactNode;
};

/** A change to every entry that has a name, which then says how many it reached. */
export function TidyDialog<Values>({ title, initial, save, onClose, children }: Props<Values>) {
  const t = useWords();
  const [values, set] = useState(initial);
  const saving = useAction(save, {
    inline: true,
    onSuccess: ({ changed }) => {
      notify(t.changed(changed));
      onClose();
    },
  });
  return (
    <Dialog title={title} onClose={onClose}>
      <Form action={saving} onSubmit={() => saving.mutate(values)} onCancel={onClose}>
        {children(values, set)}
        <p className={classes.quiet}>{t.tidyHint}</p>
      </Form>
    </Dialog>
  );
}
