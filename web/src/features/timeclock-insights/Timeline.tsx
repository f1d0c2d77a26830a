import { useFormat } from "@/i18n/format";
import type { DayFragment } from "./api.gen";
import classes from "./insights.module.css";
import { hours } from "./marks";
import { useWords } from "./words";

type Span = { start: number; end: number };

const two = (value: number) => String(value).padStart(2, "0");
const clock = (minute: number) => `${two(Math.floor((minute + 1440) / 60) % 24)}:${two((minute + 1440) % 60)}`;
const written = ({ start, end }: Span) => `${clock(start)}–${clock(end)}`;

/** The hours that the week uses, so that a night shift is one bar on the day when it began. */
function axisOf(days: DayFragment[]) {
  const spans = days.flatMap((day) => [...day.planned, ...day.shifts.map((shift) => shift.known)]);
  const from = Math.floor(Math.min(...spans.map((span) => span.start), spans.length ? Infinity : 540) / 60) - 1;
  const until = Math.max(from + 8, ...spans.map((span) => Math.ceil(span.end / 60) + 1));
  const step = Math.ceil((until - from) / 6);
  const ticks = Array.from({ length: Math.ceil((until - from) / step) + 1 }, (_, n) => (from + n * step) * 60);
  const share = (minutes: number) => `${minutes / (step * 0.6 * (ticks.length - 1))}%`;
  return {
    ticks,
    place: ({ start, end }: Span) => ({ left: share(start - from * 60), width: share(Math.max(0, end - start)) }),
  };
}

export function Timeline({ days, today }: { days: DayFragment[]; today: string }) {
  const t = useWords();
  const { locale } = useFormat();
  const { ticks, place } = axisOf(days);
  const named = (day: string) =>
    new Date(`${day}T12:00`).toLocaleDateString(locale, { weekday: "short", day: "numeric" });

  function told({ shifts, planned, off }: DayFragment) {
    const parts = shifts.map(({ known, pauses, isRunning, problem }) => {
      if (problem) return `${t.missingClocking} (${known.start === known.end ? clock(known.start) : written(known)})`;
      const breaks = pauses.length ? ` (${t.pause.toLowerCase()} ${pauses.map(written).join(", ")})` : "";
      return `${isRunning ? `${clock(known.start)}–${t.running}` : written(known)}${breaks}`;
    });
    if (!shifts.length && planned.length) parts.push(`${t.planned} ${planned.map(written).join(", ")}`);
    return [off && t.off[off], ...parts].filter(Boolean).join(" · ");
  }

  return (
    <div className={classes.timeline}>
      <div className={classes.ticks} aria-hidden="true">
        {ticks.map((tick) => (
          <span key={tick} style={{ left: place({ start: tick, end: tick }).left }}>
            {clock(tick)}
          </span>
        ))}
      </div>
      <ol>
        {days.map((day) => (
          <li key={day.day} aria-current={day.day === today ? "date" : undefined}>
            <time dateTime={day.day}>{named(day.day)}</time>
            <div
              className={classes.track}
              style={{ backgroundSize: `${100 / (ticks.length - 1)}% 100%` }}
              aria-hidden="true"
            >
              {day.planned.map((span) => (
                <i key={span.start} data-bar="planned" style={place(span)} />
              ))}
              {day.shifts.map(({ known, problem }) => (
                <i key={known.start} data-bar={problem ? "unknown" : "worked"} style={place(known)} />
              ))}
              {day.shifts
                .flatMap((shift) => shift.pauses)
                .map((span) => (
                  <i key={span.start} data-bar="pause" style={place(span)} />
                ))}
            </div>
            <b>{day.incomplete ? t.unknown : day.shifts.length ? hours(day.workedSeconds) : "—"}</b>
            <small>{told(day)}</small>
          </li>
        ))}
      </ol>
      <p className={classes.legend} aria-hidden="true">
        {(["worked", "pause", "planned", "unknown"] as const).map((bar) => (
          <span key={bar}>
            <i data-bar={bar} /> {t[bar]}
          </span>
        ))}
      </p>
    </div>
  );
}
