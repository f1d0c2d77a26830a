import { Badge, Group } from "@mantine/core";
import { Download, EyeOff, Trash2, TriangleAlert } from "lucide-react";
import { request } from "@/api/graphql";
import { useAction, useMutation, useQuery } from "@/api/hooks";
import { saveFile } from "@/api/http";
import { useCommon } from "@/i18n/common";
import { confirm } from "@/ui/overlays";
import { DeleteMutation, ExportQuery, type SummaryFragment, ToolQuery, UnpublishMutation } from "./api.gen";
import { useWords } from "./words";

export const POLL_MS = 700;

export const paths = {
  list: "/admin/tools",
  create: "/admin/tools/new",
  view: (name: string) => `/admin/tools/view/${name}`,
  edit: (name: string) => `/admin/tools/edit/${name}`,
};

/** A tool with its newest version, followed while that is being checked. */
export const useTool = (name: string) =>
  useQuery(
    ToolQuery,
    { name },
    {
      refetchInterval: (data) =>
        (!!data?.sqlTool.pending || data?.toolVersions.nodes[0]?.status === "CHECKING") && POLL_MS,
    },
  );

export function ToolState({ tool }: { tool: SummaryFragment }) {
  const t = useWords();
  return (
    <Group gap={4} display="inline-flex">
      {tool.published ? <Badge color="green">{t.published}</Badge> : <Badge color="gray">{t.draft}</Badge>}
      {tool.pending && <Badge color="blue">{t.checking}</Badge>}
      {tool.published && tool.hasChanges && !tool.pending && <Badge color="yellow">{t.changed}</Badge>}
      {tool.problem && (
        <Badge color="red" leftSection={<TriangleAlert size={12} />}>
          {t.flagged}
        </Badge>
      )}
    </Group>
  );
}

/** Saves one tool, or with `null` all of them. */
export const useExport = () =>
  useAction(
    async (name: string | null) => {
      const { exportTools } = await request(ExportQuery, { names: name ? [name] : null });
      saveFile(new Blob([exportTools], { type: "application/yaml" }), `${name ?? "tools"}.yaml`);
    },
    { refreshes: [] },
  );

/** The entries of a tool's menu. */
export function useToolActions(onDeleted?: () => void) {
  const t = useWords();
  const common = useCommon();
  const save = useExport();
  const unpublish = useMutation(UnpublishMutation, { success: t.unpublished });
  const remove = useMutation(DeleteMutation, { success: t.deleted, onSuccess: onDeleted });
  return ({ name, title, published }: SummaryFragment) => [
    { label: t.export, icon: Download, onClick: () => save.mutate(name) },
    published && {
      label: t.unpublish,
      icon: EyeOff,
      onClick: async () =>
        (await confirm({ title: t.unpublishTitle(title), message: t.unpublishHint, action: t.unpublish })) &&
        unpublish.mutate({ name }),
    },
    {
      label: common.remove,
      icon: Trash2,
      danger: true,
      onClick: async () =>
        (await confirm({ title: t.deleteTitle(title), message: t.deleteHint, action: common.remove, danger: true })) &&
        remove.mutate({ name }),
    },
  ];
}
