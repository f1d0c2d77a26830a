import { CalendarRange, type LucideIcon, MapPin, UserRound } from "lucide-react";
import { Link } from "react-router";
import { Markdown } from "@/ui/Markdown";
import type { EntryFragment } from "../api.gen";
import { useDates } from "../dates";
import memoir from "../memoir.module.css";
import { timelinePath } from "../paths";
import { useWords } from "../words";
import classes from "./entry.module.css";
import { Intimacy } from "./Intimacy";

/** An entry in full. Unless it is the `page`, whatever holds it gives the heading. */
export function Reading({ entry, page }: { entry: EntryFragment; page?: boolean }) {
  const t = useWords();
  const date = useDates().inWords(entry.date);
  const tag = (Icon: LucideIcon, name: string, filter: Parameters<typeof timelinePath>[1]) => (
    <Link key={name} to={timelinePath(entry.bookId, filter)}>
      <Icon size={14} /> {name}
    </Link>
  );
  return (
    <article className={classes.reading}>
      <header>
        {(entry.title || !page) && <p className={classes.date}>{date}</p>}
        {page && <h1 className={memoir.title}>{entry.title || date}</h1>}
      </header>
      <div className={classes.text}>
        <Markdown>{entry.text}</Markdown>
      </div>
      <footer>
        <div className={classes.tags}>
          {entry.place && tag(MapPin, entry.place, { place: entry.place })}
          {entry.people.map((person) => tag(UserRound, person, { person }))}
          {entry.periodId && entry.periodName && tag(CalendarRange, entry.periodName, { period: entry.periodId })}
        </div>
        <p className={memoir.quiet}>
          <Intimacy level={entry.intimacy} /> · {entry.canEdit ? t.seenBy[entry.intimacy] : t.by(entry.authorName)}
        </p>
      </footer>
    </article>
  );
}
