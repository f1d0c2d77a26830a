import { Bot, Users } from "lucide-react";
import type { Feature } from "@/feature";

const need = "users.manage";

export default {
  routes: [
    { path: "/admin/people", page: () => import("./People"), need },
    { path: "/admin/service-accounts", page: () => import("./ServiceAccounts"), need },
  ],
  nav: [
    { to: "/admin/people", label: { en: "People", es: "Personas" }, icon: Users, group: "access", order: 1, need },
    {
      to: "/admin/service-accounts",
      label: { en: "Service accounts", es: "Cuentas de servicio" },
      icon: Bot,
      group: "access",
      order: 3,
      need,
    },
  ],
} satisfies Feature;
