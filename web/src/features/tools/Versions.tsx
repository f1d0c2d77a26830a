import { Badge, Stack } from "@mantine/core";
import { ListChecks, Undo2 } from "lucide-react";
import { useState } from "react";
import { useMutation, usePages, useQuery } from "@/api/hooks";
import { useFormat } from "@/i18n/format";
import { RowMenu } from "@/ui/buttons";
import { PagedTable } from "@/ui/DataTable";
import { Dialog } from "@/ui/Dialog";
import { confirm } from "@/ui/overlays";
import { Empty, ErrorNote, Loaded } from "@/ui/states";
import { AsYamlQuery, RollBackMutation, type SummaryFragment, type VersionFragment, VersionsQuery } from "./api.gen";
import { Checks } from "./Checks";
import { CodeInput } from "./CodeInput";
import { POLL_MS } from "./tool";
import { useWords } from "./words";

const COLORS = { CHECKING: "blue", PASSED: "gray", FAILED: "red" };

export function VersionStatus({ status, inUse }: { status: VersionFragment["status"]; inUse: boolean }) {
  const t = useWords();
  return <Badge color={inUse ? "green" : COLORS[status]}>{inUse ? t.inUse : t.statuses[status]}</Badge>;
}

/** A failure is repeated only if no check explains it. */
export function VersionChecks({ version: { checks, status, failure } }: { version: VersionFragment }) {
  return (
    <>
      <Checks checks={checks} running={status === "CHECKING"} />
      {!checks.some(({ verdict }) => verdict === "FAILED") && <ErrorNote error={failure} />}
    </>
  );
}

function VersionDialog({ version, onClose }: { version: VersionFragment; onClose: () => void }) {
  const t = useWords();
  const yaml = useQuery(AsYamlQuery, { definition: version.definition });
  return (
    <Dialog title={t.numbered(version.number)} size="lg" onClose={onClose}>
      <Stack>
        <VersionChecks version={version} />
        <Loaded query={yaml}>
          {(data) => <CodeInput readOnly label={t.definition} rows={10} value={data.definitionAsYaml} />}
        </Loaded>
      </Stack>
    </Dialog>
  );
}

export function Versions({ tool }: { tool: SummaryFragment }) {
  const t = useWords();
  const format = useFormat();
  const [shown, show] = useState<string>();
  const [checking, setChecking] = useState(false);
  const versions = usePages(VersionsQuery, { name: tool.name }, (data) => data.toolVersions, {
    refetchInterval: checking && POLL_MS,
  });
  if (checking !== !!versions.data?.some(({ status }) => status === "CHECKING")) setChecking(!checking);
  const rollBack = useMutation(RollBackMutation, { success: t.restored });
  const inUse = ({ number }: VersionFragment) => number === tool.published?.number;
  const opened = versions.data?.find(({ id }) => id === shown);

  async function restore(version: number) {
    if (await confirm({ title: t.restoreTitle(version), message: t.restoreHint, action: t.restore })) {
      rollBack.mutate({ name: tool.name, version });
    }
  }

  return (
    <>
      <PagedTable
        label={t.versions}
        pages={versions}
        rowKey={(version) => version.id}
        empty={<Empty title={t.noVersions} />}
        columns={[
          { header: t.version, cell: (version) => t.numbered(version.number) },
          { header: t.state, cell: (version) => <VersionStatus status={version.status} inUse={inUse(version)} /> },
          { header: t.created, cell: (version) => format.dateTime(version.createdAt) },
          { header: t.author, cell: (version) => version.authorName },
        ]}
        actions={(version) => (
          <RowMenu
            name={t.numbered(version.number)}
            actions={[
              { label: t.details, icon: ListChecks, onClick: () => show(version.id) },
              version.status === "PASSED" &&
                !inUse(version) && { label: t.restore, icon: Undo2, onClick: () => restore(version.number) },
            ]}
          />
        )}
      />
      {opened && <VersionDialog version={opened} onClose={() => show(undefined)} />}
    </>
  );
}
