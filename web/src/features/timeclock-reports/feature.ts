import type { Feature } from "@/feature";

export default {
  sourceViewers: { timeclock_law: () => import("./Entry") },
  toolLabels: { search_knowledge: { en: "Looking up the law", es: "Consultando la normativa" } },
} satisfies Feature;
