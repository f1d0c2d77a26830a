import { Bot } from "lucide-react";
import type { Feature } from "@/feature";

const [to, need] = ["/agents", "agents.manage"];
const editor = () => import("./Editor");

export default {
  routes: [
    { path: to, page: () => import("./Agents"), need },
    { path: `${to}/new`, page: editor, need },
    { path: `${to}/runs/:id`, page: () => import("./RunPage"), need },
    { path: `${to}/:id`, page: () => import("./AgentPage"), need },
    { path: `${to}/:id/edit`, page: editor, need },
  ],
  nav: [{ to, label: { en: "Agents", es: "Agentes" }, icon: Bot, group: "work", order: 20, need }],
} satisfies Feature;
