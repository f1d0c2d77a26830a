import { ActionIcon, Text, Title } from "@mantine/core";
import { X } from "lucide-react";
import { Suspense, useEffect, useRef, useState } from "react";
import { useCommon } from "@/i18n/common";
import { componentOf } from "@/shell/features";
import { Boundary, Loading } from "@/ui/states";
import type { SourceFragment } from "./api.gen";
import classes from "./chat.module.css";
import { sourceViewers, useWhere } from "./Sources";
import { useWords } from "./words";

/** Beside the conversation, or over it where there is no room for both. */
export default function SourceSheet({ source, onClose }: { source: SourceFragment; onClose: () => void }) {
  const t = useWords();
  const common = useCommon();
  const where = useWhere();
  const sheet = useRef<HTMLElement>(null);
  const [opener] = useState(document.activeElement as HTMLElement | null);
  useEffect(() => {
    sheet.current?.focus();
    return () => opener?.focus({ preventScroll: true });
  }, [opener]);
  const load = sourceViewers.get(source.kind);
  const Viewer = load && componentOf(load);
  return (
    <aside
      ref={sheet}
      className={classes.sheet}
      aria-label={t.source}
      tabIndex={-1}
      // In a drawer, Escape closes only the sheet.
      data-mantine-stop-propagation
      onKeyDown={(event) => event.key === "Escape" && onClose()}
    >
      <header>
        <div>
          <Title order={2}>{source.title}</Title>
          <Text c="dimmed" size="sm">
            {where(source)}
          </Text>
        </div>
        <ActionIcon size="lg" aria-label={common.close} onClick={onClose}>
          <X size={18} />
        </ActionIcon>
      </header>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
      <div tabIndex={0}>
        <Boundary>
          <Suspense fallback={<Loading />}>{Viewer && <Viewer id={source.id} />}</Suspense>
        </Boundary>
      </div>
    </aside>
  );
}
