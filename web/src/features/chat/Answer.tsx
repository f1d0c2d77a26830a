import type { Element, ElementContent, Root } from "hast";
import { createContext, type ReactNode, use, useMemo } from "react";
import { Markdown } from "@/ui/Markdown";
import type { SourceFragment } from "./api.gen";
import classes from "./thread.module.css";
import { useWords } from "./words";

type Cited = { sources: SourceFragment[]; onOpen: (source: SourceFragment) => void };

const CitedContext = createContext<Cited | null>(null);

/** Wraps the number of each `[n]` outside code and links in a <cite>. */
function markCitations(parent: Root | Element) {
  parent.children = (parent.children as ElementContent[]).flatMap((child): ElementContent[] => {
    if (child.type === "element" && !["code", "a"].includes(child.tagName)) markCitations(child);
    if (child.type !== "text") return [child];
    return child.value.split(/\[([1-9]\d{0,2})\]/).map((value, index) => {
      const text = { type: "text", value } as const;
      return index % 2 ? { type: "element", tagName: "cite", properties: {}, children: [text] } : text;
    });
  });
}

function Citation({ children }: { children?: ReactNode }) {
  const t = useWords();
  const cited = use(CitedContext);
  const number = Number(children);
  const source = cited?.sources.find((candidate) => candidate.number === number);
  if (!source) return `[${number}]`;
  return (
    <button
      type="button"
      className={classes.citation}
      aria-label={t.citation(number, source.title)}
      title={[source.title, source.section].filter(Boolean).join(" · ")}
      onClick={() => cited?.onOpen(source)}
    >
      {number}
    </button>
  );
}

const plugins = [() => markCitations];
const components = { cite: Citation };

export function Answer({ text, sources, onOpen }: Cited & { text: string }) {
  const cited = useMemo(() => ({ sources, onOpen }), [sources, onOpen]);
  if (!text) return null;
  return (
    <CitedContext value={cited}>
      <Markdown rehypePlugins={plugins} components={components}>
        {text}
      </Markdown>
    </CitedContext>
  );
}
