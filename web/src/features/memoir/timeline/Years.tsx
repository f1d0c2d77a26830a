import { useQuery } from "@/api/hooks";
import { YearsQuery } from "../api.gen";
import { twoDigits, useDates } from "../dates";
import { useWords as useShared } from "../words";
import classes from "./timeline.module.css";
import { filterOf, type ViewProps } from "./view";
import { useWords } from "./words";

// A year with more entries than one page holds is offered month by month.
const CROWDED = 31;

const reveal = (button: HTMLElement | null) => button?.scrollIntoView({ block: "nearest", inline: "nearest" });

/** A bar for each year that has entries. Pressing one shows that year alone. */
export function Years({ bookId, view, change }: ViewProps) {
  const t = { ...useShared(), ...useWords() };
  const months = useDates().months("short");
  const filter = filterOf({ ...view, at: "" });
  const years = useQuery(YearsQuery, { bookId, filter }, { keepPrevious: true }).data?.memoirYears ?? [];
  const most = Math.max(...years.map(({ entryCount }) => entryCount));
  const chosen = view.at.slice(0, 4);
  const crowded = years.some(({ year, entryCount }) => `${year}` === chosen && entryCount > CROWDED);
  if (years.length < 2 && most <= CROWDED && !chosen) return null;
  return (
    <>
      <fieldset className={classes.years} aria-label={t.years}>
        {years.map(({ year, entryCount }) => (
          <button
            key={year}
            type="button"
            ref={`${year}` === chosen ? reveal : undefined}
            aria-label={`${year}: ${t.entries(entryCount)}`}
            aria-pressed={`${year}` === chosen}
            title={t.entries(entryCount)}
            onClick={() => change({ at: `${year}` === chosen ? "" : `${year}` })}
          >
            <span style={{ height: 4 + (26 * entryCount) / most }} />
            {year}
          </button>
        ))}
      </fieldset>
      {crowded && !view.since && !view.until && (
        <fieldset className={classes.years} aria-label={t.months}>
          {months.map((name, index) => {
            const at = `${chosen}-${twoDigits(index + 1)}`;
            return (
              <button
                key={at}
                type="button"
                aria-pressed={at === view.at}
                onClick={() => change({ at: at === view.at ? chosen : at })}
              >
                {name}
              </button>
            );
          })}
        </fieldset>
      )}
    </>
  );
}
