import type { Element, ElementContent, Root } from "hast";
import { type ComponentProps, createContext, type ReactNode, use, useMemo } from "react";
import { Markdown } from "@/ui/Markdown";
import type { FigureFragment, SourceFragment } from "./api.gen";
import { Figure, withMarks, wrapFigures } from "./Figure";
import classes from "./thread.module.css";
import { useWords } from "./words";

type Cited = { sources: SourceFragment[]; figures: FigureFragment[]; onOpen: (source: SourceFragment) => void };

const CitedContext = createContext<Cited | null>(null);

const MARKER = /\[([1-9]\d{0,2})\]/;
// With the word before and the punctuation after, so that a line never starts with a citation.
const CITED_WORD = /([^\s[]{0,24} ?(?:\[[1-9]\d{0,2}\]){1,6}[.,;:]?)/;

const plain = (value: string): ElementContent[] => [{ type: "text", value }];

function splitAt(pattern: RegExp, text: string, wrap: (match: string) => Element) {
  return text.split(pattern).flatMap((part, index) => (index % 2 ? wrap(part) : plain(part)));
}

function citedWord(text: string): Element {
  const cite = (number: string): Element => ({
    type: "element",
    tagName: "cite",
    properties: {},
    children: plain(number),
  });
  const properties = { className: [classes.unbroken ?? ""] };
  return { type: "element", tagName: "span", properties, children: splitAt(MARKER, text, cite) };
}

/** Wraps the number of each `[n]` outside code and links in a <cite>. */
function markCitations(parent: Root | Element) {
  parent.children = (parent.children as ElementContent[]).flatMap((child) => {
    if (child.type === "element" && !["code", "a"].includes(child.tagName)) markCitations(child);
    return child.type === "text" ? splitAt(CITED_WORD, child.value, citedWord) : child;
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

function Traced({ value, children }: ComponentProps<"data">) {
  const cited = use(CitedContext);
  const figure = cited?.figures[Number(value)];
  if (!figure) return children;
  const source = cited.sources.find((candidate) => candidate.id === figure.sourceId);
  return (
    <Figure figure={figure} onOpen={source && (() => cited.onOpen(source))}>
      {children}
    </Figure>
  );
}

const plugins = [() => (root: Root) => wrapFigures(root), () => markCitations];
const components = { cite: Citation, data: Traced };

export function Answer({ text, sources, figures, onOpen }: Cited & { text: string }) {
  const cited = useMemo(() => ({ sources, figures, onOpen }), [sources, figures, onOpen]);
  if (!text) return null;
  return (
    <CitedContext value={cited}>
      <Markdown rehypePlugins={plugins} components={components}>
        {withMarks(text, figures)}
      </Markdown>
    </CitedContext>
  );
}
