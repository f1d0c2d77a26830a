import { Anchor, Button, Group, Progress, Stack, Text } from "@mantine/core";
import { ArrowLeft, Download, Trash2 } from "lucide-react";
import { Link, useNavigate } from "react-router";
import { request } from "@/api/graphql";
import { useAction, useMutation, useQuery } from "@/api/hooks";
import { saveFile } from "@/api/http";
import { useFormat } from "@/i18n/format";
import { IconButton } from "@/ui/buttons";
import { confirm } from "@/ui/overlays";
import { Loaded } from "@/ui/states";
import { yearSpan } from "../memoir/dates";
import memoir from "../memoir/memoir.module.css";
import {
  AnalysesQuery,
  type AnalysisFragment,
  DeleteReportMutation,
  MarkdownQuery,
  type ReportFragment,
  ReportQuery,
  ResumeMutation,
  StopMutation,
} from "./api.gen";
import { Findings } from "./Findings";
import { reportsPath } from "./paths";
import classes from "./reports.module.css";
import { useWords } from "./words";

function Unfinished({ analysis }: { analysis: AnalysisFragment }) {
  const t = useWords();
  const { id, status, reason, calls, callsDone } = analysis;
  const stop = useMutation(StopMutation);
  const resume = useMutation(ResumeMutation);
  const running = status === "RUNNING";
  return (
    <Stack gap="sm" className={classes.card}>
      <Text fw={600} role="status">
        {t.statuses[status]} · {t.progress(callsDone, calls)}
      </Text>
      <Progress
        aria-label={t.progress(callsDone, calls)}
        value={(100 * callsDone) / calls}
        animated={running}
        color={running ? undefined : "gray"}
      />
      <Group justify="space-between">
        <Text size="sm" c="dimmed">
          {running ? t.leave : reason} {analysis.canResume && t.resumeHint}
        </Text>
        {running && analysis.canManage && (
          <Button variant="default" loading={stop.isPending} onClick={() => stop.mutate({ id })}>
            {t.stop}
          </Button>
        )}
        {analysis.canResume && (
          <Button loading={resume.isPending} onClick={() => resume.mutate({ id })}>
            {t.resume}
          </Button>
        )}
      </Group>
    </Stack>
  );
}

function Shown({ report }: { report: ReportFragment }) {
  const t = useWords();
  const format = useFormat();
  const navigate = useNavigate();
  const { analysis } = report;
  const { id, bookId, status } = analysis;
  const title = analysis.title || t.scopes[analysis.scope];
  const remove = useMutation(DeleteReportMutation, {
    onSuccess: () => navigate(reportsPath(bookId), { replace: true }),
    refreshes: [AnalysesQuery],
  });
  const download = useAction(
    async () => saveFile(new Blob([(await request(MarkdownQuery, { id })).memoirReportMarkdown]), `${title}.md`),
    { refreshes: [] },
  );
  const removal = { title: t.removeTitle, message: t.removeHint, action: t.remove, danger: true };
  const facts = [t.entries(format.number(analysis.entries)), yearSpan(report), analysis.startedBy];
  return (
    <>
      <header>
        <div>
          <h2>{title}</h2>
          <p className={memoir.quiet}>{[...facts, format.date(analysis.createdAt)].join(" · ")}</p>
        </div>
        {status === "DONE" && (
          <IconButton size={36} icon={Download} label={t.download} onClick={() => download.mutate()} />
        )}
        {analysis.canManage && (
          <IconButton
            size={36}
            icon={Trash2}
            label={t.remove}
            onClick={async () => (await confirm(removal)) && remove.mutate({ id })}
          />
        )}
      </header>
      {status === "DONE" ? <Findings report={report} /> : <Unfinished analysis={analysis} />}
    </>
  );
}

export function ReportPage({ id, bookId }: { id: string; bookId: string }) {
  const t = useWords();
  const query = useQuery(
    ReportQuery,
    { id },
    { refetchInterval: (data) => data?.memoirReport.analysis.status === "RUNNING" && 1500 },
  );
  return (
    <article className={classes.report}>
      <Anchor component={Link} to={reportsPath(bookId)} className={memoir.back}>
        <ArrowLeft size={15} />
        {t.allReports}
      </Anchor>
      <Loaded query={query}>{({ memoirReport }) => <Shown report={memoirReport} />}</Loaded>
    </article>
  );
}
