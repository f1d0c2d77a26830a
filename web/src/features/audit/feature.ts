import { ScrollText } from "lucide-react";
import type { Feature } from "@/feature";

const need = "audit.read";

export default {
  routes: [{ path: "/admin/audit", page: () => import("./Audit"), need }],
  nav: [
    {
      to: "/admin/audit",
      label: { en: "Audit log", es: "Auditoría" },
      icon: ScrollText,
      group: "insight",
      order: 80,
      need,
    },
  ],
} satisfies Feature;
