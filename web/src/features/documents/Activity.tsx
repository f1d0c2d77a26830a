import { Button, Progress, Text } from "@mantine/core";
import { useDidUpdate } from "@mantine/hooks";
import { CircleAlert, FileText, X } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { refresh, useMutation, usePages, useQuery } from "@/api/hooks";
import { useMe } from "@/api/me";
import { useSubscription } from "@/api/subscriptions";
import { useCommon } from "@/i18n/common";
import { useFormat } from "@/i18n/format";
import { IconButton } from "@/ui/buttons";
import { confirm } from "@/ui/overlays";
import { ErrorNote } from "@/ui/states";
import { type ConversionFragment, ConversionsQuery, DiscardMutation, JobsQuery, ProgressSubscription } from "./api.gen";
import classes from "./documents.module.css";
import { type Choices, drop, retry, useUploads } from "./uploads";
import { useWords } from "./words";

const HOUR_MS = 3_600_000;
const isUnderWay = ({ stage }: ConversionFragment) => stage === "WAITING" || stage === "CONVERTING";
const isOpen = ({ status }: { status: string }) => status === "QUEUED" || status === "RUNNING";

type RowProps = { name: string; says: string; share?: number; failed?: boolean; children?: ReactNode };

function Row({ name, says, share, failed, children }: RowProps) {
  return (
    <li data-failed={failed || undefined}>
      {failed ? <CircleAlert size={18} /> : <FileText size={18} />}
      <div>
        <Text size="sm" fw={500}>
          {name}
        </Text>
        <Text size="xs" c={failed ? "var(--mantine-color-error)" : "dimmed"}>
          {says}
        </Text>
        {share !== undefined && <Progress mt={6} size={4} value={Math.max(3, 100 * share)} aria-label={name} />}
      </div>
      {children}
    </li>
  );
}

function Converting({ conversion }: { conversion: ConversionFragment }) {
  const t = useWords();
  const common = useCommon();
  const format = useFormat();
  const discard = useMutation(DiscardMutation);
  const { id, name, stage, pages, pagesDone, failure, warnings, expiresAt } = conversion;
  const says = {
    WAITING: t.waiting,
    CONVERTING: pages ? t.pagesRead(pagesDone, pages) : t.converting,
    REVIEW: t.ready(expiresAt ? format.ago(expiresAt) : ""),
    PUBLISHED: warnings.length ? [t.warned, ...warnings.map(({ message }) => message)].join(" ") : t.published,
    FAILED: failure ?? "",
  }[stage];
  const verb = isUnderWay(conversion) ? common.cancel : stage === "REVIEW" ? t.discard : t.dismiss;

  async function remove() {
    const question = { title: t.discardTitle(name), message: t.discardHint, action: t.discard, danger: true };
    if (stage !== "REVIEW" || (await confirm(question))) discard.mutate({ id });
  }

  const share = stage === "CONVERTING" ? pagesDone / (pages || 1) : undefined;
  return (
    <Row name={name} says={says} share={share} failed={stage === "FAILED"}>
      {stage === "REVIEW" && (
        <Button component={Link} to={`/documents/review/${id}`} size="xs" aria-label={`${t.review}: ${name}`}>
          {t.review}
        </Button>
      )}
      <IconButton icon={X} label={`${verb}: ${name}`} loading={discard.isPending} onClick={remove} />
    </Row>
  );
}

/** The queries are also repeated now and then, for a proxy that passes no WebSocket. */
function useWork() {
  const listed = usePages(ConversionsQuery, {}, (data) => data.conversions, { refetchInterval: 5000 });
  const ids = (listed.data ?? []).filter(isUnderWay).map(({ id }) => id);
  const live = useSubscription(ProgressSubscription, ids.length ? { ids } : null).data?.conversionProgress;
  const conversions = (listed.data ?? []).map((one) => live?.find(({ id }) => id === one.id) ?? one);
  const refetchInterval = (data?: JobsQuery) => (data?.documentJobs.nodes.some(isOpen) ? 1000 : 10_000);
  const jobs = useQuery(JobsQuery, {}, { refetchInterval }).data?.documentJobs.nodes ?? [];
  const milestones = [...conversions.map(({ stage }) => stage), ...jobs.map(({ id, searchable }) => id + searchable)];
  useDidUpdate(() => void refresh(), [milestones.join()]);
  const recent = (moment: string) => Date.now() - Date.parse(moment) < HOUR_MS;
  return { listed, conversions, jobs: jobs.filter((job) => isOpen(job) || (job.reason && recent(job.createdAt))) };
}

/** Each file on its way: uploading, converting, awaiting review or being indexed. */
export function Activity({ choices }: { choices: Choices }) {
  const t = useWords();
  const common = useCommon();
  const uploads = useUploads(useMe().id);
  const { listed, conversions, jobs } = useWork();
  if (!uploads.length && !conversions.length && !jobs.length) return <ErrorNote error={listed.error} />;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
    <ul className={classes.activity} aria-label={t.activity} tabIndex={0}>
      {uploads.map(({ id, file: { name }, state, share, error }) => (
        <Row
          key={id}
          name={name}
          says={{ waiting: t.waiting, sending: t.uploading, unchanged: t.unchanged, failed: error ?? "" }[state]}
          share={state === "sending" ? share : undefined}
          failed={state === "failed"}
        >
          {state === "failed" && (
            <Button size="xs" variant="default" onClick={() => retry(id, choices)}>
              {common.retry}
            </Button>
          )}
          <IconButton
            icon={X}
            label={`${state === "waiting" || state === "sending" ? common.cancel : t.dismiss}: ${name}`}
            onClick={() => drop(id)}
          />
        </Row>
      ))}
      {conversions.map((conversion) => (
        <Converting key={conversion.id} conversion={conversion} />
      ))}
      {listed.hasMore && (
        <li>
          <Button size="xs" variant="default" mx="auto" loading={listed.loadingMore} onClick={listed.loadMore}>
            {common.more}
          </Button>
        </li>
      )}
      {jobs.map((job) => (
        <Row
          key={job.id}
          name={job.title}
          says={job.reason ?? (job.status === "RUNNING" ? t.embedding : t.indexing)}
          share={isOpen(job) ? job.embedded / (job.passages || 1) : undefined}
          failed={job.status === "FAILED"}
        />
      ))}
    </ul>
  );
}
