import { ShieldCheck } from "lucide-react";
import type { Feature } from "@/feature";

const need = "users.manage";

export default {
  routes: [{ path: "/admin/roles", page: () => import("./Roles"), need }],
  nav: [
    { to: "/admin/roles", label: { en: "Roles", es: "Roles" }, icon: ShieldCheck, group: "access", order: 2, need },
  ],
} satisfies Feature;
