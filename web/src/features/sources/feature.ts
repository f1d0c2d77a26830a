import { Database } from "lucide-react";
import type { Feature } from "@/feature";

const path = "/admin/sources";
const need = "sources.manage";

export default {
  routes: [{ path, page: () => import("./Sources"), need }],
  nav: [{ to: path, label: { en: "Sources", es: "Fuentes" }, icon: Database, group: "data", order: 50, need }],
} satisfies Feature;
