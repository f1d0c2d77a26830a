import { Loader } from "@mantine/core";
import { Check, Mic, RotateCw, X } from "lucide-react";
import { useEffect, useState } from "react";
import { IconButton } from "@/ui/buttons";
import classes from "./dictation.module.css";
import { type Terms, useDictation } from "./useDictation";
import { useWords } from "./words";

type Props = { insert: (text: string) => void; disabled: boolean; setBusy?: (busy: boolean) => void };

const clock = (seconds: number) => `${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, "0")}`;

function Listening({ terms }: { terms: Terms }) {
  const t = useWords();
  const [seconds, setSeconds] = useState(0);
  useEffect(() => {
    const began = Date.now();
    const ticking = setInterval(() => setSeconds(Math.round((Date.now() - began) / 1000)), 1000);
    return () => clearInterval(ticking);
  }, []);
  return (
    <>
      <i className={classes.dot} />
      <span>
        {t.listening}{" "}
        <span role="timer">
          {clock(seconds)} / {clock(terms.max_seconds)}
        </span>
        <small>{terms.provider ? t.sentTo(new URL(terms.provider).host) : t.here}</small>
      </span>
    </>
  );
}

/** The words go into the text box, to be read before anything is sent or saved. */
export default function Dictate({ insert, disabled, setBusy }: Props) {
  const t = useWords();
  const { state, start, discard } = useDictation(insert);
  const busy = state.step === "recording" || state.step === "transcribing";
  useEffect(() => {
    if (!busy) return;
    setBusy?.(true);
    return () => setBusy?.(false);
  }, [busy, setBusy]);

  // One button throughout, so the keyboard's focus stays on it.
  const main =
    state.step === "recording"
      ? { icon: Check, label: t.finish, onClick: state.finish, variant: "filled", color: "brand" }
      : state.step === "failed"
        ? { icon: RotateCw, label: t.again, onClick: state.retry }
        : { icon: Mic, label: t.dictate, onClick: () => state.step === "idle" && start(), disabled };
  const open = busy || state.step === "failed";
  return (
    <div className={classes.dictation} data-open={open || undefined}>
      <IconButton size={34} radius="xl" {...main} />
      <div role="status">
        {state.step === "recording" && <Listening terms={state.terms} />}
        {state.step === "transcribing" && (
          <>
            <Loader size={13} /> {t.transcribing}
          </>
        )}
        {state.step === "failed" && t.kept}
      </div>
      {open && <IconButton size={34} radius="xl" icon={X} label={t.discard} onClick={discard} />}
    </div>
  );
}
