import { useDebouncedValue } from "@mantine/hooks";
import { Archive, ArchiveRestore, Pencil, Search, Trash2 } from "lucide-react";
import { Fragment, lazy, Suspense, useState } from "react";
import { NavLink, useMatch, useNavigate } from "react-router";
import { useMutation, usePages } from "@/api/hooks";
import { useCommon } from "@/i18n/common";
import { IconButton, RowMenu } from "@/ui/buttons";
import { Paged } from "@/ui/DataTable";
import { confirm } from "@/ui/overlays";
import { ArchiveMutation, ConversationsQuery, DeleteMutation } from "./api.gen";
import { changing } from "./changes";
import classes from "./history.module.css";
import { useWords } from "./words";

const Rename = lazy(() => import("./Rename"));
const DAY_MS = 86_400_000;

type Entry = ConversationsQuery["conversations"]["nodes"][number];

function periodOf({ updatedAt }: Entry) {
  const beforeToday = new Date().setHours(0, 0, 0, 0) - Date.parse(updatedAt);
  return beforeToday <= 0 ? "today" : beforeToday < 7 * DAY_MS ? "week" : "earlier";
}

function Row({ entry: { id, title }, archived }: { entry: Entry; archived: boolean }) {
  const t = useWords();
  const common = useCommon();
  const navigate = useNavigate();
  const open = useMatch(`/chat/${id}`);
  const [renaming, setRenaming] = useState(false);
  const archive = useMutation(ArchiveMutation, changing);
  const remove = useMutation(DeleteMutation, {
    refreshes: [ConversationsQuery],
    onSuccess: () => {
      changing.onSuccess();
      if (open) navigate("/", { replace: true });
    },
  });
  const question = { title: t.deleteTitle, message: t.deleteWarning(title), action: common.remove, danger: true };
  return (
    <div className={classes.row}>
      <NavLink to={`/chat/${id}`} title={title}>
        {title}
      </NavLink>
      <RowMenu
        name={title}
        actions={[
          { label: t.rename, icon: Pencil, onClick: () => setRenaming(true) },
          {
            label: archived ? t.restore : t.archive,
            icon: archived ? ArchiveRestore : Archive,
            onClick: () => archive.mutate({ id, archived: !archived }),
          },
          {
            label: common.remove,
            icon: Trash2,
            danger: true,
            onClick: async () => (await confirm(question)) && remove.mutate({ id }),
          },
        ]}
      />
      <Suspense>{renaming && <Rename id={id} title={title} onClose={() => setRenaming(false)} />}</Suspense>
    </div>
  );
}

export default function History() {
  const t = useWords();
  const common = useCommon();
  const [typed, setTyped] = useState("");
  const [search] = useDebouncedValue(typed.trim(), 200);
  const [archived, setArchived] = useState(false);
  const pages = usePages(ConversationsQuery, { search, archived }, (data) => data.conversations);
  const headingOf = (entry?: Entry) => entry && (archived ? t.archived : t.periods[periodOf(entry)]);
  const nothing = search ? common.noMatches : archived ? t.noArchived : t.noHistory;
  return (
    <section className={classes.history} aria-label={t.history}>
      <div className={classes.tools}>
        <label>
          <Search size={17} />
          <input
            type="search"
            aria-label={t.search}
            placeholder={common.search}
            maxLength={200}
            value={typed}
            onChange={(event) => setTyped(event.currentTarget.value)}
          />
        </label>
        <IconButton
          icon={Archive}
          label={archived ? t.hideArchived : t.showArchived}
          {...(archived && { variant: "light", color: "brand" })}
          onClick={() => setArchived(!archived)}
        />
      </div>
      <Paged pages={pages}>
        {(entries) => (
          <div className={classes.entries}>
            {!entries.length && <p>{nothing}</p>}
            {entries.map((entry, index) => (
              <Fragment key={entry.id}>
                {headingOf(entry) !== headingOf(entries[index - 1]) && <p>{headingOf(entry)}</p>}
                <Row entry={entry} archived={archived} />
              </Fragment>
            ))}
          </div>
        )}
      </Paged>
    </section>
  );
}
