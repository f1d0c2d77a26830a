import { useFormat } from "@/i18n/format";

const DAY_MS = 86_400_000;

/** An instant on a zone's wall clock, as a `datetime-local` field holds it. Swedish dates are written the ISO way. */
export const wallTime = (at: string | number, timeZone: string) =>
  new Date(at).toLocaleString("sv", { timeZone }).replace(" ", "T").slice(0, 16);

export const dayOf = (at: string | number, timeZone: string) => wallTime(at, timeZone).slice(0, 10);
export const today = () => new Date().toLocaleDateString("sv");
export const addDays = (day: string, days: number) =>
  new Date(Date.parse(day) + days * DAY_MS).toISOString().slice(0, 10);
export const mondayOf = (day: string) => addDays(day, -((new Date(day).getUTCDay() + 6) % 7));
export const weekFrom = (monday: string) => Array.from({ length: 7 }, (_, n) => addDays(monday, n));

/** Whether the clocks going back make this wall time come twice. */
export function comesTwice(wall: string, timeZone: string) {
  const around = Date.parse(`${wall}Z`);
  if (Number.isNaN(around)) return false;
  const shifts = [around - DAY_MS, around + DAY_MS].map((at) => Date.parse(`${wallTime(at, timeZone)}Z`) - at);
  return shifts[0] !== shifts[1] && shifts.every((shift) => wallTime(around - shift, timeZone) === wall);
}

export const duration = (minutes: number) =>
  minutes % 60 ? `${Math.floor(minutes / 60)} h ${minutes % 60} min` : `${minutes / 60} h`;

/** Times on the workplace's clock, wherever the reader is. */
export function useZoned(timeZone: string) {
  const { locale } = useFormat();
  const clock = { hour: "2-digit", minute: "2-digit", hourCycle: "h23" } as const;
  const as = (options: Intl.DateTimeFormatOptions) => (at: string | number) =>
    new Date(at).toLocaleString(locale, { timeZone, ...options });
  return {
    time: as(clock),
    longDay: as({ weekday: "long", day: "numeric", month: "long" }),
    moment: as({ weekday: "short", day: "numeric", month: "short", year: "numeric", ...clock }),
  };
}
