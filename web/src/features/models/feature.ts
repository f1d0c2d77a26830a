import { Cpu } from "lucide-react";
import type { Feature } from "@/feature";

const need = "settings.manage";

export default {
  routes: [
    { path: "/admin/models", page: () => import("./Models"), need },
    { path: "/welcome", page: () => import("./Setup"), need, bare: true },
  ],
  nav: [{ to: "/admin/models", label: { en: "Models", es: "Modelos" }, icon: Cpu, group: "system", order: 10, need }],
} satisfies Feature;
