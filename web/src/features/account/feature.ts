import { CircleUser } from "lucide-react";
import type { Feature } from "@/feature";

export default {
  routes: [{ path: "/account", page: () => import("./Account") }],
  nav: [{ to: "/account", label: { en: "My account", es: "Mi cuenta" }, icon: CircleUser, group: "account", order: 1 }],
} satisfies Feature;
