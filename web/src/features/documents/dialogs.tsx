import { Badge } from "@mantine/core";
import { Download } from "lucide-react";
import { useState } from "react";
import { useMutation, usePages } from "@/api/hooks";
import { useFormat } from "@/i18n/format";
import { RowMenu } from "@/ui/buttons";
import { PagedTable } from "@/ui/DataTable";
import { Dialog } from "@/ui/Dialog";
import { Form } from "@/ui/Form";
import { AreaSelect } from "./AreaSelect";
import { type DocumentFragment, MoveMutation, VersionsQuery } from "./api.gen";
import { save } from "./files";
import { useWords } from "./words";

type Props = { document: DocumentFragment; onClose: () => void };

export function MoveDialog({ document, onClose }: Props) {
  const t = useWords();
  const [area, setArea] = useState(document.area);
  const move = useMutation(MoveMutation, { inline: true, success: t.moved, onSuccess: onClose });
  return (
    <Dialog title={document.title} onClose={onClose}>
      <Form
        action={move}
        submit={t.moveIt}
        onCancel={onClose}
        onSubmit={() => move.mutate({ code: document.code, area })}
      >
        <AreaSelect description={t.moveHint} value={area} onChange={(chosen) => chosen && setArea(chosen)} />
      </Form>
    </Dialog>
  );
}

export function VersionsDialog({ document, onClose }: Props) {
  const t = useWords();
  const format = useFormat();
  const versions = usePages(VersionsQuery, { code: document.code }, (data) => data.documentVersions);
  const downloads = ({ id, code, state, originalKind }: DocumentFragment) =>
    state !== "RETIRED" &&
    state !== "FAILED" && (
      <RowMenu
        name={code}
        actions={[
          !!originalKind && { label: t.original, icon: Download, onClick: () => save(code, originalKind, id) },
          { label: t.markdown, icon: Download, onClick: () => save(code, "md", id) },
        ]}
      />
    );
  return (
    <Dialog title={`${t.versions}: ${document.title}`} size={780} onClose={onClose}>
      <PagedTable
        label={t.versions}
        pages={versions}
        rowKey={({ id }) => id}
        actions={downloads}
        columns={[
          { header: t.code, cell: ({ code }) => code },
          {
            header: t.state,
            cell: ({ state }) => <Badge color={state === "CURRENT" ? "green" : "gray"}>{t.states[state]}</Badge>,
          },
          { header: t.area, cell: ({ area }) => area },
          { header: t.loaded, cell: ({ createdAt }) => format.dateTime(createdAt) },
        ]}
      />
    </Dialog>
  );
}
