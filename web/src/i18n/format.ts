import { useMemo } from "react";
import { type Language, useLanguage } from "@/i18n";

type Moment = string | number | Date;

// JavaScript reads a bare date as UTC, which west of Greenwich is the day before.
const toDate = (value: Moment) => new Date(typeof value === "string" && value.length === 10 ? `${value}T00:00` : value);

const SPANS = [
  ["year", 31_536_000],
  ["month", 2_592_000],
  ["day", 86_400],
  ["hour", 3_600],
  ["minute", 60],
] as const;
const SIZES = ["byte", "kilobyte", "megabyte", "gigabyte"];

function formats(language: Language) {
  const locale = navigator.languages.find((tag) => tag.startsWith(language)) ?? language;
  const dates = (options: Intl.DateTimeFormatOptions) => {
    const format = new Intl.DateTimeFormat(locale, options);
    return (value: Moment) => format.format(toDate(value));
  };
  const number = (value: number, options?: Intl.NumberFormatOptions) => value.toLocaleString(locale, options);
  return {
    locale,
    date: dates({ dateStyle: "medium" }),
    day: dates({ day: "numeric", month: "short" }),
    time: dates({ timeStyle: "short" }),
    dateTime: dates({ dateStyle: "medium", timeStyle: "short" }),
    number,
    compact: (value: number) => number(value, { notation: "compact", maximumSignificantDigits: 3 }),
    percent: (share: number) => number(share, { style: "percent" }),
    money: (value: number, currency = "USD") =>
      number(value, { style: "currency", currency, maximumFractionDigits: value && Math.abs(value) < 0.1 ? 4 : 2 }),
    bytes(value: number) {
      const power = Math.min(3, Math.floor(Math.log10(Math.max(1, value)) / 3));
      return number(value / 1000 ** power, { style: "unit", unit: SIZES[power], maximumFractionDigits: 1 });
    },
    ago(value: Moment) {
      const seconds = (toDate(value).getTime() - Date.now()) / 1000;
      const relative = new Intl.RelativeTimeFormat(locale, { numeric: "auto" });
      const span = SPANS.find(([, length]) => Math.abs(seconds) >= length);
      return span ? relative.format(Math.round(seconds / span[1]), span[0]) : relative.format(0, "second");
    },
  };
}

/** Dates and numbers as the reader writes them, in the browser's time zone. */
export function useFormat() {
  const language = useLanguage();
  return useMemo(() => formats(language), [language]);
}
