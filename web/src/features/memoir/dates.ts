import { useFormat } from "@/i18n/format";
import type { WhenFragment } from "./api.gen";

/** A date as it is being typed. */
export type DateParts = { year: string; month: string; day: string; precision: WhenFragment["precision"] };

const STYLES: Record<WhenFragment["precision"], Intl.DateTimeFormatOptions> = {
  DAY: { dateStyle: "long" },
  MONTH: { month: "long", year: "numeric" },
  YEAR: { year: "numeric" },
};

export const twoDigits = (value: number | string) => `${value}`.padStart(2, "0");
export const daysIn = (year: number, month: number) => new Date(year, month, 0).getDate();

/** What the precision leaves unknown stays empty, so that a 1st of January is never made up. */
export function partsOf(when: WhenFragment | null): DateParts {
  const [year = "", month = "", day = ""] = when?.day.split("-").map((part) => `${Number(part)}`) ?? [];
  const precision = when?.precision ?? "DAY";
  return { year, month: precision === "YEAR" ? "" : month, day: precision === "DAY" ? day : "", precision };
}

export function whenOf({ year, month, day, precision }: DateParts): WhenFragment {
  const known = [precision === "YEAR" ? 1 : month, precision === "DAY" ? day : 1];
  return { day: [year.padStart(4, "0"), ...known.map((part) => twoDigits(Number(part)))].join("-"), precision };
}

export function today(): DateParts {
  const now = new Date();
  return { year: `${now.getFullYear()}`, month: `${now.getMonth() + 1}`, day: `${now.getDate()}`, precision: "DAY" };
}

export function yearSpan({ firstDay, lastDay }: { firstDay: string | null; lastDay: string | null }) {
  const [first, last] = [firstDay?.slice(0, 4) ?? "", lastDay?.slice(0, 4) ?? ""];
  return first === last ? first : `${first} – ${last}`.trim();
}

export function useDates() {
  const { locale } = useFormat();
  return {
    inWords: ({ day, precision }: WhenFragment) =>
      new Date(`${day}T12:00`).toLocaleDateString(locale, STYLES[precision]),
    months: (month: "long" | "short") =>
      Array.from({ length: 12 }, (_, index) => new Date(2000, index).toLocaleDateString(locale, { month })),
  };
}
