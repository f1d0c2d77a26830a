import type { Feature } from "@/feature";

export default {
  composerAddons: [{ component: () => import("./Attach") }],
  questionAddons: [{ component: () => import("./Attached") }],
  sourceViewers: { attachment: () => import("./CitedPage") },
  toolLabels: { read_pdf: { en: "Reading the PDF", es: "Leyendo el PDF" } },
} satisfies Feature;
