import { Button, Group } from "@mantine/core";
import { Feather, Hourglass, SearchX } from "lucide-react";
import { useState } from "react";
import { Link, useLocation } from "react-router";
import { usePages, useQuery } from "@/api/hooks";
import { useCommon } from "@/i18n/common";
import { Paged } from "@/ui/DataTable";
import { Empty, Loaded } from "@/ui/states";
import { type CardFragment, EntriesQuery, SearchQuery } from "../api.gen";
import { ImportDialog } from "../book/ImportDialog";
import { Note } from "../Note";
import { bookPath } from "../paths";
import { useOpening } from "../profile/aims";
import type { TabProps } from "../tabs";
import { useWords as useShared } from "../words";
import { Card } from "./Card";
import { Filters } from "./Filters";
import classes from "./timeline.module.css";
import { filterOf, useView, type ViewProps } from "./view";
import { useWords } from "./words";
import { Years } from "./Years";

const yearOf = (entry: CardFragment) => entry.date.day.slice(0, 4);

function NoMatches() {
  return <Empty icon={SearchX} title={useCommon().noMatches} hint={useWords().noMatchesHint} />;
}

function ByYear({ bookId, view }: ViewProps) {
  const { search } = useLocation();
  const variables = { bookId, filter: filterOf(view), newestFirst: !!view.order };
  return (
    <Paged pages={usePages(EntriesQuery, variables, (data) => data.memoirEntries)}>
      {(entries) =>
        entries.length ? (
          <div>
            {[...new Set(entries.map(yearOf))].map((year) => (
              <section key={year} className={classes.year}>
                <h2>{year}</h2>
                <div>
                  {entries.map(
                    (entry) => yearOf(entry) === year && <Card key={entry.id} entry={entry} from={search} />,
                  )}
                </div>
              </section>
            ))}
          </div>
        ) : (
          <NoMatches />
        )
      }
    </Paged>
  );
}

function Found({ bookId, view }: ViewProps) {
  const t = useWords();
  const { search } = useLocation();
  return (
    <Loaded query={useQuery(SearchQuery, { bookId, filter: filterOf(view), query: view.q }, { keepPrevious: true })}>
      {({ memoirSearch: hits, memoirProgress: { entries, searchable } }) => (
        <>
          {searchable < entries && <Note icon={Hourglass} text={t.indexing(entries - searchable)} />}
          {hits.length ? (
            <section className={classes.found}>
              <h2 aria-live="polite">{t.best(hits.length)}</h2>
              {hits.map(({ entry, snippet }) => (
                <Card key={entry.id} entry={entry} snippet={snippet} from={search} />
              ))}
            </section>
          ) : (
            <NoMatches />
          )}
        </>
      )}
    </Loaded>
  );
}

export default function Timeline({ book }: TabProps) {
  const t = { ...useShared(), ...useWords() };
  const opening = useOpening();
  const [importing, setImporting] = useState(false);
  const props = { bookId: book.id, ...useView() };
  const blank =
    book.role === "READER" ? (
      <Empty icon={Feather} title={t.unshared} />
    ) : (
      <Empty icon={Feather} title={t.blank} hint={opening}>
        <Group gap="xs" justify="center">
          <Button component={Link} to={bookPath(book.id, "write")}>
            {t.write}
          </Button>
          <Button variant="default" onClick={() => setImporting(true)}>
            {t.importing}
          </Button>
        </Group>
      </Empty>
    );
  return (
    <>
      {book.entryCount ? (
        <>
          <Filters {...props} />
          <Years {...props} />
          {props.view.q ? <Found {...props} /> : <ByYear {...props} />}
        </>
      ) : (
        blank
      )}
      {importing && <ImportDialog bookId={book.id} onClose={() => setImporting(false)} />}
    </>
  );
}
