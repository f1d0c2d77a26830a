import { useSearchParams } from "react-router";
import { daysIn } from "../dates";

export const FILTERS = ["since", "until", "person", "place", "period"] as const;
const KEYS = [...FILTERS, "q", "at", "order"] as const;
const DAY = /^\d{4}-\d\d-\d\d$/;
const SHAPES: Record<string, RegExp> = { since: DAY, until: DAY, at: /^\d{4}(-(0[1-9]|1[0-2]))?$/ };

/** What the timeline shows. `q` is the search, and `at` a year or a month (1996-07). */
export type View = Record<(typeof KEYS)[number], string>;
export type ViewProps = { bookId: string; view: View; change: (changes: Partial<View>) => void };

/** It lives in the address, so a reload, a bookmark and the Back button all keep it. */
export function useView() {
  const [params, setParams] = useSearchParams();
  const read = (key: string, value = params.get(key) ?? "") => (SHAPES[key]?.test(value) === false ? "" : value);
  const view = Object.fromEntries(KEYS.map((key) => [key, read(key)])) as View;
  const change = (changes: Partial<View>) =>
    setParams(
      Object.entries({ ...view, ...changes }).filter(([, value]) => value),
      { replace: !!view.q && "q" in changes },
    );
  return { view, change };
}

export function filterOf({ since, until, person, place, period, at }: View) {
  const [year, month] = at.split("-");
  const first = year && `${year}-${month ?? "01"}-01`;
  const last = year && `${year}-${month ?? "12"}-${daysIn(Number(year), Number(month ?? 12))}`;
  return {
    since: [since, first].filter(Boolean).sort().at(-1),
    until: [until, last].filter(Boolean).sort().at(0),
    person: person || null,
    place: place || null,
    periodId: period || null,
  };
}
