import { NativeSelect, NumberInput, Text, Textarea } from "@mantine/core";
import { useForm } from "@mantine/form";
import { Database, RefreshCw } from "lucide-react";
import { useEffect, useState } from "react";
import { refresh, useMutation, usePages, useQuery } from "@/api/hooks";
import { useCommon } from "@/i18n/common";
import { useFormat } from "@/i18n/format";
import { RowMenu } from "@/ui/buttons";
import { PagedTable } from "@/ui/DataTable";
import { Dialog } from "@/ui/Dialog";
import { Form } from "@/ui/Form";
import { Section } from "@/ui/Page";
import { Empty } from "@/ui/states";
import {
  DeleteFeedMutation,
  type FeedFragment,
  FeedSourcesQuery,
  FeedsQuery,
  ImportsQuery,
  PreviewFeedMutation,
  RunFeedMutation,
  SaveFeedMutation,
} from "./api.gen";
import { Preview } from "./Preview";
import { AddButton, Pair, useRows, ZoneSelect } from "./parts";
import { useWords } from "./words";

export function Feeds() {
  const t = useWords();
  const format = useFormat();
  const [watching, setWatching] = useState(false);
  const feeds = usePages(FeedsQuery, {}, (data) => data.timeclockFeeds, { refetchInterval: watching && 1500 });
  const running = !!feeds.data?.some((feed) => feed.running);
  useEffect(() => {
    setWatching(running);
    if (running) return () => void refresh(ImportsQuery);
  }, [running]);
  const sources = useQuery(FeedSourcesQuery, {}).data?.timeclockFeedSources ?? [];
  const rows = useRows<FeedFragment>(DeleteFeedMutation);
  const run = useMutation(RunFeedMutation);

  function status({ running, failure, ranAt, added }: FeedFragment) {
    if (running || !ranAt) return t.running;
    return (
      <Text size="sm" c={failure ? "var(--mantine-color-error)" : undefined}>
        {`${format.ago(ranAt)}: ${failure ?? t.imported(format.number(added))}`}
      </Text>
    );
  }

  return (
    <Section
      plain
      title={t.feeds}
      description={t.feedsLead}
      actions={sources.length > 0 && <AddButton quiet label={t.addFeed} onClick={rows.add} />}
    >
      <PagedTable
        label={t.feeds}
        pages={feeds}
        rowKey={({ id }) => id}
        empty={<Empty icon={Database} hint={!sources.length && t.noSources} />}
        columns={[
          { header: t.source, cell: ({ source }) => source },
          { header: t.everyMinutes, cell: ({ everyMinutes }) => format.number(everyMinutes) },
          { header: t.lastRun, cell: status },
        ]}
        actions={(row) => (
          <RowMenu
            name={row.source}
            actions={[
              { label: t.runNow, icon: RefreshCw, onClick: () => run.mutate({ id: row.id }) },
              rows.edit(row),
              rows.remove(row, row.source),
            ]}
          />
        )}
      />
      {rows.open && <FeedDialog feed={rows.open.row} sources={sources} onClose={rows.close} />}
    </Section>
  );
}

function FeedDialog({ feed, sources, onClose }: { feed?: FeedFragment; sources: string[]; onClose: () => void }) {
  const t = useWords();
  const common = useCommon();
  const preview = useMutation(PreviewFeedMutation, { inline: true, refreshes: [] });
  const save = useMutation(SaveFeedMutation, { inline: true, success: common.saved, onSuccess: onClose });
  const form = useForm({
    initialValues: {
      source: feed?.source ?? sources[0] ?? "",
      query: feed?.query ?? "",
      timeZone: feed?.timeZone ?? "",
      everyMinutes: feed?.everyMinutes ?? 60,
    },
    onValuesChange: () => preview.reset(),
  });
  const seen = preview.data?.timeclockPreviewFeed;
  return (
    <Dialog title={feed?.source ?? t.addFeed} size="xl" onClose={onClose}>
      <Form
        action={seen ? save : preview}
        submit={seen ? t.saveAndRun : t.preview}
        onCancel={onClose}
        onSubmit={() =>
          seen ? save.mutate({ id: feed?.id, feed: form.values }) : preview.mutate({ feed: form.values })
        }
      >
        <Pair>
          <NativeSelect
            label={t.source}
            data={[...new Set([form.values.source, ...sources])]}
            {...form.getInputProps("source")}
          />
          <NumberInput label={t.everyMinutes} required allowDecimal={false} {...form.getInputProps("everyMinutes")} />
        </Pair>
        <Textarea
          label={t.query}
          description={t.queryHint}
          placeholder={t.queryExample}
          required
          rows={4}
          spellCheck={false}
          styles={{ input: { fontFamily: "var(--mantine-font-family-monospace)" } }}
          {...form.getInputProps("query")}
        />
        <ZoneSelect label={t.timesAreIn} none={t.workplaceZone} {...form.getInputProps("timeZone")} />
        {seen && <Preview preview={seen} />}
      </Form>
    </Dialog>
  );
}
