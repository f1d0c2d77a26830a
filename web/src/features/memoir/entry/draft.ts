import { useMemo } from "react";
import { useMe } from "@/api/me";
import { personal } from "@/api/session";
import type { EntryFragment } from "../api.gen";
import { type DateParts, partsOf, today } from "../dates";

export type Fields = Pick<EntryFragment, "title" | "text" | "place" | "people" | "periodId" | "intimacy"> & {
  date: DateParts;
};

/** Only the fields that were touched, so saving leaves the others as they are by then. `version` is the one begun on. */
type Draft = { version: number; changes: Partial<Fields> };

export function fieldsOf(entry?: EntryFragment): Fields {
  if (!entry) return { title: "", text: "", place: "", people: [], periodId: null, intimacy: "PRIVATE", date: today() };
  const { title, text, place, people, periodId, intimacy, date } = entry;
  return { title, text, place, people, periodId, intimacy, date: partsOf(date) };
}

const parsed = (stored: string | null): Draft | null => JSON.parse(stored ?? "null");

/** What is unsaved of an entry, or of a book's new one. It outlasts a closed tab, and signing out erases it. */
export function useDraft(id: string) {
  const me = useMe();
  const store = useMemo(() => personal(me.id, `memoir.${id}`), [me.id, id]);
  return {
    draft: parsed(store.useValue((stored) => stored)),
    change: (next: (draft: Draft | null) => Draft) => store.set(JSON.stringify(next(parsed(store.get())))),
    drop: () => store.set(null),
  };
}
