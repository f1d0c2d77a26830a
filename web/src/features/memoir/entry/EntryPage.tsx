import { Button } from "@mantine/core";
import { Pencil, Trash2 } from "lucide-react";
import { Link, useLocation, useNavigate, useParams } from "react-router";
import { useMutation, useQuery } from "@/api/hooks";
import { useCommon } from "@/i18n/common";
import { Addons } from "@/shell/features";
import { IconButton } from "@/ui/buttons";
import { confirm } from "@/ui/overlays";
import { Loaded } from "@/ui/states";
import { BookQuery, DeleteEntryMutation, type EntryFragment, EntryQuery } from "../api.gen";
import { Frame } from "../Frame";
import { Note } from "../Note";
import { bookPath, entryPath } from "../paths";
import { SUBJECT_ADDONS } from "../tabs";
import { useDraft } from "./draft";
import { Reading } from "./Reading";
import { useWords } from "./words";

function Shown({ entry }: { entry: EntryFragment }) {
  const t = { ...useWords(), ...useCommon() };
  const { id, bookId, version } = entry;
  const navigate = useNavigate();
  const { state } = useLocation();
  const { draft, drop } = useDraft(id);
  const book = useQuery(BookQuery, { id: bookId }).data?.memoirBook;
  const timeline = `${bookPath(bookId)}${state?.from ?? ""}`;
  const editor = { to: `${entryPath(id)}/edit`, state };
  const remove = useMutation(DeleteEntryMutation, {
    onSuccess: () => {
      drop();
      navigate(timeline, { replace: true });
    },
    refreshes: [BookQuery],
  });
  const removal = { title: t.removeTitle, message: t.removeWarning, action: t.remove, danger: true };
  const actions = (
    <>
      <Addons of={SUBJECT_ADDONS} props={{ bookId, entryId: id }} />
      {entry.canTidy && (
        <Button component={Link} {...editor} variant="default" leftSection={<Pencil size={16} />}>
          {t.edit}
        </Button>
      )}
      {entry.canEdit && (
        <IconButton
          icon={Trash2}
          size={36}
          label={t.remove}
          onClick={async () => (await confirm(removal)) && remove.mutate({ id, version })}
        />
      )}
    </>
  );
  return (
    <Frame narrow back={{ to: timeline, label: book?.title ?? t.back }} actions={actions}>
      <div>
        {draft && (
          <Note icon={Pencil} text={t.unsaved}>
            <Button component={Link} {...editor} size="xs" variant="default">
              {t.resume}
            </Button>
          </Note>
        )}
      </div>
      <Reading entry={entry} page />
    </Frame>
  );
}

export function EntryPage() {
  const { id = "" } = useParams();
  return <Loaded query={useQuery(EntryQuery, { id })}>{({ memoirEntry }) => <Shown entry={memoirEntry} />}</Loaded>;
}
