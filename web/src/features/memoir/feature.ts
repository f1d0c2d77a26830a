import { BookHeart } from "lucide-react";
import type { Feature } from "@/feature";

const label = { en: "Memoir", es: "Memorias" };
const labelled = (tools: string, en: string, es: string) => tools.split(" ").map((tool) => [tool, { en, es }]);

export default {
  routes: [{ path: "/memoir/*", page: () => import("./Memoir"), need: "memoir.use" }],
  nav: [{ to: "/memoir", label, icon: BookHeart, group: "work", order: 40, need: "memoir.use" }],
  assistantLabels: { memoir: label },
  sourceViewers: {
    memoir_entry: () => import("./assistant/CitedEntry"),
    memoir_book: () => import("./assistant/CitedBook"),
    memoir_profile: () => import("./assistant/CitedProfile"),
  },
  toolLabels: Object.fromEntries([
    ...labelled(
      "search_memories get_entry_full compute_age count_in_period list_persons list_periods list_places geocode_place switch_scope",
      "Looking through the memories",
      "Repasando los recuerdos",
    ),
    ...labelled(
      "edit_entry create_entry rename_person merge_persons attach_entry_to_period create_period bulk_relocate",
      "Preparing a change",
      "Preparando un cambio",
    ),
  ]),
} satisfies Feature;
