import type { Tab } from "./TabbedPage";

/** Each is at /timeclock/ID, and draws only what goes under the tabs. `managers` hides it from plain employees. */
export const TABS: Tab[] = [
  { id: "clock", label: { en: "Clock", es: "Fichar" }, page: () => import("./Clock") },
  { id: "corrections", label: { en: "Corrections", es: "Correcciones" }, page: () => import("./Corrections") },
];
