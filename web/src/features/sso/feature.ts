import { KeyRound } from "lucide-react";
import type { Feature } from "@/feature";

const need = "sso.manage";

export default {
  routes: [{ path: "/admin/sso", page: () => import("./SignOn"), need }],
  nav: [
    {
      to: "/admin/sso",
      label: { en: "Single sign-on", es: "Inicio de sesión único" },
      icon: KeyRound,
      group: "access",
      order: 4,
      need,
    },
  ],
} satisfies Feature;
