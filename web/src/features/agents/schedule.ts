import { useLanguage } from "@/i18n";
import { useFormat } from "@/i18n/format";

export const WEEK = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];
const NAMED: Record<string, string[]> = { daily: WEEK, weekdays: WEEK.slice(0, 5), weekends: WEEK.slice(5) };
const SPANISH: Record<string, string> = { daily: "Cada día", weekdays: "Laborables", weekends: "Fines de semana" };

export type Timing =
  | { mode: "none" }
  | { mode: "days"; days: string[]; time: string }
  | { mode: "every"; minutes: string }
  | { mode: "custom"; text: string };

/** What the form has no fields for stays the text that it is. */
export function timingOf(text: string | null | undefined): Timing {
  if (!text) return { mode: "none" };
  const [, minutes] = /^every (\d+) minutes$/.exec(text) ?? [];
  if (minutes) return { mode: "every", minutes };
  const [, listed = "", time] = /^([a-z, ]+) (\d\d:\d\d)$/.exec(text) ?? [];
  const days = Object.hasOwn(NAMED, listed) ? (NAMED[listed] ?? []) : listed.split(", ");
  return time && days.every((day) => WEEK.includes(day)) ? { mode: "days", days, time } : { mode: "custom", text };
}

function listed(days: string[]) {
  const ordered = WEEK.filter((day) => days.includes(day)).join(", ");
  return Object.keys(NAMED).find((name) => NAMED[name]?.join(", ") === ordered) ?? ordered;
}

export function written(timing: Timing) {
  if (timing.mode === "days") return `${listed(timing.days)} ${timing.time}`;
  if (timing.mode === "every") return `every ${timing.minutes || 0} minutes`;
  return timing.mode === "custom" ? timing.text : undefined;
}

export function useSchedules() {
  const [language, { locale }] = [useLanguage(), useFormat()];
  // 1 January 2024 was a Monday.
  const day = (name: string) =>
    new Date(2024, 0, 1 + WEEK.indexOf(name)).toLocaleDateString(locale, { weekday: "short" });
  return {
    day,
    /** In the schedule's zone, not the browser's. */
    moment: (at: string, timeZone: string) =>
      new Date(at).toLocaleString(locale, {
        weekday: "short",
        day: "numeric",
        month: "short",
        hour: "2-digit",
        minute: "2-digit",
        timeZone,
      }),
    said(text: string) {
      const timing = timingOf(text);
      if (timing.mode === "every")
        return language === "es" ? `Cada ${timing.minutes} minutos` : `Every ${timing.minutes} minutes`;
      if (timing.mode !== "days") return text;
      const name = listed(timing.days);
      const named =
        language === "es" ? SPANISH[name] : name in NAMED && name.replace(/^./, (first) => first.toUpperCase());
      return `${named || timing.days.map(day).join(", ")}, ${timing.time}`;
    },
  };
}
