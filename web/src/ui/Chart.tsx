import { useElementSize } from "@mantine/hooks";
import { type KeyboardEvent, type PointerEvent, useState } from "react";
import { useFormat } from "@/i18n/format";
import classes from "./chart.module.css";

export type Series = { name: string; values: (number | null)[] };

type Props = {
  /** Names the chart for screen readers. */
  label: string;
  /** One for each value of a series. */
  categories: string[];
  series: Series[];
  kind?: "bar" | "line";
  /** Bars one on another rather than side by side: only for parts of a whole. */
  stacked?: boolean;
  format?: (value: number) => string;
  height?: number;
};

const COLORS = ["brand", "orange", "indigo", "pink", "yellow", "cyan", "violet", "gray"];
const colorOf = (index: number) => `var(--mantine-color-${COLORS[index % COLORS.length]}-5)`;
const [LEFT, TOP, BOTTOM] = [46, 10, 24];

/** Round values that span zero and all of `values`. */
function ticksFor(values: number[]) {
  const low = values.reduce((a, b) => Math.min(a, b), 0);
  const high = values.reduce((a, b) => Math.max(a, b), 0) || (low ? 0 : 1);
  const rough = Math.max((high - low) / 4, values.every(Number.isInteger) ? 1 : 0);
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * ([1, 2, 5].find((factor) => factor * unit >= rough) ?? 10);
  const first = Math.floor(low / step);
  return Array.from({ length: Math.ceil(high / step) - first + 1 }, (_, index) => (first + index) * step);
}

/** Each value's two ends. Stacked, positive values pile up from zero and negative ones down. */
function spansOf(series: Series[], at: number, stacked: boolean) {
  const ends = { up: 0, down: 0 };
  return series.map(({ values }) => {
    const value = values[at] ?? 0;
    const side = value < 0 ? "down" : "up";
    const from = stacked ? ends[side] : 0;
    ends[side] = from + value;
    return [from, from + value] as const;
  });
}

/** Bars or lines in plain SVG. A pointer or the arrow keys read off the exact values. */
export function Chart({ label, categories, series, kind = "bar", stacked = false, format, height = 240 }: Props) {
  const formats = useFormat();
  const { ref, width } = useElementSize();
  const [active, setActive] = useState<number | null>(null);
  const spans = categories.map((_, at) => spansOf(series, at, stacked && kind === "bar"));
  const ticks = ticksFor(spans.flat(2));
  const [low = 0, high = 1] = [ticks[0], ticks.at(-1)];
  const band = Math.max(0, width - LEFT) / Math.max(1, categories.length);
  const x = (at: number) => LEFT + band * (at + 0.5);
  const y = (value: number) => TOP + ((height - TOP - BOTTOM) * (high - value)) / (high - low);
  const group = Math.min(band * 0.68, stacked ? 44 : 44 * series.length);
  const bar = stacked ? group : group / series.length;
  const every = Math.ceil(68 / Math.max(band, 0.01));
  const letters = Math.floor((band * every) / 6.8);

  const choose = (at: number) => setActive(Math.max(0, Math.min(categories.length - 1, at)));
  const point = (event: PointerEvent) =>
    choose(Math.floor((event.clientX - event.currentTarget.getBoundingClientRect().left - LEFT) / band));
  const step = ({ key }: KeyboardEvent) => {
    if (key === "ArrowLeft" || key === "ArrowRight") choose((active ?? -1) + (key === "ArrowLeft" ? -1 : 1));
  };

  return (
    <div ref={ref} className={classes.chart}>
      <svg
        role="img"
        aria-label={label}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys move through its values
        tabIndex={0}
        height={height}
        onPointerMove={point}
        onPointerDown={point}
        onPointerLeave={(event) => event.pointerType === "mouse" && setActive(null)}
        onBlur={() => setActive(null)}
        onKeyDown={step}
      >
        {active !== null && (
          <rect className={classes.band} x={x(active) - band / 2} y={TOP} width={band} height={y(low) - TOP} />
        )}
        {ticks.map((tick) => (
          <g key={tick}>
            <line x1={LEFT} x2="100%" y1={y(tick)} y2={y(tick)} />
            <text x={LEFT - 8} y={y(tick) + 4} textAnchor="end">
              {formats.compact(tick)}
            </text>
          </g>
        ))}
        {[...categories.entries()].map(
          ([at, category]) =>
            at % every === Math.min(Math.floor(every / 2), categories.length - 1) && (
              <text key={at} x={x(at)} y={height - 6} textAnchor="middle">
                {category.length > letters ? `${category.slice(0, letters - 1)}…` : category}
              </text>
            ),
        )}
        {series.map(({ name, values }, index) => {
          const marks = spans.map((column, at) => {
            const [from = 0, to = 0] = column[index] ?? [];
            if (values[at] == null) return "";
            if (kind === "line") return `${values[at - 1] == null ? "M" : "L"}${x(at)},${y(to)}h0`;
            const left = x(at) - group / 2 + (stacked ? 0 : index * bar);
            return `M${left},${y(from)}V${y(to)}h${bar}V${y(from)}z`;
          });
          const paint = kind === "line" ? { stroke: colorOf(index), fill: "none" } : { fill: colorOf(index) };
          return <path key={name} d={marks.join("")} {...paint} />;
        })}
      </svg>
      <div aria-live="polite">
        {active !== null && (
          <div
            className={classes.tip}
            style={x(active) < width / 2 ? { left: x(active) + 16 } : { right: width - x(active) + 16 }}
          >
            <b>{categories[active]}</b>
            {series.map(({ name, values }, index) => {
              const value = values[active];
              return (
                <div key={name}>
                  <i style={{ background: colorOf(index) }} />
                  {name} <b>{value == null ? "–" : (format ?? formats.number)(value)}</b>
                </div>
              );
            })}
          </div>
        )}
      </div>
      {series.length > 1 && (
        <div className={classes.legend}>
          {series.map(({ name }, index) => (
            <span key={name}>
              <i style={{ background: colorOf(index) }} />
              {name}
            </span>
          ))}
        </div>
      )}
    </div>
  );
}
