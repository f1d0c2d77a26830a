import { Chip, Group, Text } from "@mantine/core";
import { useId, useState } from "react";
import { Chart } from "@/ui/Chart";
import type { ResultFragment } from "./api.gen";
import { dayOf } from "./values";
import { useWords } from "./words";

const MOST_BARS = 40;
const MOST_FILLED = 1500;
const STEPS: Record<string, [months: number, days: number]> = {
  day: [0, 1],
  week: [0, 7],
  month: [1, 0],
  year: [12, 0],
};

/** With the periods that have no row, so that a gap shows as one. */
function timeline(days: string[], by: string | null) {
  const [step, last] = [STEPS[by ?? ""], dayOf(days.at(-1) ?? "")];
  if (!step) return days;
  const all = new Set(days);
  for (
    const at = dayOf(days[0] ?? "");
    at < last;
    at.setUTCMonth(at.getUTCMonth() + step[0], at.getUTCDate() + step[1])
  ) {
    if (all.add(at.toISOString().slice(0, 10)).size > MOST_FILLED) return days;
  }
  return [...all].sort();
}

/** One measure at a time, because a count and an amount share no scale. */
export function SeriesChart({ result, writers }: { result: ResultFragment; writers: ((value: unknown) => string)[] }) {
  const t = useWords();
  const group = useId();
  const [chosen, choose] = useState<string>();
  const [dates, ...measures] = result.columns;
  const measure =
    measures.find(({ name }) => name === chosen) ?? measures.find(({ kind }) => kind === "decimal") ?? measures[0];
  const at = measure ? result.columns.indexOf(measure) : 0;
  const [writeDay, write] = [writers[0], writers[at]];
  if (!dates || !measure || !writeDay || !write) return null;

  const values = new Map(result.rows.flatMap((row) => (row[0] ? [[String(row[0]), row[at]] as const] : [])));
  const days = timeline([...values.keys()].sort(), dates.by);
  const heights = days.map((day) => Number(values.get(day) ?? Number.NaN));
  return (
    <div>
      {measures.length > 1 ? (
        <Group gap={6} mb="xs" role="radiogroup" aria-label={t.measure}>
          {measures.map(({ name, label }) => (
            <Chip
              key={name}
              type="radio"
              name={group}
              size="xs"
              variant="light"
              checked={name === measure.name}
              onChange={() => choose(name)}
            >
              {label}
            </Chip>
          ))}
        </Group>
      ) : (
        <Text size="xs" c="dimmed" mb={4}>
          {measure.label}
        </Text>
      )}
      <Chart
        label={t.chart(measure.label, dates.label)}
        kind={days.length > MOST_BARS ? "line" : "bar"}
        height={190}
        categories={days.map(writeDay)}
        series={[{ name: measure.label, values: heights.map((height) => (Number.isFinite(height) ? height : null)) }]}
        format={(height) => {
          // Long numbers that differ only in their last digits have the same height.
          const exact = new Set([...values.values()].filter((value) => value !== null && Number(value) === height));
          return `${exact.size > 1 ? "≈ " : ""}${write([...exact][0])}`;
        }}
      />
    </div>
  );
}
