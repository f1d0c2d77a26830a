import { Tooltip } from "@mantine/core";
import type { Element, ElementContent, Root } from "hast";
import { type ReactNode, useState } from "react";
import type { FigureFragment } from "./api.gen";
import classes from "./thread.module.css";
import { useWords } from "./words";

// Private-use characters carry a figure's place through Markdown, which treats them as letters.
const [OPEN, NUMBERED, CLOSE] = ["\ue000", "\ue001", "\ue002"];
const MARKS = /[\ue000-\ue002]/g;
const MARKED = /\ue000(\d+)\ue001([^\ue000-\ue002]*)\ue002/;
const STRAY = /\ue000\d+\ue001|\ue002/g;

export function withMarks(text: string, figures: FigureFragment[]): string {
  // The server counts code points.
  const characters = [...text.replace(MARKS, "\ufffd")];
  figures.forEach(({ start, end }, index) => {
    if (end > characters.length) return;
    // In "**23** días", only the number: a mark can't cross the end of the emphasis.
    const crossing = characters.slice(start, end).findIndex((character) => "*_`".includes(character));
    characters[start] = `${OPEN}${index}${NUMBERED}${characters[start]}`;
    characters[crossing > 0 ? start + crossing - 1 : end - 1] += CLOSE;
  });
  return characters.join("");
}

/** Turns each marked figure into a <data>, except in a link, which can't hold a button. */
export function wrapFigures(parent: Root | Element, inLink = false) {
  parent.children = (parent.children as ElementContent[]).flatMap((child): ElementContent[] => {
    if (child.type === "element") {
      for (const [name, value] of Object.entries(child.properties)) {
        if (typeof value === "string") child.properties[name] = value.replace(STRAY, "");
      }
      wrapFigures(child, inLink || child.tagName === "a");
    }
    if (!("value" in child)) return [child];
    const parts = inLink ? [child.value] : child.value.split(MARKED);
    return parts.flatMap((part, index): ElementContent[] => {
      const text = { type: "text", value: part.replace(STRAY, "") } as const;
      if (index % 3 === 0) return [text];
      const properties = { value: parts[index - 1] };
      return index % 3 === 1 ? [] : [{ type: "element", tagName: "data", properties, children: [text] }];
    });
  });
}

type Props = { figure: FigureFragment; onOpen?: () => void; children: ReactNode };

export function Figure({ figure: { origin, detail }, onOpen, children }: Props) {
  const t = useWords();
  const label = t.origins[origin as keyof typeof t.origins](detail);
  const [shown, setShown] = useState(false);
  return (
    <Tooltip label={label} opened={shown} multiline maw={320} withArrow>
      <button
        type="button"
        className={classes.figure}
        aria-description={label}
        onMouseEnter={() => setShown(true)}
        onMouseLeave={() => setShown(false)}
        onFocus={() => setShown(true)}
        onBlur={() => setShown(false)}
        onKeyDown={(event) => event.key === "Escape" && setShown(false)}
        onClick={onOpen ?? (() => setShown(true))}
      >
        {children}
      </button>
    </Tooltip>
  );
}
