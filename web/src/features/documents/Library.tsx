import { Badge, Button, Group, Text } from "@mantine/core";
import { ArchiveX, Download, Eye, Files, FolderInput, FolderSync, History, RefreshCw } from "lucide-react";
import { useState } from "react";
import { Link } from "react-router";
import { useMutation, usePages } from "@/api/hooks";
import { useCan } from "@/api/me";
import { useCommon } from "@/i18n/common";
import { useFormat } from "@/i18n/format";
import { RowMenu } from "@/ui/buttons";
import { PagedTable } from "@/ui/DataTable";
import { confirm } from "@/ui/overlays";
import { Page } from "@/ui/Page";
import { SearchBox } from "@/ui/SearchBox";
import { Empty } from "@/ui/states";
import { AreaSelect } from "./AreaSelect";
import { type DocumentFragment, DocumentsQuery, ReindexMutation, RetireMutation } from "./api.gen";
import { MoveDialog, VersionsDialog } from "./dialogs";
import { save } from "./files";
import { PdfDialog } from "./OpenPdf";
import { Uploader } from "./Uploader";
import { useWords } from "./words";

export default function Library() {
  const t = useWords();
  const common = useCommon();
  const format = useFormat();
  const manages = useCan()("docs.manage");
  const [named, setNamed] = useState("");
  const [area, setArea] = useState<string | null>(null);
  const [open, setOpen] = useState<{ dialog: "pdf" | "versions" | "move"; document: DocumentFragment }>();
  const documents = usePages(DocumentsQuery, { named, area }, (data) => data.documents);
  const reindex = useMutation(ReindexMutation, { success: t.reindexing });
  const retire = useMutation(RetireMutation, { success: t.retired });
  const close = () => setOpen(undefined);

  function menu(document: DocumentFragment) {
    const { code, title, originalKind } = document;
    const question = { title: t.retireTitle(title), message: t.retireHint, action: t.retire, danger: true };
    const actions = [
      originalKind === "pdf" && { label: t.viewPdf, icon: Eye, onClick: () => setOpen({ dialog: "pdf", document }) },
      !!originalKind && { label: t.original, icon: Download, onClick: () => save(code, originalKind) },
      { label: t.markdown, icon: Download, onClick: () => save(code, "md") },
      manages && { label: t.versions, icon: History, onClick: () => setOpen({ dialog: "versions", document }) },
      manages && { label: t.move, icon: FolderInput, onClick: () => setOpen({ dialog: "move", document }) },
      manages && { label: t.reindex, icon: RefreshCw, onClick: () => reindex.mutate({ code }) },
      manages && {
        label: t.retire,
        icon: ArchiveX,
        danger: true,
        onClick: async () => (await confirm(question)) && retire.mutate({ code }),
      },
    ];
    return <RowMenu name={title} actions={actions} />;
  }

  const syncs = (
    <Button component={Link} to="/documents/syncs" variant="default" leftSection={<FolderSync size={16} />}>
      {t.syncs}
    </Button>
  );
  return (
    <Page title={t.documents} description={t.about} actions={manages && syncs}>
      {manages && <Uploader />}
      <Group gap="xs">
        <SearchBox label={t.find} onSearch={setNamed} flex="3 1 14rem" />
        <AreaSelect
          label={null}
          aria-label={t.allAreas}
          placeholder={t.allAreas}
          clearable
          value={area}
          onChange={setArea}
          flex="1 1 9rem"
        />
      </Group>
      <PagedTable
        label={t.documents}
        pages={documents}
        rowKey={({ id }) => id}
        actions={menu}
        empty={
          named || area ? (
            <Empty title={common.noMatches} />
          ) : (
            <Empty icon={Files} title={t.none} hint={manages ? t.noneHint : t.noneToRead} />
          )
        }
        columns={[
          {
            header: t.document,
            cell: ({ title, code, type }) => (
              <>
                <Text size="sm" fw={500}>
                  {title}
                </Text>
                <Text size="xs" c="dimmed">
                  {[code, type].filter(Boolean).join(" · ")}
                </Text>
              </>
            ),
          },
          { header: t.area, cell: (document) => <Badge color="gray">{document.area}</Badge> },
          { header: t.format, cell: ({ originalKind }) => originalKind?.toUpperCase() ?? "Markdown" },
          { header: t.loaded, cell: ({ createdAt }) => format.date(createdAt) },
        ]}
      />
      {open?.dialog === "pdf" && <PdfDialog code={open.document.code} page={1} onClose={close} />}
      {open?.dialog === "versions" && <VersionsDialog document={open.document} onClose={close} />}
      {open?.dialog === "move" && <MoveDialog document={open.document} onClose={close} />}
    </Page>
  );
}
