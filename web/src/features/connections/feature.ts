import { MessageCircleQuestion, Plug, Server } from "lucide-react";
import type { Feature } from "@/feature";

const [own, machines, questions] = ["/connections", "/admin/machines", "/admin/outside-questions"];

export default {
  routes: [
    { path: "/connect", page: () => import("./Consent"), need: "chat.use", bare: true },
    { path: own, page: () => import("./Connections"), need: "chat.use" },
    { path: machines, page: () => import("./Machines"), need: "administrator" },
    { path: questions, page: () => import("./Questions"), need: "tools.manage" },
  ],
  nav: [
    {
      to: own,
      label: { en: "Connections", es: "Conexiones" },
      icon: Plug,
      group: "account",
      order: 2,
      need: "chat.use",
    },
    {
      to: machines,
      label: { en: "Machine clients", es: "Clientes de máquina" },
      icon: Server,
      group: "access",
      order: 5,
      need: "administrator",
    },
    {
      to: questions,
      label: { en: "Outside questions", es: "Preguntas externas" },
      icon: MessageCircleQuestion,
      group: "data",
      order: 64,
      need: "tools.manage",
    },
  ],
} satisfies Feature;
