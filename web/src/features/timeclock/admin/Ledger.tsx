import { NativeSelect, NumberInput, TextInput } from "@mantine/core";
import { Scale } from "lucide-react";
import { request } from "@/api/graphql";
import { usePages } from "@/api/hooks";
import { useFormat } from "@/i18n/format";
import { RowMenu } from "@/ui/buttons";
import { PagedTable } from "@/ui/DataTable";
import { Section } from "@/ui/Page";
import { Empty } from "@/ui/states";
import { EditDialog } from "../EditDialog";
import { duration } from "../time";
import { AddLedgerEntryMutation, DeleteLedgerEntryMutation, LedgerQuery } from "./api.gen";
import { AddButton, optionsOf, Pair, useRows } from "./parts";
import { useWords } from "./words";

export function Ledger({ employeeId }: { employeeId: string }) {
  const t = useWords();
  const { date } = useFormat();
  const entries = usePages(LedgerQuery, { employeeId }, (data) => data.timeclockLedger);
  const rows = useRows(DeleteLedgerEntryMutation);
  const initial = { kind: "REPAID" as keyof typeof t.ledgerKinds, workedOn: "", restedOn: "", minutes: 60, note: "" };
  return (
    <Section
      plain
      title={t.ledger}
      description={t.ledgerLead}
      actions={<AddButton quiet label={t.addEntry} onClick={rows.add} />}
    >
      <PagedTable
        label={t.ledger}
        pages={entries}
        rowKey={({ id }) => id}
        empty={<Empty icon={Scale} />}
        columns={[
          { header: t.workedOn, cell: ({ workedOn }) => date(workedOn) },
          { header: t.kind, cell: ({ kind }) => t.ledgerKinds[kind] },
          { header: t.time, cell: ({ minutes }) => duration(minutes) },
          { header: t.restedOn, cell: ({ restedOn }) => (restedOn ? date(restedOn) : "–") },
          { header: t.note, cell: ({ note }) => note || "–" },
        ]}
        actions={(row) => <RowMenu name={date(row.workedOn)} actions={[rows.remove(row, date(row.workedOn))]} />}
      />
      {rows.open && (
        <EditDialog
          title={t.addEntry}
          initial={initial}
          onClose={rows.close}
          save={(entry) => {
            const restedOn = entry.kind === "REPAID" ? entry.restedOn : null;
            return request(AddLedgerEntryMutation, { employeeId, entry: { ...entry, restedOn } });
          }}
        >
          {(form) => (
            <>
              <NativeSelect label={t.kind} data={optionsOf(t.ledgerKinds)} {...form.getInputProps("kind")} />
              <Pair>
                <TextInput type="date" label={t.workedOn} required {...form.getInputProps("workedOn")} />
                <NumberInput label={t.minutes} required allowDecimal={false} {...form.getInputProps("minutes")} />
              </Pair>
              {form.values.kind === "REPAID" && (
                <TextInput type="date" label={t.restedOn} required {...form.getInputProps("restedOn")} />
              )}
              <TextInput label={t.note} maxLength={200} {...form.getInputProps("note")} />
            </>
          )}
        </EditDialog>
      )}
    </Section>
  );
}
