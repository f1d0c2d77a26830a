import { MessageSquareWarning } from "lucide-react";
import type { Feature } from "@/feature";

const [to, need] = ["/admin/reviews", "reviews.manage"];

export default {
  routes: [{ path: to, page: () => import("./Reviews"), need }],
  nav: [
    { to, label: { en: "Reviews", es: "Revisiones" }, icon: MessageSquareWarning, group: "insight", order: 20, need },
  ],
} satisfies Feature;
