import { lazy, type ReactNode, Suspense, useSyncExternalStore } from "react";

export type Question = { title: string; message?: ReactNode; action: string; danger?: boolean };
export type Asked = Question & { open: boolean; answer: (yes: boolean) => void };

// The dialog and the notices are fetched when first needed, which keeps them out of the first load.
const OverlayHost = lazy(() => import("./OverlayHost"));
const changes = new EventTarget();
let state: { asked?: Asked } | null = null;

function show(next: typeof state) {
  state = { ...state, ...next };
  changes.dispatchEvent(new Event("change"));
}

function watch(changed: () => void) {
  changes.addEventListener("change", changed);
  return () => changes.removeEventListener("change", changed);
}

export function Overlays() {
  const shown = useSyncExternalStore(watch, () => state);
  return <Suspense>{shown && <OverlayHost asked={shown.asked} />}</Suspense>;
}

/** `if (await confirm({ title, message, action, danger: true })) …` */
export function confirm(question: Question): Promise<boolean> {
  return new Promise((resolve) => {
    const answer = (yes: boolean) => {
      show({ asked: { ...question, open: false, answer } });
      resolve(yes);
    };
    show({ asked: { ...question, open: true, answer } });
  });
}

async function announce(message: string, failed: boolean) {
  (await import("./OverlayHost")).announce(message, failed);
  show({});
}

export const notify = (message: string) => void announce(message, false);
export const notifyError = (error: Error) => void announce(error.message, true);
