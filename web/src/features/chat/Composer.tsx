import { ActionIcon } from "@mantine/core";
import { ArrowUp, Square } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useLayoutEffect, useMemo, useRef, useState } from "react";
import { useMe } from "@/api/me";
import { personal } from "@/api/session";
import { Addons, features } from "@/shell/features";
import classes from "./chat.module.css";
import { useWords } from "./words";

export type Message = { message: string; quickAction?: string; attachments?: string[] };

export type DraftProps = { text: string; write: (text: string) => void };

type Props = {
  conversationId: string | null;
  /** Composers with the same name share their draft. */
  draftName: string;
  above?: (draft: DraftProps) => ReactNode;
  assistant: string;
  sending: boolean;
  onSend: (message: Message) => Promise<unknown>;
  /** Given while an answer is being written. */
  onStop?: () => void;
};

const addons = features.flatMap((feature) => feature.composerAddons ?? []);
// There Enter makes a new line, and focus would raise the keyboard over the answer.
const onTouchScreen = () => matchMedia("(pointer: coarse)").matches;

/** The draft is kept in the browser until the server has it, through errors, reloads and an expired session. */
export function Composer({ conversationId, draftName, above, assistant, sending, onSend, onStop }: Props) {
  const t = useWords();
  const { id: personId } = useMe();
  const draft = useMemo(() => personal(personId, `draft.${draftName}`), [personId, draftName]);
  const text = draft.useValue((value) => value ?? "");
  const [attachments, setAttachments] = useState<string[]>([]);
  const [busy, setBusy] = useState(false);
  const box = useRef<HTMLTextAreaElement>(null);
  const ready = text.trim() !== "" && !sending && !busy && !onStop;

  useEffect(() => {
    if (!onTouchScreen()) box.current?.focus();
  }, []);
  useLayoutEffect(() => {
    if (!box.current) return;
    box.current.style.height = "";
    if (text) box.current.style.height = `${box.current.scrollHeight}px`;
  }, [text]);

  async function submit() {
    if (!ready) return;
    try {
      await onSend({ message: text, ...(attachments.length > 0 && { attachments }) });
    } catch {
      // The chat shows why, and the draft stays.
      return;
    }
    if (draft.get() === text) draft.set(null);
    setAttachments([]);
  }

  function sendOnEnter(event: KeyboardEvent) {
    if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing || onTouchScreen()) return;
    event.preventDefault();
    submit();
  }

  function write(whole: string) {
    draft.set(whole);
    box.current?.focus();
  }

  const insert = (more: string) => draft.set([draft.get(), more].filter(Boolean).join(" "));
  return (
    <>
      {above?.({ text, write })}
      <div className={classes.composer}>
        <textarea
          ref={box}
          data-autofocus={!onTouchScreen() || undefined}
          rows={1}
          aria-label={t.message}
          placeholder={t.placeholder}
          value={text}
          readOnly={sending}
          onChange={(event) => draft.set(event.currentTarget.value || null)}
          onKeyDown={sendOnEnter}
        />
        <div className={classes.addons}>
          <Addons
            of={addons}
            props={{ conversationId, assistant, disabled: sending, insert, attachments, setAttachments, setBusy }}
          />
        </div>
        <ActionIcon
          variant="filled"
          color="brand"
          size={34}
          radius="xl"
          aria-label={onStop ? t.stop : t.send}
          loading={sending}
          disabled={!onStop && !ready}
          onClick={onStop ?? submit}
        >
          {onStop ? <Square size={12} fill="currentColor" /> : <ArrowUp size={18} />}
        </ActionIcon>
      </div>
    </>
  );
}
