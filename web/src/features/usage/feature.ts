import { ChartColumn, Gauge } from "lucide-react";
import type { Feature } from "@/feature";

export default {
  routes: [
    { path: "/admin/usage", page: () => import("./Usage"), need: "usage.read" },
    { path: "/admin/limits", page: () => import("./Limits"), need: "settings.manage" },
  ],
  nav: [
    {
      to: "/admin/usage",
      label: { en: "Usage", es: "Uso" },
      icon: ChartColumn,
      group: "insight",
      order: 10,
      need: "usage.read",
    },
    {
      to: "/admin/limits",
      label: { en: "Limits", es: "Límites" },
      icon: Gauge,
      group: "system",
      order: 20,
      need: "settings.manage",
    },
  ],
} satisfies Feature;
