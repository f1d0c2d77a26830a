import { Activity } from "lucide-react";
import type { Feature } from "@/feature";

const [to, need] = ["/admin/diagnosis", "settings.manage"];

export default {
  routes: [{ path: to, page: () => import("./Diagnosis"), need }],
  nav: [{ to, label: { en: "Diagnosis", es: "Diagnóstico" }, icon: Activity, group: "system", order: 90, need }],
} satisfies Feature;
