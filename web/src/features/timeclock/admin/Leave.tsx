import { Badge, Group, NativeSelect, TextInput } from "@mantine/core";
import { TreePalm } from "lucide-react";
import { request } from "@/api/graphql";
import { usePages } from "@/api/hooks";
import { RowMenu } from "@/ui/buttons";
import { PagedTable } from "@/ui/DataTable";
import { Section } from "@/ui/Page";
import { Empty } from "@/ui/states";
import type { ChoiceFragment } from "../api.gen";
import { EditDialog } from "../EditDialog";
import { EmployeeSelect } from "../EmployeeSelect";
import { today } from "../time";
import { DeleteLeaveMutation, type LeaveFragment, LeaveQuery, SaveLeaveMutation } from "./api.gen";
import { AddButton, Lead, optionsOf, Pair, useRows, useSpan } from "./parts";
import { useWords } from "./words";

/** One employee's, or everyone's. */
export default function Leave({ employee }: { employee?: ChoiceFragment }) {
  const t = useWords();
  const span = useSpan();
  const leave = usePages(LeaveQuery, { employeeId: employee?.id }, (data) => data.timeclockLeave);
  const rows = useRows<LeaveFragment>(DeleteLeaveMutation);
  const add = <AddButton quiet={!!employee} label={t.addLeave} onClick={rows.add} />;
  const named = (row: LeaveFragment) => `${row.employee.name}, ${span(row)}`;
  const list = (
    <>
      <PagedTable
        label={t.leave}
        pages={leave}
        rowKey={({ id }) => id}
        empty={<Empty icon={TreePalm} />}
        columns={[
          ...(employee ? [] : [{ header: t.name, cell: (row: LeaveFragment) => row.employee.name }]),
          {
            header: t.dates,
            cell: (row) => (
              <Group gap="xs">
                {span(row)}
                {row.firstDay <= today() && today() <= (row.lastDay ?? today()) && <Badge>{t.today}</Badge>}
              </Group>
            ),
          },
          { header: t.kind, cell: ({ kind }) => t.leaveKinds[kind] },
        ]}
        actions={(row) => <RowMenu name={named(row)} actions={[rows.edit(row), rows.remove(row, named(row))]} />}
      />
      {rows.open && (
        <LeaveDialog leave={rows.open.row} employee={rows.open.row?.employee ?? employee} onClose={rows.close} />
      )}
    </>
  );
  return employee ? (
    <Section plain title={t.leave} actions={add}>
      {list}
    </Section>
  ) : (
    <>
      <Lead text={t.leaveLead}>{add}</Lead>
      {list}
    </>
  );
}

type Props = { leave?: LeaveFragment; employee?: ChoiceFragment; onClose: () => void };

function LeaveDialog({ leave, employee, onClose }: Props) {
  const t = useWords();
  const initial = {
    who: employee ?? null,
    kind: leave?.kind ?? "VACATION",
    firstDay: leave?.firstDay ?? "",
    lastDay: leave?.lastDay ?? "",
  };
  return (
    <EditDialog
      title={leave?.employee.name ?? t.addLeave}
      initial={initial}
      onClose={onClose}
      save={({ who, lastDay, ...rest }) =>
        request(SaveLeaveMutation, { id: leave?.id, employeeId: who?.id ?? "", lastDay: lastDay || null, ...rest })
      }
    >
      {(form) => (
        <>
          {!employee && (
            <EmployeeSelect required value={form.values.who} onChange={(who) => form.setFieldValue("who", who)} />
          )}
          <NativeSelect label={t.kind} data={optionsOf(t.leaveKinds)} {...form.getInputProps("kind")} />
          <Pair>
            <TextInput type="date" label={t.firstDay} required {...form.getInputProps("firstDay")} />
            <TextInput
              type="date"
              label={t.lastDay}
              required={form.values.kind === "VACATION"}
              {...form.getInputProps("lastDay")}
            />
          </Pair>
        </>
      )}
    </EditDialog>
  );
}
