import { Badge, Button, Checkbox, Text } from "@mantine/core";
import { FolderSync, Plus, RefreshCw, Trash2, TriangleAlert } from "lucide-react";
import { useState } from "react";
import { useMutation, usePages } from "@/api/hooks";
import { useCommon } from "@/i18n/common";
import { useFormat } from "@/i18n/format";
import { RowMenu } from "@/ui/buttons";
import { PagedTable } from "@/ui/DataTable";
import { Dialog } from "@/ui/Dialog";
import { Form } from "@/ui/Form";
import { Page } from "@/ui/Page";
import { Empty } from "@/ui/states";
import { RemoveSyncMutation, RunSyncMutation, type SyncFragment, SyncNotesQuery, SyncsQuery } from "./api.gen";
import { SyncForm } from "./SyncForm";
import { useWords } from "./words";

type About = { sync: SyncFragment; onClose: () => void };

function Notes({ sync, onClose }: About) {
  const t = useWords();
  const notes = usePages(SyncNotesQuery, { id: sync.id }, (data) => data.syncNotes);
  return (
    <Dialog title={t.notes} size={820} onClose={onClose}>
      <PagedTable
        label={t.notes}
        pages={notes}
        rowKey={({ path }) => path}
        empty={<Empty title={t.noNotes} />}
        columns={[
          { header: t.file, cell: ({ path }) => path },
          {
            header: t.state,
            cell: ({ failed }) => <Badge color={failed ? "red" : "yellow"}>{failed ? t.stopped : t.loaded}</Badge>,
            width: 110,
          },
          { header: t.cause, cell: ({ message }) => message },
        ]}
      />
    </Dialog>
  );
}

function Removal({ sync, onClose }: About) {
  const t = useWords();
  const common = useCommon();
  const [retire, setRetire] = useState(false);
  const remove = useMutation(RemoveSyncMutation, { inline: true, onSuccess: onClose });
  return (
    <Dialog title={t.removeSync} onClose={onClose}>
      <Form
        action={remove}
        submit={common.remove}
        onCancel={onClose}
        onSubmit={() => remove.mutate({ id: sync.id, retire })}
      >
        <Text size="sm" style={{ overflowWrap: "anywhere" }}>
          {sync.location}
        </Text>
        <Checkbox label={t.alsoRetire} checked={retire} onChange={(event) => setRetire(event.currentTarget.checked)} />
      </Form>
    </Dialog>
  );
}

function LastRun({
  sync: { running, failure, ranAt, loaded, retired, tally },
  onNotes,
}: {
  sync: SyncFragment;
  onNotes: () => void;
}) {
  const t = useWords();
  const format = useFormat();
  if (running) return <Badge>{t.running}</Badge>;
  return (
    <>
      {!failure && tally?.failed ? (
        <Button size="compact-xs" variant="light" color="red" onClick={onNotes}>
          {t.failedFiles(tally.failed)}
        </Button>
      ) : (
        <Badge color={failure ? "red" : "green"}>{failure ? t.stopped : t.inStep}</Badge>
      )}
      <Text size="xs" c="dimmed" mt={2} maw={340}>
        {ranAt && format.ago(ranAt)} · {failure ?? t.result(loaded, retired)}
      </Text>
    </>
  );
}

export default function Syncs() {
  const t = useWords();
  const format = useFormat();
  const [open, setOpen] = useState<{ dialog: "add" } | { dialog: "notes" | "remove"; sync: SyncFragment }>();
  const syncs = usePages(SyncsQuery, {}, (data) => data.syncs, { refetchInterval: 2500 });
  const run = useMutation(RunSyncMutation);
  const close = () => setOpen(undefined);
  const add = (
    <Button leftSection={<Plus size={16} />} onClick={() => setOpen({ dialog: "add" })}>
      {t.addSync}
    </Button>
  );
  return (
    <Page title={t.syncs} description={t.syncsAbout} back={{ to: "/documents", label: t.documents }} actions={add}>
      <PagedTable
        label={t.syncs}
        pages={syncs}
        rowKey={({ id }) => id}
        empty={<Empty icon={FolderSync} title={t.noSyncs} />}
        actions={(sync) => (
          <RowMenu
            name={sync.location}
            actions={[
              !sync.running && { label: t.runNow, icon: RefreshCw, onClick: () => run.mutate({ id: sync.id }) },
              { label: t.notes, icon: TriangleAlert, onClick: () => setOpen({ dialog: "notes", sync }) },
              { label: t.removeSync, icon: Trash2, danger: true, onClick: () => setOpen({ dialog: "remove", sync }) },
            ]}
          />
        )}
        columns={[
          {
            header: t.place,
            cell: ({ location, everyMinutes, tally }) => (
              <>
                <Text size="sm" fw={500} style={{ overflowWrap: "anywhere" }}>
                  {location}
                </Text>
                <Text size="xs" c="dimmed">
                  {t.every(everyMinutes)}, {t.owner(tally?.owner ?? "")}
                </Text>
              </>
            ),
          },
          { header: t.area, cell: ({ area }) => <Badge color="gray">{area}</Badge>, width: 110 },
          {
            header: t.files,
            numeric: true,
            cell: ({ tally }) =>
              tally &&
              `${tally.underWay ? `${format.number(tally.files - tally.underWay)} / ` : ""}${format.number(tally.files)}`,
          },
          {
            header: t.lastRun,
            cell: (sync) => <LastRun sync={sync} onNotes={() => setOpen({ dialog: "notes", sync })} />,
          },
        ]}
      />
      {open?.dialog === "add" && (
        <Dialog title={t.addSync} size="lg" onClose={close}>
          <SyncForm onClose={close} />
        </Dialog>
      )}
      {open?.dialog === "notes" && <Notes sync={open.sync} onClose={close} />}
      {open?.dialog === "remove" && <Removal sync={open.sync} onClose={close} />}
    </Page>
  );
}
