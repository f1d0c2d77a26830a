import { Activity } from "lucide-react";
import type { Feature } from "@/feature";

const [to, need] = ["/admin/work", "administrator"];

export default {
  routes: [{ path: to, page: () => import("./Jobs"), need }],
  nav: [{ to, label: { en: "Work", es: "Trabajos" }, icon: Activity, group: "system", need }],
} satisfies Feature;
