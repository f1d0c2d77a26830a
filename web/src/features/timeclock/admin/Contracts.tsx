import { Badge, Checkbox, Group, NumberInput, TextInput } from "@mantine/core";
import { FileSignature } from "lucide-react";
import { request } from "@/api/graphql";
import { usePages } from "@/api/hooks";
import { RowMenu } from "@/ui/buttons";
import { PagedTable } from "@/ui/DataTable";
import { Section } from "@/ui/Page";
import { Empty } from "@/ui/states";
import { EditDialog } from "../EditDialog";
import { duration } from "../time";
import { type ContractFragment, ContractsQuery, DeleteContractMutation, SaveContractMutation } from "./api.gen";
import { AddButton, DecimalInput, numberOf, Pair, useRows, useSpan, WeekFields } from "./parts";
import { useWords } from "./words";

export function Contracts({ employeeId }: { employeeId: string }) {
  const t = useWords();
  const span = useSpan();
  const contracts = usePages(ContractsQuery, { employeeId }, (data) => data.timeclockContracts);
  const rows = useRows<ContractFragment>(DeleteContractMutation);

  function schedule({ week }: ContractFragment) {
    const days = (hours: string) => t.weekdays.filter((_, day) => week[day] === hours).map((name) => name.slice(0, 3));
    const kinds = [...new Set(week.filter(Boolean))];
    return kinds.length ? kinds.map((hours) => <div key={hours}>{`${days(hours).join(", ")}: ${hours}`}</div>) : "–";
  }

  return (
    <Section plain title={t.contracts} actions={<AddButton quiet label={t.addContract} onClick={rows.add} />}>
      <PagedTable
        label={t.contracts}
        pages={contracts}
        rowKey={({ id }) => id}
        empty={<Empty icon={FileSignature} hint={t.noContracts} />}
        columns={[
          { header: t.dates, cell: span },
          {
            header: t.weeklyHours,
            cell: ({ weeklyMinutes, partTime }) => (
              <Group gap="xs">
                {duration(weeklyMinutes)}
                {partTime && <Badge color="blue">{t.partTime}</Badge>}
              </Group>
            ),
          },
          { header: t.schedule, cell: schedule },
        ]}
        actions={(row) => <RowMenu name={span(row)} actions={[rows.edit(row), rows.remove(row, span(row))]} />}
      />
      {rows.open && <ContractDialog employeeId={employeeId} contract={rows.open.row} onClose={rows.close} />}
    </Section>
  );
}

type Props = { employeeId: string; contract?: ContractFragment; onClose: () => void };

function ContractDialog({ employeeId, contract, onClose }: Props) {
  const t = useWords();
  const initial = {
    firstDay: contract?.firstDay ?? "",
    lastDay: contract?.lastDay ?? "",
    hours: `${Math.round(((contract?.weeklyMinutes ?? 2400) / 60) * 100) / 100}`,
    week: contract?.week ?? t.weekdays.map(() => ""),
    partTime: contract?.partTime ?? false,
    permanent: contract?.permanent ?? true,
    paidPauses: contract?.paidPauses ?? false,
    nightWorker: contract?.nightWorker ?? false,
    percent: contract?.complementaryPercent ?? 0,
  };
  return (
    <EditDialog
      title={contract ? t.contract : t.addContract}
      size="lg"
      initial={initial}
      onClose={onClose}
      save={({ hours, lastDay, percent, ...rest }) => {
        const worked = {
          lastDay: lastDay || null,
          weeklyMinutes: Math.round((numberOf(hours) ?? 0) * 60),
          complementaryPercent: rest.partTime ? Number(percent) : 0,
        };
        return request(SaveContractMutation, { id: contract?.id, employeeId, contract: { ...rest, ...worked } });
      }}
    >
      {(form) => (
        <>
          <Pair>
            <TextInput type="date" label={t.firstDay} required data-autofocus {...form.getInputProps("firstDay")} />
            <TextInput type="date" label={t.lastDay} {...form.getInputProps("lastDay")} />
            <DecimalInput label={t.weeklyHours} required {...form.getInputProps("hours")} />
          </Pair>
          <Group>
            {(["partTime", "permanent", "paidPauses", "nightWorker"] as const).map((name) => (
              <Checkbox key={name} label={t[name]} {...form.getInputProps(name, { type: "checkbox" })} />
            ))}
          </Group>
          {form.values.partTime && (
            <NumberInput label={t.complementary} allowDecimal={false} {...form.getInputProps("percent")} />
          )}
          <WeekFields
            labels={t.weekdays}
            value={form.values.week}
            onChange={(week) => form.setFieldValue("week", week)}
          />
        </>
      )}
    </EditDialog>
  );
}
