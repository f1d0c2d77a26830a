import { Info } from "lucide-react";
import type { ReactNode } from "react";
import { useFormat } from "@/i18n/format";
import { Chart } from "@/ui/Chart";
import memoir from "../memoir/memoir.module.css";
import { Note } from "../memoir/Note";
import type { ReportFragment } from "./api.gen";
import { Citations, Claims } from "./Claims";
import classes from "./reports.module.css";
import { useWords } from "./words";

type Props = { report: ReportFragment };

/** `empty` is what to say in place of findings, when there are none. */
function Part({ title, empty, children }: { title: string; empty: string | false; children: ReactNode }) {
  return (
    <section>
      <h3>{title}</h3>
      {empty && <p className={memoir.quiet}>{empty}</p>}
      {children}
    </section>
  );
}

function Presences({ report: { presences, spans } }: Props) {
  const t = useWords();
  const { number } = useFormat();
  const most = Math.max(...presences.flatMap(({ counts }) => counts));
  return (
    <ul className={classes.presences}>
      {presences.map(({ name, counts, citations }) => (
        <li key={name}>
          <span>
            <b>{name}</b> <small>{t.entries(number(counts.reduce((sum, count) => sum + count)))}</small>
          </span>
          <div
            role="img"
            aria-label={spans.flatMap((span, at) => (counts[at] ? `${span}: ${counts[at]}` : [])).join(", ")}
          >
            {[...counts.entries()].map(([at, count]) => (
              <i
                key={at}
                title={`${spans[at]}: ${count}`}
                style={{ opacity: count ? 0.35 + (0.65 * count) / most : 0.07 }}
              />
            ))}
          </div>
          <Citations citations={citations} />
        </li>
      ))}
      <li aria-hidden>
        <span />
        <small className={classes.axis}>
          <span>{spans[0]}</span>
          <span>{spans.length > 1 && spans.at(-1)}</span>
        </small>
      </li>
    </ul>
  );
}

function Provenance({ report: { analysis, skipped, dropped, editedSince } }: Props) {
  const t = useWords();
  const format = useFormat();
  const { model, address, entries, entriesSent, tokens, cost } = analysis;
  const some = (count: number) => t.entries(format.number(count));
  const spent = [t.tokens(format.number(tokens)), Number(cost) > 0 && format.money(Number(cost))];
  const said = [
    model && address ? t.byModel(model, new URL(address).host, some(entriesSent - skipped)) : t.byCode,
    model && entriesSent < entries && t.unsent(some(entries - entriesSent)),
    skipped > 0 && t.skipped(some(skipped)),
    editedSince > 0 && t.edited(some(editedSince)),
    dropped > 0 && t.dropped(dropped),
    model && `(${spent.filter(Boolean).join(", ")})`,
  ];
  return <Note icon={Info} text={said.filter(Boolean).join(" ")} />;
}

export function Findings({ report }: Props) {
  const t = useWords();
  const format = useFormat();
  const { spans, moods, presences, silences, themes, arc, people, contradictions, gaps } = report;
  const read = report.analysis.model !== null;
  // A line through the stretches that have no mood would make one up, and bars leave them empty.
  const felt = moods.filter((mood) => mood !== null).length;
  return (
    <>
      {report.overview.map(({ text, citations }) => (
        <div key={text} className={classes.overview}>
          <p>{text}</p>
          <Citations citations={citations} />
        </div>
      ))}
      <Provenance report={report} />
      {read && (
        <>
          <Part title={t.themes} empty={!themes.length && t.nothing}>
            <Claims claims={themes} look="cards" />
          </Part>
          <Part title={t.arc} empty={!arc.length && t.nothing}>
            {felt > 1 && (
              <figure className={classes.card}>
                <Chart
                  label={t.arc}
                  kind={felt === spans.length ? "line" : "bar"}
                  height={170}
                  categories={spans}
                  series={[{ name: t.mood, values: moods }]}
                />
                <figcaption>{t.moodHint}</figcaption>
              </figure>
            )}
            <Claims claims={arc} look="arc" />
          </Part>
        </>
      )}
      <Part title={t.people} empty={!presences.length && !people.length && t.nobody}>
        {presences.length > 0 && <Presences report={report} />}
        <Claims claims={people} />
      </Part>
      {read && (
        <Part title={t.contradictions} empty={!contradictions.length && t.nothing}>
          <Claims claims={contradictions} look="accounts" />
        </Part>
      )}
      <Part title={t.gaps} empty={!silences.length && !gaps.length && t.nothing}>
        {spans.length > 1 && (
          <figure className={classes.card}>
            <Chart
              label={t.entriesOverTime}
              height={150}
              categories={spans}
              series={[{ name: t.entriesOverTime, values: report.counts }]}
            />
            <figcaption>{t.entriesOverTime}</figcaption>
          </figure>
        )}
        <Claims claims={gaps} />
        {silences.length > 0 && (
          <ul className={classes.silences}>
            {silences.map(({ since, days, citations }) => (
              <li key={since}>
                {t.silence(t.days(format.number(days)))} <Citations citations={citations} />
              </li>
            ))}
          </ul>
        )}
      </Part>
    </>
  );
}
