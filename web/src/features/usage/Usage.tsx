import { Button, Group, NativeSelect, SegmentedControl, Text, TextInput } from "@mantine/core";
import { ChartColumn } from "lucide-react";
import { useState } from "react";
import { useQuery } from "@/api/hooks";
import { useMe } from "@/api/me";
import { useCommon } from "@/i18n/common";
import { useFormat } from "@/i18n/format";
import { Chart } from "@/ui/Chart";
import { DataTable } from "@/ui/DataTable";
import { Page, Section, Stat, Tiles } from "@/ui/Page";
import { Empty, Loaded } from "@/ui/states";
import { type BreakdownFragment, type LineFragment, UsageQuery } from "./api.gen";
import { Spent } from "./Spent";
import { useWords } from "./words";

const FIGURES = {
  questions: (line: LineFragment) => line.questions,
  toolCalls: (line: LineFragment) => line.toolCalls,
  mcpCalls: (line: LineFragment) => line.mcpCalls,
  tokens: (line: LineFragment) => line.inputTokens + line.outputTokens,
  cost: (line: LineFragment) => Number(line.cost),
};
type Figure = keyof typeof FIGURES;
type Grouping = Exclude<keyof BreakdownFragment, "total">;

const ALL = Object.keys(FIGURES) as Figure[];
const FIGURES_OF: Partial<Record<Grouping, Figure[]>> = {
  byTool: ["toolCalls", "mcpCalls"],
  byModel: ["tokens", "cost"],
};
const FIRST_ROWS = 12;

const options = (labels: Record<string, string>) => Object.entries(labels).map(([value, label]) => ({ value, label }));
const isUsed = (line: LineFragment) => ALL.some((figure) => FIGURES[figure](line) > 0);

/** The last `days` days up to the organisation's today, which is how usage is dated. */
function lastDays(days: number, timeZone: string) {
  const until = new Date().toLocaleDateString("sv", { timeZone });
  return { since: new Date(Date.parse(until) - (days - 1) * 86_400_000).toISOString().slice(0, 10), until };
}

function Daily({ days }: { days: LineFragment[] }) {
  const t = useWords();
  const format = useFormat();
  const [figure, setFigure] = useState<Figure>("questions");
  const series =
    figure === "tokens"
      ? [
          { name: t.input, values: days.map((day) => day.inputTokens) },
          { name: t.output, values: days.map((day) => day.outputTokens) },
        ]
      : [{ name: t.figures[figure], values: days.map(FIGURES[figure]) }];
  const choice = (
    <NativeSelect
      aria-label={t.figure}
      data={options(t.figures)}
      value={figure}
      onChange={(event) => setFigure(event.currentTarget.value as Figure)}
    />
  );
  return (
    <Section title={t.perDayTitle} actions={choice}>
      <Chart
        stacked
        label={`${t.perDayTitle}: ${t.figures[figure]}`}
        categories={days.map((day) => format.day(day.key))}
        series={series}
        format={figure === "cost" ? format.money : undefined}
      />
    </Section>
  );
}

function Detail({ used }: { used: BreakdownFragment }) {
  const t = useWords();
  const common = useCommon();
  const format = useFormat();
  const [grouping, setGrouping] = useState<Grouping>("byPerson");
  const [whole, setWhole] = useState(false);
  const lines = grouping === "byDay" ? used.byDay.filter(isUsed).reverse() : used[grouping];
  const named = ({ key, label }: LineFragment) => (
    <>
      {grouping === "byDay" ? format.date(key) : label}
      {key !== label && (
        <Text size="xs" c="dimmed">
          {key}
        </Text>
      )}
    </>
  );
  const choice = (
    <NativeSelect
      aria-label={t.groupBy}
      data={options(t.breakdowns)}
      value={grouping}
      onChange={(event) => setGrouping(event.currentTarget.value as Grouping)}
    />
  );
  return (
    <Section plain title={t.detail} actions={choice}>
      <DataTable
        label={t.detail}
        rows={whole ? lines : lines.slice(0, FIRST_ROWS)}
        rowKey={({ key }) => key}
        empty={<Empty icon={ChartColumn} title={t.unused} />}
        columns={[
          { header: t.breakdowns[grouping], cell: named },
          ...(FIGURES_OF[grouping] ?? ALL).map((figure) => ({
            header: t.figures[figure],
            numeric: true,
            cell: (line: LineFragment) => (figure === "cost" ? format.money : format.number)(FIGURES[figure](line)),
          })),
        ]}
      />
      {!whole && lines.length > FIRST_ROWS && (
        <Button variant="default" mx="auto" onClick={() => setWhole(true)}>
          {common.more}
        </Button>
      )}
    </Section>
  );
}

function Totals({ total }: { total: LineFragment }) {
  const t = useWords();
  const { number, compact, money } = useFormat();
  return (
    <Tiles>
      <Stat label={t.figures.questions} value={number(total.questions)} />
      <Stat
        label={t.figures.toolCalls}
        value={number(total.toolCalls)}
        hint={`${t.figures.mcpCalls}: ${number(total.mcpCalls)}`}
      />
      <Stat
        label={t.figures.tokens}
        value={compact(FIGURES.tokens(total))}
        hint={t.inAndOut(compact(total.inputTokens), compact(total.outputTokens))}
      />
      <Stat label={t.figures.cost} value={money(FIGURES.cost(total))} />
    </Tiles>
  );
}

export default function Usage() {
  const t = useWords();
  const { timeZone } = useMe().organisation;
  const [preset, setPreset] = useState("30");
  const [period, setPeriod] = useState(lastDays(30, timeZone));
  const [who, setWho] = useState<"people" | "serviceAccounts">("people");
  const query = useQuery(UsageQuery, period, { keepPrevious: true });
  function choosePreset(value: string) {
    setPreset(value);
    if (value !== "custom") setPeriod(lastDays(Number(value), timeZone));
  }
  return (
    <Page title={t.usage} description={t.usageLead}>
      <Group gap="xs">
        <SegmentedControl
          aria-label={t.who}
          mr="auto"
          data={options({ people: t.people, serviceAccounts: t.serviceAccounts })}
          value={who}
          onChange={(value) => setWho(value as typeof who)}
        />
        {preset === "custom" &&
          (["since", "until"] as const).map((end) => (
            <TextInput
              key={end}
              type="date"
              aria-label={t[end]}
              defaultValue={period[end]}
              onChange={({ currentTarget: { value } }) => value && setPeriod({ ...period, [end]: value })}
            />
          ))}
        <NativeSelect
          aria-label={t.period}
          data={options(t.periods)}
          value={preset}
          onChange={(event) => choosePreset(event.currentTarget.value)}
        />
      </Group>
      <Loaded query={query}>
        {({ usage }) => (
          <>
            <Totals total={usage[who].total} />
            {usage.budget.monthlyCap !== null && <Spent budget={usage.budget} />}
            {isUsed(usage[who].total) && <Daily days={usage[who].byDay} />}
            <Detail used={usage[who]} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
