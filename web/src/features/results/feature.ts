import { MessageSquarePlus } from "lucide-react";
import type { Feature } from "@/feature";

const [all, own, icon] = ["/admin/tool-requests", "/tool-requests", MessageSquarePlus];
const WITHOUT_TABLES = ["search", "fetch", "find_capability"];

export default {
  routes: [
    { path: all, page: () => import("./Requests"), need: "tools.manage" },
    { path: own, page: () => import("./OwnRequests"), need: "chat.use" },
  ],
  nav: [
    { to: all, label: { en: "Tool requests", es: "Peticiones" }, icon, group: "data", order: 62, need: "tools.manage" },
    { to: own, label: { en: "Ask for a tool", es: "Pedir una herramienta" }, icon, group: "account", need: "chat.use" },
  ],
  answerAddons: [
    {
      component: () => import("./TurnResults"),
      when: ({ toolsUsed }) => toolsUsed.some((tool) => !WITHOUT_TABLES.includes(tool)),
    },
    {
      component: () => import("./AskForTool"),
      when: ({ toolsUsed, running }) => !running && toolsUsed.includes("find_capability"),
    },
  ],
  sourceViewers: { tool: () => import("./CitedResults") },
  toolLabels: {
    find_capability: { en: "Looking for a tool", es: "Buscando una herramienta" },
    run_capability: { en: "Reading the database", es: "Consultando la base de datos" },
  },
} satisfies Feature;
