import { Files } from "lucide-react";
import type { Feature } from "@/feature";

export default {
  routes: [
    { path: "/documents", page: () => import("./Library"), need: "chat.use" },
    { path: "/documents/review/:id", page: () => import("./Review"), need: "docs.manage" },
    { path: "/documents/syncs", page: () => import("./Syncs"), need: "docs.manage" },
  ],
  nav: [
    {
      to: "/documents",
      label: { en: "Documents", es: "Documentos" },
      icon: Files,
      group: "work",
      order: 10,
      need: "chat.use",
    },
  ],
  passageAddons: [{ component: () => import("./OpenPdf") }],
} satisfies Feature;
