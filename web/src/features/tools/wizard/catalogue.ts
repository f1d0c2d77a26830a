import { useQueries } from "@tanstack/react-query";
import { request } from "@/api/graphql";
import { useQuery } from "@/api/hooks";
import { isNumeric } from "@/features/results/values";
import { CatalogueQuery, type HeadingFragment, OutlineQuery, type TableFragment } from "../api.gen";
import { type Definition, readable } from "../definition";

export const FRESH_MS = 60_000;

/** A column that the tool can use. `id` is what a definition calls it. */
export type Field = Pick<TableFragment["columns"][number], "name" | "label" | "kind"> &
  Partial<TableFragment["columns"][number]> & { id: string; alias: string };

export type Catalogue = ReturnType<typeof useCatalogue>;

export const isDate = (field?: Field) => !!field?.kind.startsWith("date");

/** Adding up a key means nothing. */
export const isAmount = (field: Field) => isNumeric(field.kind) && !/(^|_)id$|[a-z]I[dD]$/.test(field.name);

const pastedField = ({ name, label, kind }: HeadingFragment): Field => ({
  id: name,
  alias: "query",
  name,
  label,
  kind,
});

/** The tables of a definition, the main one first, and all their columns. */
export function useCatalogue({ source = "", table, joins = [] }: Definition, query: string | undefined) {
  const wanted = table ? [{ table, name: undefined }, ...joins] : [];
  const names = [...new Set(wanted.map(({ table }) => table))];
  const entries = useQueries({
    queries: names.map((name) => ({
      queryKey: [CatalogueQuery, { source, name }],
      queryFn: () => request(CatalogueQuery, { source, name }),
      staleTime: FRESH_MS,
    })),
  });
  const pasted = useQuery(OutlineQuery, { definition: { source, query } }, { enabled: !!query, staleTime: FRESH_MS });
  const tables = wanted.map(({ table, name }) => {
    const entry = entries[names.indexOf(table)]?.data?.catalogueTable;
    return { alias: name ?? entry?.table.alias ?? table, entry };
  });
  const fields: Field[] = table
    ? tables.flatMap(({ alias, entry }, joined) =>
        (entry?.table.columns ?? []).map((column) => ({
          ...column,
          alias,
          id: joined ? `${alias}.${column.name}` : column.name,
          label: joined ? readable(`${alias} ${column.name}`) : column.label,
        })),
      )
    : (pasted.data?.previewTool.fields.map(pastedField) ?? []);

  /** As the server reads a column's name: with or without its table, and failing that in any letter case. */
  function find(text = "") {
    const spelt = (fold: (text: string) => string) =>
      fields.find(({ alias, name }) => [name, `${alias}.${name}`].map(fold).includes(fold(text)));
    return spelt(String) ?? spelt((text) => text.toLowerCase());
  }

  return {
    tables,
    fields,
    find,
    loading: pasted.isLoading || entries.some((entry) => entry.isLoading),
    labelOf: (text: string) => find(text)?.label ?? text,
    byTable: [...new Set(fields.map(({ alias }) => alias))].map((alias) => ({
      alias,
      fields: fields.filter((field) => field.alias === alias),
    })),
  };
}
