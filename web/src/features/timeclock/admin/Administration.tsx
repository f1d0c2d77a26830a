import { type Tab, TabbedPage } from "../TabbedPage";

const TABS: Tab[] = [
  { id: "staff", label: { en: "Staff", es: "Plantilla" }, page: () => import("./Staff") },
  { id: "rotas", label: { en: "Rotas", es: "Cuadrantes" }, page: () => import("./Rotas") },
  { id: "leave", label: { en: "Leave", es: "Ausencias" }, page: () => import("./Leave") },
  { id: "teams", label: { en: "Teams", es: "Equipos" }, page: () => import("./Teams") },
  { id: "centres", label: { en: "Centres", es: "Centros" }, page: () => import("./Centres") },
  { id: "agreements", label: { en: "Agreements", es: "Convenios" }, page: () => import("./Agreements") },
  { id: "import", label: { en: "Import", es: "Importar" }, page: () => import("./Import") },
  { id: "law", label: { en: "Law", es: "Normativa" }, page: () => import("../../timeclock-reports/Law") },
];

export default function Administration() {
  return <TabbedPage base="/admin/timeclock" tabs={TABS} />;
}
