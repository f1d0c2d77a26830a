import { Badge, Stack, Switch } from "@mantine/core";
import { ShieldOff, Telescope } from "lucide-react";
import { Link, useSearchParams } from "react-router";
import { useMutation, usePages } from "@/api/hooks";
import { useFormat } from "@/i18n/format";
import { Paged } from "@/ui/DataTable";
import { Empty } from "@/ui/states";
import { Note } from "../memoir/Note";
import type { TabProps } from "../memoir/tabs";
import { AllowMutation, AnalysesQuery, type AnalysisFragment } from "./api.gen";
import { reportsPath } from "./paths";
import { ReportPage } from "./ReportPage";
import classes from "./reports.module.css";
import { useWords } from "./words";

const COLORS = { RUNNING: "blue", DONE: "green", STOPPED: "gray", FAILED: "red" };

function Row({
  analysis: { id, bookId, title, scope, status, entries, startedBy, createdAt },
}: {
  analysis: AnalysisFragment;
}) {
  const t = useWords();
  const format = useFormat();
  const facts = [title && t.scopes[scope], t.entries(format.number(entries)), startedBy, format.dateTime(createdAt)];
  return (
    <Link to={reportsPath(bookId, id)} className={classes.row}>
      <div>
        <b>{title || t.scopes[scope]}</b>
        <small>{facts.filter(Boolean).join(" · ")}</small>
      </div>
      <Badge color={COLORS[status]}>{t.statuses[status]}</Badge>
    </Link>
  );
}

function List({ book }: TabProps) {
  const t = useWords();
  const pages = usePages(AnalysesQuery, { bookId: book.id }, (data) => data.memoirAnalyses, {
    refetchInterval: 10_000,
  });
  const allow = useMutation(AllowMutation);
  return (
    <Stack>
      {!book.allowsAnalysis && book.role !== "OWNER" && <Note icon={ShieldOff} text={t.forbidden} />}
      <Paged pages={pages}>
        {(analyses) =>
          analyses.length ? (
            <Stack gap="xs">
              {analyses.map((analysis) => (
                <Row key={analysis.id} analysis={analysis} />
              ))}
            </Stack>
          ) : (
            <Empty icon={Telescope} title={t.none} hint={book.allowsAnalysis && t.noneHint} />
          )
        }
      </Paged>
      {book.role === "OWNER" && (
        <Switch
          label={t.allow}
          description={t.allowHint}
          checked={allow.isPending ? allow.variables.allowed : book.allowsAnalysis}
          onChange={(event) => allow.mutate({ id: book.id, allowed: event.currentTarget.checked })}
        />
      )}
    </Stack>
  );
}

export default function Reports({ book }: TabProps) {
  const id = useSearchParams()[0].get("report");
  return id ? <ReportPage key={id} id={id} bookId={book.id} /> : <List book={book} />;
}
