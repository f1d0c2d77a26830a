import { MapPin, Users } from "lucide-react";
import { memo } from "react";
import { Link } from "react-router";
import type { CardFragment } from "../api.gen";
import { useDates } from "../dates";
import { Intimacy } from "../entry/Intimacy";
import { entryPath } from "../paths";
import { useWords } from "../words";
import classes from "./timeline.module.css";

// An excerpt is cut from Markdown, so its marks may have no partner. Those of headings and bold type are dropped.
const MARKS = /\*\*|__|(?<=^|\s)#{1,6}\s/g;

let lastOpened = "";

/** Coming back from an entry, the list is where it was left. */
function resume(card: HTMLElement | null) {
  if (!card || card.dataset.id !== lastOpened) return;
  lastOpened = "";
  // After the shell has scrolled the new page to its top.
  setTimeout(() => card.scrollIntoView({ block: "nearest" }));
}

export const Card = memo(function Card({
  entry,
  snippet,
  from,
}: {
  entry: CardFragment;
  snippet?: string;
  from: string;
}) {
  const t = useWords();
  const date = useDates().inWords(entry.date);
  const link = (
    <Link
      to={entryPath(entry.id)}
      state={{ from }}
      onClick={() => {
        lastOpened = entry.id;
      }}
    >
      {entry.title || date}
    </Link>
  );
  return (
    <article ref={resume} data-id={entry.id} className={classes.card}>
      {entry.title && <p className={classes.date}>{date}</p>}
      <h3>{link}</h3>
      <p className={classes.excerpt}>{(snippet ?? entry.excerpt).replace(MARKS, "")}</p>
      <footer>
        {entry.place && (
          <span>
            <MapPin size={14} /> {entry.place}
          </span>
        )}
        {entry.people.length > 0 && (
          <span>
            <Users size={14} /> {entry.people.join(", ")}
          </span>
        )}
        <Intimacy level={entry.intimacy} />
        {!entry.canEdit && <span>{t.by(entry.authorName)}</span>}
      </footer>
    </article>
  );
});
