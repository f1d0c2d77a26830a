import { VisuallyHidden } from "@mantine/core";
import classes from "./actions.module.css";
import { useWords } from "./words";

type Difference = { label: string; before: string | null; after: string | null };

/** Marks what lies between the words with which both texts start and end. */
function Marked({ text, other }: { text: string; other: string }) {
  const [words, others] = [text.split(/(\s+)/), other.split(/(\s+)/)];
  const shortest = Math.min(words.length, others.length);
  let [start, end] = [0, 0];
  while (start < shortest && words[start] === others[start]) start++;
  while (start + end < shortest && words.at(-1 - end) === others.at(-1 - end)) end++;
  const changed = words.slice(start, words.length - end).join("");
  if (!changed || changed === text) return text;
  return (
    <>
      {words.slice(0, start).join("")}
      <mark>{changed}</mark>
      {words.slice(words.length - end).join("")}
    </>
  );
}

function Side({ side, text, other }: { side: "before" | "after"; text: string | null; other: string | null }) {
  const t = useWords();
  if (text === null) return null;
  return (
    <dd className={classes[side]}>
      <span aria-hidden="true">{side === "before" ? "−" : "+"}</span>
      <span>
        <VisuallyHidden>{t[side]}</VisuallyHidden>
        {text ? <Marked text={text} other={other ?? ""} /> : <i>{t.blank}</i>}
      </span>
    </dd>
  );
}

/** `plain` is for a message, which has no before and after. */
export function Diff({ differences, plain }: { differences: Difference[]; plain: boolean }) {
  return (
    <dl className={classes.diff}>
      {differences.map(({ label, before, after }, index) => (
        <div key={index}>
          <dt>{label}</dt>
          <Side side="before" text={before} other={after} />
          {plain ? <dd className={classes.plain}>{after}</dd> : <Side side="after" text={after} other={before} />}
        </div>
      ))}
    </dl>
  );
}
