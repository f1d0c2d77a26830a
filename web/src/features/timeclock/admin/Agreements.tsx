import { Checkbox, NativeSelect, Text, TextInput } from "@mantine/core";
import { ScrollText } from "lucide-react";
import { request } from "@/api/graphql";
import { usePages, useQuery } from "@/api/hooks";
import { useFormat } from "@/i18n/format";
import { RowMenu } from "@/ui/buttons";
import { PagedTable } from "@/ui/DataTable";
import { Empty, Loaded } from "@/ui/states";
import { EditDialog } from "../EditDialog";
import {
  type AgreementFragment,
  AgreementsQuery,
  DeleteAgreementMutation,
  PlacesQuery,
  SaveAgreementMutation,
  StatuteQuery,
} from "./api.gen";
import { AddButton, DecimalInput, Lead, namedOptions, numberOf, Pair, useRows } from "./parts";
import { useWords } from "./words";

const IN_MINUTES = ["break_seconds", "splitting_gap_seconds", "tolerance_seconds"];

function unitOf(name: string) {
  if (name.endsWith("percent")) return { sign: "%", size: 1 };
  return IN_MINUTES.includes(name) ? { sign: "min", size: 60 } : { sign: "h", size: 3600 };
}

const inUnits = ({ name, value }: { name: string; value: number }) => value / unitOf(name).size;

export default function Agreements() {
  const t = useWords();
  const format = useFormat();
  const agreements = usePages(AgreementsQuery, {}, (data) => data.timeclockAgreements);
  const centres = namedOptions(t.allCentres, useQuery(PlacesQuery, {}).data?.timeclockCentres.nodes);
  const rows = useRows<AgreementFragment>(DeleteAgreementMutation);
  const differences = ({ limits, pausesAreWork }: AgreementFragment) => [
    ...limits.map((limit) => `${limit.label}: ${format.number(inUnits(limit))} ${unitOf(limit.name).sign}`),
    ...(pausesAreWork ? [t.paidPauses] : []),
  ];
  return (
    <>
      <Lead text={t.agreementsLead}>
        <AddButton label={t.addAgreement} onClick={rows.add} />
      </Lead>
      <PagedTable
        label={t.agreements}
        pages={agreements}
        rowKey={({ id }) => id}
        empty={<Empty icon={ScrollText} hint={t.noAgreements} />}
        columns={[
          { header: t.name, cell: ({ name }) => name },
          { header: t.firstDay, cell: ({ firstDay }) => format.date(firstDay) },
          { header: t.centre, cell: ({ centreId }) => centres.find(({ value }) => value === (centreId ?? ""))?.label },
          { header: t.limits, cell: (row) => differences(row).map((line) => <div key={line}>{line}</div>) },
        ]}
        actions={(row) => <RowMenu name={row.name} actions={[rows.edit(row), rows.remove(row, row.name)]} />}
      />
      {rows.open && <AgreementDialog agreement={rows.open.row} centres={centres} onClose={rows.close} />}
    </>
  );
}

type Props = { agreement?: AgreementFragment; centres: { value: string; label: string }[]; onClose: () => void };

function AgreementDialog({ agreement, centres, onClose }: Props) {
  const t = useWords();
  const format = useFormat();
  const statute = useQuery(StatuteQuery, {});
  const own: Record<string, string> = Object.fromEntries(
    agreement?.limits.map((limit) => [limit.name, `${inUnits(limit)}`]) ?? [],
  );
  const initial = {
    name: agreement?.name ?? "",
    firstDay: agreement?.firstDay ?? "",
    centreId: agreement?.centreId ?? "",
    pausesAreWork: agreement?.pausesAreWork ?? false,
    sectorRule: agreement?.sectorRule ?? "",
    own,
  };
  return (
    <EditDialog
      title={agreement?.name ?? t.addAgreement}
      size="lg"
      initial={initial}
      onClose={onClose}
      save={({ own, centreId, ...rest }) => {
        const limits = Object.entries(own)
          .filter(([, typed]) => typed.trim())
          .map(([name, typed]) => ({ name, value: Math.round((numberOf(typed) ?? 0) * unitOf(name).size) }));
        const details = { ...rest, limits, centreId: centreId || null };
        return request(SaveAgreementMutation, { id: agreement?.id, agreement: details });
      }}
    >
      {(form) => (
        <>
          <TextInput label={t.name} required data-autofocus {...form.getInputProps("name")} />
          <Pair>
            <TextInput type="date" label={t.firstDay} required {...form.getInputProps("firstDay")} />
            <NativeSelect label={t.centre} data={centres} {...form.getInputProps("centreId")} />
          </Pair>
          <Text size="xs" c="dimmed">
            {t.limitsHint}
          </Text>
          <Loaded query={statute}>
            {({ timeclockStatute }) => (
              <Pair>
                {timeclockStatute.map((limit) => (
                  <DecimalInput
                    key={limit.name}
                    label={`${limit.label} (${unitOf(limit.name).sign})`}
                    placeholder={format.number(inUnits(limit))}
                    value={form.values.own[limit.name] ?? ""}
                    onChange={({ currentTarget: { value: typed } }) =>
                      form.setFieldValue("own", (own) => ({ ...own, [limit.name]: typed }))
                    }
                  />
                ))}
              </Pair>
            )}
          </Loaded>
          <Checkbox label={t.paidPauses} {...form.getInputProps("pausesAreWork", { type: "checkbox" })} />
          <TextInput label={t.sectorRule} description={t.sectorRuleHint} {...form.getInputProps("sectorRule")} />
        </>
      )}
    </EditDialog>
  );
}
