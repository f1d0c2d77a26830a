import { Badge, Button, Group, Loader, Text } from "@mantine/core";
import { Bell, type LucideIcon, Split, Wrench } from "lucide-react";
import { useParams } from "react-router";
import { useMutation, useQuery } from "@/api/hooks";
import { useSubscription } from "@/api/subscriptions";
import { useFormat } from "@/i18n/format";
import { Page } from "@/ui/Page";
import { ErrorNote, Loaded } from "@/ui/states";
import TurnActions from "../actions/TurnActions";
import classes from "./agents.module.css";
import { CancelMutation, ProgressSubscription, type StoryFragment, StoryQuery } from "./api.gen";
import { Status } from "./parts";
import { useWords } from "./words";

type Entry = StoryFragment["timeline"][number];

const ICONS: Record<string, LucideIcon> = { call: Wrench, condition: Split, notice: Bell };

function Call({ entry: { ok, text, rows, arguments: given }, running }: { entry: Entry; running: boolean }) {
  const t = useWords();
  const pairs = Object.entries(typeof given === "object" ? (given ?? {}) : {});
  const said = pairs.map(([name, value]) => `${name}: ${typeof value === "string" ? value : JSON.stringify(value)}`);
  const outcome = ok === null ? (running ? t.working : t.unfinished) : rows === null ? "" : t.rows(rows);
  return (
    <>
      <Text size="sm" c="dimmed">
        {[...said, outcome].filter(Boolean).join(" · ")}
      </Text>
      {ok === false ? <ErrorNote error={text} /> : text && <Text size="sm">{text}</Text>}
    </>
  );
}

function Notice({ entry: { text, recipients }, rehearsal }: { entry: Entry; rehearsal: boolean }) {
  const t = useWords();
  return (
    <>
      {text && <div className={classes.body}>{text}</div>}
      {recipients.map(({ email, fate, hasExcel, reason }) => (
        <Group key={email} gap={8}>
          <Badge color={fate === "sent" ? "green" : "gray"}>
            {rehearsal && fate === "sent" ? t.wouldSend : t.fates[fate]}
          </Badge>
          <Text size="sm">{email}</Text>
          <Text size="sm" c="dimmed">
            {reason ?? (hasExcel && t.withExcel)}
          </Text>
        </Group>
      ))}
    </>
  );
}

function Story({ story: { title, run, timeline } }: { story: StoryFragment }) {
  const [t, format] = [useWords(), useFormat()];
  const [running, rehearsal] = [run.status === "running", run.trigger === "rehearsal"];
  const cancel = useMutation(CancelMutation);
  return (
    <Page
      narrow
      title={title}
      back={{ to: `/agents/${run.agentId}`, label: t.runs }}
      description={
        <Group gap={8} mt={4}>
          <span role="status">
            <Status run={run} />
          </span>
          {[format.dateTime(run.createdAt), t.triggers[run.trigger], t.versionNumber(run.version)].join(" · ")}
        </Group>
      }
      actions={
        running && (
          <Button variant="default" loading={cancel.isPending} onClick={() => cancel.mutate({ id: run.id })}>
            {t.cancelRun}
          </Button>
        )
      }
    >
      {rehearsal && <p className={classes.note}>{t.rehearsalNote}</p>}
      {run.denied.length > 0 && <p className={classes.note}>{t.denied(run.denied.join(", "))}</p>}
      <ErrorNote error={run.failure} />
      <ol className={classes.timeline} aria-label={t.timeline}>
        {timeline.map((entry, index) => {
          const Icon = ICONS[entry.kind] ?? Wrench;
          return (
            <li
              key={index}
              data-state={entry.ok ? "ok" : entry.ok === false && entry.kind === "call" ? "failed" : undefined}
            >
              <span className={classes.mark}>
                <Icon size={15} />
              </span>
              <div>
                <Text fw={600} size="sm">
                  {entry.title}
                </Text>
                {entry.kind === "call" && <Call entry={entry} running={running} />}
                {entry.kind === "notice" && <Notice entry={entry} rehearsal={rehearsal} />}
                {entry.kind === "condition" && (
                  <Text size="sm" c="dimmed">
                    {[entry.ok ? t.holds : t.fails, entry.text && t.found(entry.text)].filter(Boolean).join(" · ")}
                  </Text>
                )}
              </div>
            </li>
          );
        })}
        {running && (
          <li>
            <span className={classes.mark}>
              <Loader size={14} />
            </span>
            <div>
              <Text size="sm" c="dimmed">
                {run.startedAt ? t.working : t.waiting}
              </Text>
            </div>
          </li>
        )}
      </ol>
      <TurnActions turnId={run.id} conversationId={run.id} attachments={[]} toolsUsed={[]} running={running} />
    </Page>
  );
}

export default function RunPage() {
  const { id = "" } = useParams();
  const isRunning = (data?: StoryQuery) => data?.agentRun.run.status === "running";
  // Asking again is for a proxy that passes no WebSocket.
  const stored = useQuery(StoryQuery, { id }, { refetchInterval: (data) => isRunning(data) && 5000 });
  const live = useSubscription(ProgressSubscription, isRunning(stored.data) ? { id } : null, stored.refetch);
  return <Loaded query={stored}>{({ agentRun }) => <Story story={live.data?.agentRunProgress ?? agentRun} />}</Loaded>;
}
