import { ListChecks } from "lucide-react";
import type { Feature } from "@/feature";

// Any other tool may be a pack's, and propose a change.
const ONLY_READ = ["search", "fetch", "read_pdf", "find_capability", "run_capability", "calculate"];

export default {
  routes: [
    { path: "/changes", page: () => import("./Changes") },
    { path: "/changes/:id", page: () => import("./ChangePage") },
  ],
  nav: [{ to: "/changes", label: { en: "My changes", es: "Mis cambios" }, icon: ListChecks, group: "account" }],
  answerAddons: [
    {
      component: () => import("./TurnActions"),
      when: ({ toolsUsed }) => toolsUsed.some((tool) => !ONLY_READ.includes(tool)),
    },
  ],
  sourceViewers: { action: () => import("./OneAction") },
  toolLabels: { retire_document: { en: "Preparing a change", es: "Preparando un cambio" } },
} satisfies Feature;
