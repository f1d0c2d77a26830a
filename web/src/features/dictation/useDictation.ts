import { useEffect, useRef, useState } from "react";
import { ApiError, http, upload } from "@/api/http";
import { notifyError } from "@/ui/overlays";
import { type Recorder, record } from "./recorder";
import { useWords } from "./words";

export type Terms = { max_seconds: number; provider: string | null };
type State =
  | { step: "idle" | "opening" | "transcribing" }
  | { step: "recording"; terms: Terms; finish: () => void }
  // The recording stays in the page, so a failure never makes anyone say it all again.
  | { step: "failed"; retry: () => void };

export function useDictation(onText: (text: string) => void) {
  const t = useWords();
  const [state, setState] = useState<State>({ step: "idle" });
  const attempt = useRef<AbortController>(null);
  // The person may go on typing while they speak.
  const deliver = useRef(onText);
  deliver.current = onText;
  useEffect(() => () => attempt.current?.abort(), []);

  function discard() {
    attempt.current?.abort();
    setState({ step: "idle" });
  }

  function giveUp(message: string) {
    discard();
    notifyError(new Error(message));
  }

  async function transcribe(wav: Promise<Blob>, signal: AbortSignal) {
    setState({ step: "transcribing" });
    try {
      const body = await wav;
      signal.throwIfAborted();
      const { text } = await upload<{ text: string }>("/memoir/dictation", body, { signal });
      if (!text) return giveUp(t.silence);
      deliver.current(text);
      discard();
    } catch (error) {
      if (signal.aborted) return;
      // A recording of an instant has nothing for the browser to decode.
      if (!(error instanceof ApiError)) return giveUp(t.silence);
      notifyError(error);
      setState({ step: "failed", retry: () => transcribe(wav, signal) });
    }
  }

  async function start() {
    if (!navigator.mediaDevices) return giveUp(t.insecure);
    attempt.current = new AbortController();
    const { signal } = attempt.current;
    setState({ step: "opening" });
    try {
      const terms = await http<Terms>("/memoir/dictation/begin", {}, { signal });
      const recorder: Recorder = await record(terms.max_seconds, finish);
      if (signal.aborted) return recorder.discard();
      const timer = setTimeout(finish, terms.max_seconds * 1000);
      function finish() {
        clearTimeout(timer);
        transcribe(recorder.finish(), signal);
      }
      signal.addEventListener("abort", () => {
        clearTimeout(timer);
        recorder.discard();
      });
      setState({ step: "recording", terms, finish });
    } catch (error) {
      if (signal.aborted) return;
      if (error instanceof ApiError) giveUp(error.message);
      else giveUp(error instanceof DOMException && error.name === "NotAllowedError" ? t.denied : t.missing);
    }
  }

  return { state, start, discard };
}
