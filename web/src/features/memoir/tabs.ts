import type { Addon, Lazy } from "@/feature";
import type { Translated } from "@/i18n";
import type { BookFragment } from "./api.gen";

export type TabProps = { book: BookFragment };

/** Each is at /memoir/books/BOOK/ID, and draws only what goes under the tabs. */
export const TABS: { id: string; label: Translated; page: Lazy<TabProps> }[] = [
  { id: "timeline", label: { en: "Timeline", es: "Cronología" }, page: () => import("./timeline/Timeline") },
  { id: "people", label: { en: "People", es: "Personas" }, page: () => import("./book/People") },
  { id: "places", label: { en: "Places", es: "Lugares" }, page: () => import("./book/Places") },
  { id: "periods", label: { en: "Periods", es: "Etapas" }, page: () => import("./book/Periods") },
  { id: "reports", label: { en: "Reports", es: "Informes" }, page: () => import("../memoir-reports/Reports") },
  { id: "members", label: { en: "Members", es: "Miembros" }, page: () => import("./book/Members") },
];

/** Buttons in a book's header, on each of its periods (with `periodId`) and on an entry's page (with `entryId`). */
export const SUBJECT_ADDONS: Addon<{ bookId: string; periodId?: string; entryId?: string }>[] = [
  { component: () => import("../memoir-reports/Analyse") },
];

/** Controls under the text in the entry editor. `insert` adds to that text. */
export const EDITOR_ADDONS: Addon<{ insert: (text: string) => void; disabled: boolean }>[] = [
  { component: () => import("../dictation/Dictate") },
];
