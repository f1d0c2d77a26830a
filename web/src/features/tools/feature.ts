import { Wrench } from "lucide-react";
import type { Feature } from "@/feature";

const [to, need] = ["/admin/tools", "tools.manage"];
const wizard = () => import("./wizard/WizardPage");

export default {
  routes: [
    { path: to, page: () => import("./Tools"), need },
    { path: `${to}/new`, page: wizard, need },
    { path: `${to}/edit/:name`, page: wizard, need },
    { path: `${to}/view/:name`, page: () => import("./ToolPage"), need },
  ],
  nav: [{ to, label: { en: "Tools", es: "Herramientas" }, icon: Wrench, group: "data", order: 61, need }],
} satisfies Feature;
