import { Anchor, Button, Group, Text } from "@mantine/core";
import { Download, Pencil, Play, Plus, Upload, Wrench } from "lucide-react";
import { useState } from "react";
import { Link, useNavigate } from "react-router";
import { usePages } from "@/api/hooks";
import { useCommon } from "@/i18n/common";
import { useFormat } from "@/i18n/format";
import { RowMenu } from "@/ui/buttons";
import { PagedTable } from "@/ui/DataTable";
import { Page } from "@/ui/Page";
import { SearchBox } from "@/ui/SearchBox";
import { Empty } from "@/ui/states";
import { type SummaryFragment, ToolsQuery } from "./api.gen";
import { ImportDialog } from "./ImportDialog";
import { POLL_MS, paths, ToolState, useExport, useToolActions } from "./tool";
import { useWords } from "./words";

function Name({ tool }: { tool: SummaryFragment }) {
  return (
    <>
      <Anchor component={Link} to={paths.view(tool.name)} size="sm" fw={500} c="var(--mantine-color-text)">
        {tool.title}
      </Anchor>
      <Text size="xs" c="dimmed" lineClamp={2}>
        {tool.description}
      </Text>
      {tool.problem && (
        <Text size="xs" c="var(--mantine-color-error)" mt={2}>
          {tool.problem}
        </Text>
      )}
    </>
  );
}

export default function Tools() {
  const t = useWords();
  const common = useCommon();
  const format = useFormat();
  const navigate = useNavigate();
  const [named, setNamed] = useState<string>();
  const [importing, setImporting] = useState(false);
  const [checking, setChecking] = useState(false);
  const tools = usePages(ToolsQuery, { named: named ?? "" }, (data) => data.sqlTools, {
    refetchInterval: checking && POLL_MS,
  });
  if (checking !== !!tools.data?.some((tool) => tool.pending)) setChecking(!checking);
  const actionsOf = useToolActions();
  const save = useExport();
  const any = named !== undefined || !!tools.data?.length;
  return (
    <Page
      title={t.title}
      description={t.lead}
      actions={
        <>
          <Button variant="default" leftSection={<Upload size={16} />} onClick={() => setImporting(true)}>
            {t.import}
          </Button>
          <Button component={Link} to={paths.create} leftSection={<Plus size={16} />}>
            {t.create}
          </Button>
        </>
      }
    >
      {any && (
        <Group gap="xs" justify="space-between" wrap="nowrap">
          <SearchBox flex={1} maw={360} onSearch={setNamed} />
          <Button variant="subtle" flex="none" leftSection={<Download size={16} />} onClick={() => save.mutate(null)}>
            {t.exportAll}
          </Button>
        </Group>
      )}
      <PagedTable
        label={t.title}
        pages={tools}
        rowKey={(tool) => tool.name}
        empty={named ? <Empty title={common.noMatches} /> : <Empty icon={Wrench} title={t.none} hint={t.noneHint} />}
        columns={[
          { header: t.tool, cell: (tool) => <Name tool={tool} />, width: "42%" },
          { header: t.source, cell: (tool) => tool.source },
          { header: t.state, cell: (tool) => <ToolState tool={tool} /> },
          { header: t.version, cell: (tool) => tool.published?.number },
          { header: t.edited, cell: (tool) => format.ago(tool.updatedAt) },
        ]}
        actions={(tool) => (
          <RowMenu
            name={tool.title}
            actions={[
              { label: common.edit, icon: Pencil, onClick: () => navigate(paths.edit(tool.name)) },
              { label: t.open, icon: Play, onClick: () => navigate(paths.view(tool.name)) },
              ...actionsOf(tool),
            ]}
          />
        )}
      />
      {importing && <ImportDialog onClose={() => setImporting(false)} />}
    </Page>
  );
}
