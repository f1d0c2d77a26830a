import type { ComposerAddonProps } from "@/feature";
import Dictate from "./Dictate";

export default function InComposer({ assistant, insert, disabled, setBusy }: ComposerAddonProps) {
  return assistant === "memoir" && <Dictate insert={insert} disabled={disabled} setBusy={setBusy} />;
}
