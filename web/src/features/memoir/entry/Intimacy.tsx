import { BookOpen, Globe, Heart, Lock } from "lucide-react";
import type { EntryFragment } from "../api.gen";
import { useWords } from "../words";

const ICONS = { PRIVATE: Lock, INTIMATE: Heart, CIRCLE: BookOpen, PUBLIC: Globe };

export function Intimacy({ level }: { level: EntryFragment["intimacy"] }) {
  const Icon = ICONS[level];
  return (
    <span>
      <Icon size={14} /> {useWords().intimacies[level]}
    </span>
  );
}
