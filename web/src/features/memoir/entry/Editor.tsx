import { Button, Group, TagsInput, Textarea, TextInput } from "@mantine/core";
import { GitCompareArrows, Info } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useLocation, useNavigate, useParams } from "react-router";
import { request } from "@/api/graphql";
import { cache, refresh, useAction, useQuery } from "@/api/hooks";
import { ApiError } from "@/api/http";
import { useCommon } from "@/i18n/common";
import { Addons } from "@/shell/features";
import { Form } from "@/ui/Form";
import { confirm } from "@/ui/overlays";
import { Tiles } from "@/ui/Page";
import { Loaded } from "@/ui/states";
import { BookQuery, CreateEntryMutation, type EntryFragment, EntryQuery, UpdateEntryMutation } from "../api.gen";
import { whenOf } from "../dates";
import { Frame } from "../Frame";
import { Choices } from "../fields/Choices";
import { DateField } from "../fields/DateField";
import { PeriodField } from "../fields/PeriodField";
import { PlaceField } from "../fields/PlaceField";
import { usePeopleOffer } from "../fields/people";
import memoir from "../memoir.module.css";
import { Note } from "../Note";
import { bookPath, entryPath } from "../paths";
import { useOpening } from "../profile/aims";
import { EDITOR_ADDONS } from "../tabs";
import { useWords as useShared } from "../words";
import { type Fields, fieldsOf, useDraft } from "./draft";
import classes from "./entry.module.css";
import { Reading } from "./Reading";
import { useWords } from "./words";

function Editor({ bookId, entry }: { bookId: string; entry?: EntryFragment }) {
  const t = { ...useShared(), ...useWords(), ...useCommon() };
  const navigate = useNavigate();
  const { state } = useLocation();
  const opening = useOpening();
  const { draft, change, drop } = useDraft(entry?.id ?? bookId);
  const [typedName, setTypedName] = useState("");
  const people = usePeopleOffer(bookId, typedName);
  const saved = fieldsOf(entry);
  const fields = { ...saved, ...draft?.changes };
  const version = entry?.version ?? 0;
  const locked = entry?.canEdit === false;
  const back = entry ? entryPath(entry.id) : bookPath(bookId);

  // A new entry keeps all its fields, so that its date is not that of the day on which it is taken up again.
  const revise = (more: (now: Fields) => Partial<Fields>) =>
    change((now) => {
      const changes = now?.changes ?? (entry ? {} : saved);
      return { version: now?.version ?? version, changes: { ...changes, ...more({ ...saved, ...changes }) } };
    });
  const set = (more: Partial<Fields>) => revise(() => more);
  const insert = (more: string) => revise(({ text }) => ({ text: [text, more].filter(Boolean).join(" ") }));

  async function save() {
    const date = whenOf(fields.date);
    if (!entry) return (await request(CreateEntryMutation, { bookId, entry: { ...fields, date } })).createMemoirEntry;
    if (!draft) return entry;
    const changes = { ...draft.changes, date: draft.changes.date && date };
    try {
      return (await request(UpdateEntryMutation, { id: entry.id, version: draft.version, changes })).updateMemoirEntry;
    } catch (error) {
      await refresh(EntryQuery);
      throw error;
    }
  }
  const saving = useAction(save, {
    inline: true,
    refreshes: [],
    onSuccess: (memoirEntry) => {
      drop();
      cache.setQueryData([EntryQuery, { id: memoirEntry.id }], { memoirEntry });
      navigate(entryPath(memoirEntry.id), { replace: true, state });
    },
  });
  async function leave() {
    if (draft && !(await confirm({ title: t.discardTitle, action: t.discard, danger: true }))) return;
    drop();
    navigate(back, { state });
  }
  function keepMine() {
    change((now) => ({ version, changes: now?.changes ?? {} }));
    saving.reset();
  }

  const stale = entry && draft && draft.version !== version;
  const conflict = stale && saving.error instanceof ApiError && saving.error.code === "conflict";
  const readOnly = locked || saving.isPending;
  return (
    <Frame narrow title={entry ? t.editing : t.fresh} back={{ to: back, label: t.back }}>
      {locked && <Note icon={Info} text={t.tidyOnly(entry.authorName)} />}
      <Form
        action={{ isPending: saving.isPending, error: conflict ? null : saving.error }}
        onSubmit={() => saving.mutate()}
        onCancel={leave}
        cancel={draft ? t.discard : t.cancel}
        extra={draft && <p className={memoir.quiet}>{t.kept}</p>}
      >
        <div className={classes.sheet}>
          <TextInput
            variant="unstyled"
            aria-label={t.title}
            placeholder={t.untitled}
            autoComplete="off"
            maxLength={200}
            readOnly={readOnly}
            value={fields.title}
            onChange={(event) => set({ title: event.currentTarget.value })}
          />
          <Textarea
            variant="unstyled"
            aria-label={t.text}
            placeholder={opening}
            autoComplete="off"
            autoFocus={!entry}
            autosize
            minRows={7}
            required
            readOnly={readOnly}
            value={fields.text}
            onChange={(event) => set({ text: event.currentTarget.value })}
          />
          <Group gap="xs">{!locked && <Addons of={EDITOR_ADDONS} props={{ insert, disabled: readOnly }} />}</Group>
        </div>
        <DateField label={t.date} required disabled={locked} value={fields.date} onChange={(date) => set({ date })} />
        <Tiles min={240}>
          <PlaceField label={t.place} bookId={bookId} value={fields.place} onChange={(place) => set({ place })} />
          <PeriodField
            bookId={bookId}
            none={t.noPeriod}
            value={fields.periodId ?? ""}
            onChange={(event) => set({ periodId: event.currentTarget.value || null })}
          />
        </Tiles>
        <TagsInput
          label={t.people}
          placeholder={t.peopleHint}
          {...people}
          searchValue={typedName}
          onSearchChange={setTypedName}
          value={fields.people}
          onChange={(people) => set({ people })}
        />
        <Choices
          label={t.intimacy}
          names={t.intimacies}
          hints={t.seenBy}
          disabled={locked}
          value={fields.intimacy}
          onChange={(intimacy) => set({ intimacy })}
        />
        {stale && (
          <>
            <div role="alert">
              <Note icon={GitCompareArrows} text={t.stale} />
            </div>
            <div className={classes.sheet}>
              <b>{entry.title}</b>
              <Reading entry={entry} />
              <Button mt="sm" variant="default" onClick={keepMine}>
                {t.keepMine}
              </Button>
            </div>
          </>
        )}
      </Form>
    </Frame>
  );
}

/** If the entry or the book has gone meanwhile, what was typed can still be copied. */
function Rescuing({ id, error, children }: { id: string; error: Error | null; children: ReactNode }) {
  const t = useWords();
  const text = useDraft(id).draft?.changes.text;
  return (
    <>
      {children}
      {text && error instanceof ApiError && error.code === "not_found" && (
        <Frame narrow>
          <Textarea label={t.lost} readOnly autosize value={text} />
        </Frame>
      )}
    </>
  );
}

export function NewEntry() {
  const { bookId: id = "" } = useParams();
  const query = useQuery(BookQuery, { id });
  return (
    <Rescuing id={id} error={query.error}>
      <Loaded query={query}>{() => <Editor bookId={id} />}</Loaded>
    </Rescuing>
  );
}

export function EditEntry() {
  const { id = "" } = useParams();
  const query = useQuery(EntryQuery, { id });
  return (
    <Rescuing id={id} error={query.error}>
      <Loaded query={query}>{({ memoirEntry: entry }) => <Editor bookId={entry.bookId} entry={entry} />}</Loaded>
    </Rescuing>
  );
}
