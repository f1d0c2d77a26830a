import { Text } from "@mantine/core";
import { CircleCheck, CircleHelp, CircleX, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { duration } from "../timeclock/time";
import type { FindingFragment } from "./api.gen";
import classes from "./insights.module.css";
import { useWords } from "./words";

const ICONS = { ok: CircleCheck, warning: TriangleAlert, violation: CircleX };

/** Cut to the minute, so that it never shows time that was not worked. */
export const hours = (seconds: number) =>
  seconds < 3600 && seconds >= 60 ? `${Math.floor(seconds / 60)} min` : duration(Math.floor(seconds / 60));

export const weekLink = (employeeId: string, day?: string) =>
  `/timeclock/week?person=${employeeId}${day ? `&day=${day}` : ""}`;

export function Mark({ status }: { status: string }) {
  const Icon = ICONS[status as keyof typeof ICONS] ?? CircleHelp;
  const label = useWords().statuses[status];
  return <Icon size={17} role="img" aria-label={label} className={classes.mark} data-status={status} />;
}

export function Marked({ status, title, children }: { status: string; title: ReactNode; children: ReactNode }) {
  return (
    <li>
      <Mark status={status} />
      <div>
        <b>{title}</b>
        <p>{children}</p>
      </div>
    </li>
  );
}

export function FindingList({ findings }: { findings: FindingFragment[] }) {
  return (
    <ul className={classes.marked}>
      {findings.map(({ ruleName, status, article, text }, index) => (
        <Marked
          key={index}
          status={status}
          title={
            <>
              {ruleName} <small>{article}</small>
            </>
          }
        >
          {text}
        </Marked>
      ))}
    </ul>
  );
}

export function Cut({ shown, total }: { shown: number; total: number }) {
  const t = useWords();
  if (shown >= total) return null;
  return (
    <Text size="sm" c="dimmed">
      {t.firstOf(shown, total)}
    </Text>
  );
}
