import { useState } from "react";
import { useFormat } from "@/i18n/format";
import { Dialog } from "@/ui/Dialog";
import CitedEntry from "../memoir/assistant/CitedEntry";
import { useDates } from "../memoir/dates";
import type { CitationFragment, ClaimFragment } from "./api.gen";
import classes from "./reports.module.css";
import { useWords } from "./words";

/** Each opens its entry over the report, so the reader keeps their place. */
export function Citations({ citations, authors }: { citations: CitationFragment[]; authors?: boolean }) {
  const t = useWords();
  const format = useFormat();
  const { inWords } = useDates();
  const [open, setOpen] = useState<string>();
  return (
    <span className={classes.citations}>
      {citations.map(({ id, date, title, author }) => (
        <button key={id} type="button" title={title} onClick={() => setOpen(id)}>
          {authors && `${author}, `}
          {date.precision === "DAY" ? format.date(date.day) : inWords(date)}
        </button>
      ))}
      {open && (
        <Dialog size="lg" title={t.entry} closeOnClickOutside onClose={() => setOpen(undefined)}>
          <CitedEntry id={open} />
        </Dialog>
      )}
    </span>
  );
}

export function Claims({ claims, look }: { claims: ClaimFragment[]; look?: "cards" | "arc" | "accounts" }) {
  const t = useWords();
  if (!claims.length) return null;
  return (
    <ul className={classes.claims} data-look={look}>
      {[...claims.entries()].map(([at, { title, text, mood, citations }]) => (
        <li key={at} data-mood={Math.sign(mood)}>
          <b>{title}</b> {look === "arc" && <small>{t.moods[mood + 2]}</small>}
          <p>{text}</p>
          <Citations citations={citations} authors={look === "accounts"} />
        </li>
      ))}
    </ul>
  );
}
