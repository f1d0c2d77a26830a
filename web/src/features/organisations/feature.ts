import { Building2 } from "lucide-react";
import type { Feature } from "@/feature";

const need = ["organisation.manage", "operator"];

export default {
  routes: [{ path: "/admin/organisation", page: () => import("./Organisation"), need }],
  nav: [
    {
      to: "/admin/organisation",
      label: { en: "Organisation", es: "Organización" },
      icon: Building2,
      group: "system",
      order: 80,
      need,
    },
  ],
} satisfies Feature;
