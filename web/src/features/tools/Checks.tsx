import { Loader, Text, VisuallyHidden } from "@mantine/core";
import { Circle, CircleCheck, CircleHelp, CircleMinus, CircleX } from "lucide-react";
import type { CheckFragment } from "./api.gen";
import classes from "./tools.module.css";
import { useWords } from "./words";

const ICONS = { PASSED: CircleCheck, FAILED: CircleX, UNCHECKED: CircleHelp, NOT_NEEDED: CircleMinus };

/** While they are `running`, those that have not ended are listed too. */
export function Checks({ checks, running }: { checks: CheckFragment[]; running?: boolean }) {
  const t = useWords();
  const waiting = running ? Object.entries(t.kinds).filter(([kind]) => !checks.some((c) => c.kind === kind)) : [];
  return (
    <ul className={classes.checks} aria-label={t.checks}>
      {checks.map(({ kind, verdict, message }) => {
        const Icon = ICONS[verdict];
        return (
          <li key={kind} data-verdict={verdict}>
            <Icon size={18} />
            <div>
              <b>{t.kinds[kind]}</b>
              <VisuallyHidden>: {t.verdicts[verdict]}. </VisuallyHidden>
              <Text size="sm" c={verdict === "FAILED" ? undefined : "dimmed"}>
                {message}
              </Text>
            </div>
          </li>
        );
      })}
      {waiting.map(([kind, label], index) => (
        <li key={kind}>
          {index ? <Circle size={18} /> : <Loader size={18} mt={2} />}
          <b>{label}</b>
        </li>
      ))}
    </ul>
  );
}
