// A definition in its long form. Edits spread what was there, so a part that has no control here is kept.

type Scalar = string | number | boolean;
export type Value = Scalar | Scalar[];
export type Arguments = Record<string, Value>;
export type Shown = { name?: string; label?: string; as_text?: boolean };

export type Join = { table: string; name?: string; to?: string; via?: string[] };
export type Column = Shown & { column: string };
export type Group = Column & { by?: string };
export type Total = Shown & { function: string; column?: string };
export type Filter = {
  column: string;
  op?: string;
  name?: string;
  label?: string;
  description?: string;
  required?: boolean;
  value?: Value;
};

export type Definition = {
  name?: string;
  title?: string;
  description?: string;
  source?: string;
  table?: string;
  query?: string;
  joins?: Join[];
  columns?: Column[];
  filters?: Filter[];
  group_by?: Group[];
  totals?: Total[];
  order_by?: { by: string; descending?: boolean }[];
  top?: number | string;
  meaning?: { definition?: string; grain?: string; synonyms?: string[]; caveats?: string[] };
  scope?: { column: string; caller?: string };
  quick_actions?: { label: string; arguments?: Arguments }[];
};

/** The part that decides which rows come back. */
export function reading({ name, title, description, meaning, quick_actions, ...rest }: Definition): Definition {
  return rest;
}

/** As the server words a name that has no label: `unit_price` is "Unit price". */
export function readable(name: string) {
  const words = name.replace(/(?<=[a-z])(?=[A-Z])|[_.-]/g, " ").trim();
  return words.charAt(0).toUpperCase() + words.slice(1).toLowerCase();
}

export const headingOf = ({ title, name }: Definition) => title || readable(name ?? "");

export const nameFor = (title = "") =>
  title
    .normalize("NFKD")
    .toLowerCase()
    .replace(/\p{M}/gu, "")
    .replace(/[^a-z0-9]+/g, "_")
    .replace(/^[^a-z]+|_$/g, "")
    .slice(0, 64);

/** The first of `name`, `name_2`… that is free. */
export function unused(name: string, taken: string[]) {
  let [free, number] = [name, 1];
  while (taken.some((other) => other.toLowerCase() === free.toLowerCase())) free = `${name}_${++number}`;
  return free;
}
