import { CalendarClock, Clock } from "lucide-react";
import type { Feature } from "@/feature";

const label = { en: "Time clock", es: "Control horario" };

export default {
  routes: [
    { path: "/timeclock/:tab?", page: () => import("./Timeclock"), need: "timeclock.use" },
    { path: "/admin/timeclock/:tab?", page: () => import("./admin/Administration"), need: "timeclock.manage" },
    { path: "/admin/timeclock/staff/:id", page: () => import("./admin/EmployeePage"), need: "timeclock.manage" },
  ],
  nav: [
    { to: "/timeclock", label, icon: Clock, group: "work", order: 30, need: "timeclock.use" },
    { to: "/admin/timeclock", label, icon: CalendarClock, group: "data", order: 80, need: "timeclock.manage" },
  ],
} satisfies Feature;
