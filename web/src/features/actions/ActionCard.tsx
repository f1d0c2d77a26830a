import { Badge, Button } from "@mantine/core";
import { Check, Send, Undo2 } from "lucide-react";
import { useRef } from "react";
import { request } from "@/api/graphql";
import { refresh, useAction } from "@/api/hooks";
import { useFormat } from "@/i18n/format";
import { ErrorNote } from "@/ui/states";
import classes from "./actions.module.css";
import { type ActionFragment, ApplyMutation, DiscardMutation, UndoMutation } from "./api.gen";
import { Diff } from "./Diff";
import { useWords } from "./words";

type Decision = "apply" | "discard" | "undo";

const COLOURS = { PENDING: "yellow", APPLIED: "green", DISCARDED: "gray", EXPIRED: "gray", UNDONE: "gray" };
const DECISIONS: Record<Decision, (id: string) => Promise<unknown>> = {
  apply: (id) => request(ApplyMutation, { id }),
  discard: (id) => request(DiscardMutation, { id }),
  undo: (id) => request(UndoMutation, { id }),
};

export function ActionCard({ action }: { action: ActionFragment }) {
  const t = useWords();
  const format = useFormat();
  const card = useRef<HTMLElement>(null);
  // Also after a refusal: another tab may have decided it.
  const deciding = useAction((decision: Decision) => DECISIONS[decision](action.id).finally(() => refresh()), {
    inline: true,
    refreshes: [],
  });
  const { preview, status, expiresAt, undoUntil, sends } = action;
  const title = preview?.title ?? t.hidden;
  const button = (decision: Decision) => ({
    children: sends && decision === "apply" ? t.send : t[decision],
    loading: deciding.isPending && deciding.variables === decision,
    disabled: deciding.isPending,
    onClick: ({ detail: clicks }: { detail: number }) => {
      // Undo appears where Apply was, so the second half of a double click must not reach it.
      if (clicks > 1) return;
      card.current?.focus({ preventScroll: true });
      deciding.mutate(decision);
    },
  });
  const undoable = preview && undoUntil;
  return (
    // biome-ignore lint/a11y/useSemanticElements: a fieldset is for form fields
    <section ref={card} role="group" aria-label={title} tabIndex={-1} className={classes.card} data-status={status}>
      <header>
        <b>{title}</b>
        <Badge role="status" color={COLOURS[status]} variant="light">
          {sends && status === "APPLIED" ? t.sent : t.status[status]}
        </Badge>
      </header>
      {preview ? <Diff differences={preview.differences} plain={sends} /> : <p>{t.hiddenWhy}</p>}
      {(expiresAt || undoUntil) && preview?.notes.map((note) => <p key={note}>{note}</p>)}
      <ErrorNote error={deciding.error} />
      <footer>
        <p>
          {expiresAt && (sends ? t.unsent : t.expires)(format.dateTime(expiresAt))}
          {undoable && t.undoUntil(format.dateTime(undoUntil))}
          {!expiresAt && !undoable && format.dateTime(action.decidedAt ?? action.createdAt)}
        </p>
        <div>
          {expiresAt && <Button variant="default" {...button("discard")} />}
          {expiresAt && preview && (
            <Button leftSection={sends ? <Send size={16} /> : <Check size={16} />} {...button("apply")} />
          )}
          {undoable && <Button variant="default" leftSection={<Undo2 size={16} />} {...button("undo")} />}
        </div>
      </footer>
    </section>
  );
}
