import { Badge, Button, FileButton, Group, Stack, Text } from "@mantine/core";
import { Download, FileSpreadsheet } from "lucide-react";
import { useRef, useState } from "react";
import { useAction } from "@/api/hooks";
import { saveFile, upload } from "@/api/http";
import { useCommon } from "@/i18n/common";
import { DataTable } from "@/ui/DataTable";
import { Dialog } from "@/ui/Dialog";
import { notify } from "@/ui/overlays";
import { ErrorNote } from "@/ui/states";
import { InviteCheckbox } from "./parts";
import { useWords } from "./words";

const COLORS = { error: "red", new: "green", existing: "gray", repeated: "gray" };
const ROWS_SHOWN = 100;

type Status = keyof typeof COLORS;
type Row = { row: number; email: string; name: string; role: string; status: Status; error: string | null };
type Report = { applied: boolean; counts: Record<Status, number>; ignored_columns: string[]; rows: Row[] };

export function ImportDialog({ onClose }: { onClose: () => void }) {
  const t = useWords();
  const common = useCommon();
  const forget = useRef<() => void>(null);
  const [invites, setInvites] = useState(false);
  const send = useAction(
    ({ file, preview }: { file: File; preview: boolean }) =>
      upload<Report>(`/people/import?preview=${preview}&invite=${invites}`, file),
    {
      inline: true,
      onSuccess: (report) => {
        if (!report.applied) return;
        notify(t.added(report.counts.new));
        onClose();
      },
    },
  );
  const file = send.variables?.file;
  const report = send.data;

  function choose(chosen: File | null) {
    if (chosen) send.mutate({ file: chosen, preview: true });
    // So that the same file can be chosen again once it is mended.
    forget.current?.();
  }

  return (
    <Dialog title={t.importTitle} size="xl" onClose={onClose}>
      <Stack>
        <Text size="sm" c="dimmed">
          {t.importLead}
        </Text>
        <Group gap="xs">
          <FileButton accept=".csv,.tsv,.txt,.xlsx" resetRef={forget} onChange={choose}>
            {(props) => (
              <Button
                variant="default"
                maw="100%"
                loading={send.isPending}
                leftSection={<FileSpreadsheet size={16} />}
                {...props}
              >
                {file?.name ?? t.choose}
              </Button>
            )}
          </FileButton>
          <Button
            variant="subtle"
            leftSection={<Download size={16} />}
            onClick={() => saveFile(new Blob([`\ufeff${t.example}`]), `${t.title.toLowerCase()}.csv`)}
          >
            {t.template}
          </Button>
        </Group>
        <ErrorNote error={send.error ?? (report?.counts.error ? t.mend : null)} />
        {report && <Preview report={report} />}
        {Boolean(report?.counts.new) && <InviteCheckbox checked={invites} onChange={setInvites} />}
        <Group gap="xs" justify="flex-end">
          <Button variant="default" onClick={onClose}>
            {common.cancel}
          </Button>
          {file && report && !report.counts.error && report.counts.new > 0 && (
            <Button onClick={() => send.mutate({ file, preview: false })}>{t.apply(report.counts.new)}</Button>
          )}
        </Group>
      </Stack>
    </Dialog>
  );
}

function Preview({ report }: { report: Report }) {
  const t = useWords();
  const rows = report.counts.error ? report.rows.filter((row) => row.error) : report.rows;
  return (
    <>
      <Group gap="xs" role="status">
        {(Object.keys(COLORS) as Status[])
          .filter((status) => report.counts[status])
          .map((status) => (
            <Badge key={status} color={COLORS[status]}>{`${t.statuses[status]}: ${report.counts[status]}`}</Badge>
          ))}
        {report.ignored_columns.length > 0 && (
          <Text size="xs" c="dimmed">
            {t.ignored(report.ignored_columns.join(", "))}
          </Text>
        )}
      </Group>
      <DataTable
        label={t.importTitle}
        rows={rows.slice(0, ROWS_SHOWN)}
        rowKey={({ row }) => row}
        columns={[
          { header: t.name, cell: ({ name }) => name },
          { header: t.email, cell: ({ email }) => email },
          { header: t.role, cell: ({ role }) => role },
          { header: t.row, cell: ({ row }) => row },
          {
            header: t.status,
            cell: ({ error, status }) =>
              error ? (
                <Text size="sm" c="var(--mantine-color-error)">
                  {error}
                </Text>
              ) : (
                t.statuses[status]
              ),
          },
        ]}
      />
      {rows.length > ROWS_SHOWN && (
        <Text size="xs" c="dimmed">
          {t.firstRows(ROWS_SHOWN)}
        </Text>
      )}
    </>
  );
}
