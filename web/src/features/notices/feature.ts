import { Inbox } from "lucide-react";
import type { Feature } from "@/feature";

export default {
  routes: [{ path: "/inbox", page: () => import("./Inbox") }],
  nav: [
    {
      to: "/inbox",
      label: { en: "Inbox", es: "Avisos" },
      icon: Inbox,
      group: "work",
      order: 15,
      badge: () => import("./Unread"),
    },
  ],
  toolLabels: { send_notice: { en: "Drafting a notice", es: "Redactando un aviso" } },
} satisfies Feature;
