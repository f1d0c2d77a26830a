import type { Tab } from "./TabbedPage";

/** Each is at /timeclock/ID, and draws only what goes under the tabs. `managers` hides it from plain employees. */
export const TABS: Tab[] = [
  { id: "clock", label: { en: "Clock", es: "Fichar" }, page: () => import("./Clock") },
  { id: "week", label: { en: "Week", es: "Semana" }, page: () => import("../timeclock-insights/Week") },
  {
    id: "team",
    label: { en: "Team", es: "Equipo" },
    page: () => import("../timeclock-insights/Board"),
    managers: true,
  },
  {
    id: "findings",
    label: { en: "Findings", es: "Incidencias" },
    page: () => import("../timeclock-insights/Findings"),
  },
  { id: "history", label: { en: "History", es: "Historial" }, page: () => import("../timeclock-insights/History") },
  { id: "corrections", label: { en: "Corrections", es: "Correcciones" }, page: () => import("./Corrections") },
  { id: "reports", label: { en: "Reports", es: "Informes" }, page: () => import("../timeclock-reports/Reports") },
];
