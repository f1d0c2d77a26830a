import type { Feature } from "@/feature";

export default {
  assistantLabels: { timeclock: { en: "Time clock", es: "Control horario" } },
  welcomeAddons: [{ assistant: "timeclock", component: () => import("./Opening"), need: "timeclock.use" }],
  sourceViewers: { timeclock: () => import("./Cited") },
  toolLabels: {
    get_clockings: { en: "Reading the clockings", es: "Consultando los fichajes" },
    get_hours_summary: { en: "Adding up the hours", es: "Sumando las horas" },
    get_team_status: { en: "Seeing who is in", es: "Mirando quién está" },
    check_compliance: { en: "Checking the rules", es: "Comprobando la normativa" },
    get_geofence_violations: { en: "Checking the geofence", es: "Revisando la geovalla" },
    get_weekly_summaries: { en: "Reading past weeks", es: "Leyendo las semanas pasadas" },
    predict_absences: { en: "Looking for patterns", es: "Buscando patrones" },
    suggest_timeclock_questions: { en: "Finding examples", es: "Buscando ejemplos" },
  },
} satisfies Feature;
