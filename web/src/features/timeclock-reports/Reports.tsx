import {
  Alert,
  Anchor,
  Button,
  NativeSelect,
  Progress,
  Radio,
  SimpleGrid,
  Stack,
  Text,
  TextInput,
} from "@mantine/core";
import { useForm } from "@mantine/form";
import { Download, FileText } from "lucide-react";
import { Link } from "react-router";
import { useAction, useMutation, useQuery } from "@/api/hooks";
import { download } from "@/api/http";
import { useCan } from "@/api/me";
import { useFormat } from "@/i18n/format";
import { DataTable } from "@/ui/DataTable";
import { Form } from "@/ui/Form";
import { notify } from "@/ui/overlays";
import { Section } from "@/ui/Page";
import { Empty, Loaded } from "@/ui/states";
import { addDays, today } from "../timeclock/time";
import { PersonSelect, type Reach, TeamSelect, useWhom, WithReach } from "../timeclock-insights/whom";
import { EmployerQuery, MakeReportMutation, type ReportFragment, ReportsQuery } from "./api.gen";
import { useWords } from "./words";

type Kind = ReportFragment["kind"];
const KINDS: Kind[] = ["MONTHLY", "INSPECTION"];
const MONTHS_KEPT = 49;

const useDownload = () =>
  useAction(({ id, fileName }: ReportFragment) => download(`/timeclock/reports/${id}`, fileName), { refreshes: [] });

export default function Reports() {
  return (
    <WithReach>
      {(reach) => (
        <>
          <NewReport reach={reach} />
          <Made />
        </>
      )}
    </WithReach>
  );
}

/** The first days of this month and of those before it. */
function keptMonths() {
  const months = [`${today().slice(0, 7)}-01`];
  while (months.length < MONTHS_KEPT) months.push(`${addDays(months.at(-1) as string, -1).slice(0, 7)}-01`);
  return months;
}

function NewReport({ reach }: { reach: Reach }) {
  const t = useWords();
  const { locale } = useFormat();
  const whom = useWhom(reach);
  const employer = useQuery(EmployerQuery, {}, { enabled: useCan()("timeclock.manage") }).data;
  const centres = employer?.timeclockCentres.nodes ?? [];
  const months = keptMonths();
  const form = useForm({
    initialValues: {
      kind: "MONTHLY" as Kind,
      month: months[1] as string,
      firstDay: months[12] as string,
      lastDay: today(),
      centreId: "",
      format: "PDF" as "PDF" | "XLSX",
      language: "es",
    },
  });
  const save = useDownload();
  const make = useMutation(MakeReportMutation, {
    inline: true,
    onSuccess: ({ timeclockMakeReport: report }) => (report.bytes ? save.mutate(report) : notify(t.started)),
  });
  const { month, centreId, ...chosen } = form.values;
  const monthly = chosen.kind === "MONTHLY";
  const named = (day: string) =>
    new Date(day).toLocaleDateString(locale, { month: "long", year: "numeric", timeZone: "UTC" });
  const report = { ...chosen, ...whom, ...(monthly && { firstDay: month, lastDay: null }) };
  return (
    <Section title={t.newReport}>
      <Form
        action={make}
        submit={t.make}
        onSubmit={() => make.mutate({ report: { ...report, centreId: (!whom.employeeId && centreId) || null } })}
      >
        <Radio.Group aria-label={t.report} {...form.getInputProps("kind")}>
          <SimpleGrid cols={{ base: 1, sm: 2 }}>
            {KINDS.map((kind) => (
              <Radio key={kind} value={kind} label={t.kinds[kind]} description={t.kindLeads[kind]} />
            ))}
          </SimpleGrid>
        </Radio.Group>
        <SimpleGrid cols={{ base: 1, xs: 2, md: 3 }} verticalSpacing="sm">
          {monthly ? (
            <NativeSelect
              label={t.month}
              data={months.map((value) => ({ value, label: named(value) }))}
              {...form.getInputProps("month")}
            />
          ) : (
            <>
              <TextInput type="date" required label={t.from} max={today()} {...form.getInputProps("firstDay")} />
              <TextInput type="date" required label={t.to} {...form.getInputProps("lastDay")} />
            </>
          )}
          <PersonSelect reach={reach} otherwise={t.everyone} />
          <TeamSelect reach={reach} />
          {centres.length > 1 && !whom.employeeId && (
            <NativeSelect
              label={t.centre}
              data={[{ value: "", label: t.everyone }, ...centres.map(({ id, name }) => ({ value: id, label: name }))]}
              {...form.getInputProps("centreId")}
            />
          )}
          <NativeSelect
            label={t.format}
            data={["PDF", { value: "XLSX", label: "Excel" }]}
            {...form.getInputProps("format")}
          />
          <NativeSelect
            label={t.language}
            data={[
              { value: "es", label: "Español" },
              { value: "en", label: "English" },
            ]}
            {...form.getInputProps("language")}
          />
        </SimpleGrid>
        {employer && !employer.timeclockCompany?.taxId && (
          <Alert color="yellow" role="note">
            {t.noTaxId}{" "}
            <Anchor inherit underline="always" component={Link} to="/admin/timeclock/centres">
              {t.addTaxId}
            </Anchor>
          </Alert>
        )}
      </Form>
    </Section>
  );
}

function Made() {
  const t = useWords();
  const format = useFormat();
  const reports = useQuery(
    ReportsQuery,
    {},
    { refetchInterval: (data) => !!data?.timeclockReports.some(({ bytes, failure }) => !bytes && !failure) && 1000 },
  );
  return (
    <Section plain title={t.made} description={t.madeLead}>
      <Loaded query={reports}>
        {({ timeclockReports }) => (
          <DataTable
            label={t.made}
            rows={timeclockReports}
            empty={<Empty icon={FileText} title={t.noReports} />}
            rowKey={({ id }) => id}
            columns={[
              { header: t.report, cell: ({ kind }) => t.kinds[kind] },
              { header: t.covers, cell: ({ about, people }) => (people > 1 ? `${about} (${people})` : about) },
              { header: t.period, cell: (one) => `${format.date(one.firstDay)} – ${format.date(one.lastDay)}` },
              { header: t.when, cell: ({ createdAt }) => format.dateTime(createdAt) },
              { header: t.file, cell: (report) => <Standing report={report} /> },
            ]}
          />
        )}
      </Loaded>
    </Section>
  );
}

function Standing({ report }: { report: ReportFragment }) {
  const t = useWords();
  const format = useFormat();
  const save = useDownload();
  const { bytes, failure, fileName, people, peopleDone } = report;
  if (failure) {
    return (
      <Text inherit span c="red">
        {failure}
      </Text>
    );
  }
  if (!bytes) {
    const progress = t.progress(format.number(peopleDone), format.number(people));
    return (
      <Stack gap={4} miw={140}>
        <Progress animated value={Math.max(4, (100 * peopleDone) / people)} aria-label={progress} />
        <Text size="xs" c="dimmed">
          {progress}
        </Text>
      </Stack>
    );
  }
  return (
    <Button
      size="compact-sm"
      variant="default"
      title={fileName}
      loading={save.isPending}
      leftSection={<Download size={14} />}
      onClick={() => save.mutate(report)}
    >
      {fileName.split(".").at(-1)?.toUpperCase()} · {format.bytes(bytes)}
    </Button>
  );
}
