import { SquarePen } from "lucide-react";
import type { Feature } from "@/feature";

const page = () => import("./ChatPage");

export default {
  routes: [
    { path: "/", page, need: "chat.use" },
    { path: "/chat/:id", page, need: "chat.use" },
    { path: "/passages/:id", page: () => import("./PassagePage"), need: "chat.use" },
  ],
  nav: [
    {
      to: "/",
      label: { en: "New conversation", es: "Nueva conversación" },
      icon: SquarePen,
      group: "work",
      order: 0,
      need: "chat.use",
    },
  ],
  sidebar: [{ component: () => import("./History"), need: "chat.use" }],
  sourceViewers: { passage: () => import("./Passage") },
  assistantLabels: { general: { en: "General", es: "General" } },
  toolLabels: {
    calculate: { en: "Calculating", es: "Calculando" },
    search: { en: "Searching the documents", es: "Buscando en los documentos" },
    fetch: { en: "Reading a section", es: "Leyendo una sección" },
  },
} satisfies Feature;
