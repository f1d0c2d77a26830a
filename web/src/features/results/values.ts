import type { HeadingFragment } from "./api.gen";

const NUMBER = /^(-?)(\d+)(?:\.(\d+))?$/;
const MOMENT = /^(\d{4}-\d\d-\d\d)(?:T([\d:.]+)([+-][\d:]+)?)?$/;
const DAY: Intl.DateTimeFormatOptions = { day: "numeric", month: "short", year: "numeric" };
const PERIODS: Record<string, Intl.DateTimeFormatOptions> = {
  month: { month: "short", year: "numeric" },
  year: { year: "numeric" },
};

export const isNumeric = (kind: string) => ["integer", "bigint", "decimal", "float"].includes(kind);

/** A calendar day as an instant that is only ever read in UTC, so that no time zone moves it. */
export const dayOf = (text: string) => new Date(`${text}T00:00Z`);

/** Works on the digits as text, so none is rounded. A whole number may be a code or a year, unless it is a `total`. */
function numberWriter({ kind }: HeadingFragment, values: unknown[], locale: string, total: boolean) {
  const wholes = new Intl.NumberFormat(locale, { numberingSystem: "latn" });
  const point = wholes.formatToParts(0.5).find(({ type }) => type === "decimal")?.value;
  // JSON drops a decimal's last zeros, which would leave a column's points out of line.
  const places = values.reduce<number>(
    (most, value) => (kind === "decimal" ? Math.max(most, NUMBER.exec(String(value))?.[3]?.length ?? 0) : 0),
    0,
  );
  const grouped = total || places > 0 || kind === "float";
  return (text: string) => {
    const [, sign, whole, fraction = ""] = NUMBER.exec(text) ?? [];
    if (!whole) return text;
    const digits = fraction.padEnd(places, "0");
    return `${sign}${grouped ? wholes.format(BigInt(whole)) : whole}${digits && point + digits}`;
  };
}

/** The day and the clock stay the source's. */
function momentWriter({ by }: HeadingFragment, locale: string) {
  const days = new Intl.DateTimeFormat(locale, { ...(PERIODS[by ?? ""] ?? DAY), timeZone: "UTC" });
  return (text: string) => {
    const [, day, clock, offset] = MOMENT.exec(text) ?? [];
    if (!day || day < "1000") return text;
    const time = clock?.replace(/^(\d\d:\d\d):00$/, "$1");
    return [days.format(dayOf(day)), time, offset && `UTC${offset}`].filter(Boolean).join(" ");
  };
}

export type Reader = { locale: string; yes: string; no: string };

/** Writes the `values` of one column as the reader would. */
export function writerOf(column: HeadingFragment, values: unknown[], reader: Reader, total: boolean) {
  const write = isNumeric(column.kind)
    ? numberWriter(column, values, reader.locale, total)
    : column.kind.startsWith("date")
      ? momentWriter(column, reader.locale)
      : String;
  return (value: unknown): string => {
    if (value === null || value === undefined) return "–";
    if (typeof value === "boolean") return value ? reader.yes : reader.no;
    return typeof value === "object" ? JSON.stringify(value) : write(String(value));
  };
}
