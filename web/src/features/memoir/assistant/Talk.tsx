import { Button, Drawer, NativeSelect } from "@mantine/core";
import { BookOpen, History as HistoryIcon, MessageCircleHeart, ShieldOff, SquarePen } from "lucide-react";
import { useState } from "react";
import { useQuery } from "@/api/hooks";
import { ConversationQuery } from "@/features/chat/api.gen";
import { Chat } from "@/features/chat/Chat";
import type { DraftProps } from "@/features/chat/Composer";
import { useCommon } from "@/i18n/common";
import { IconButton } from "@/ui/buttons";
import { AssistantQuery, BooksQuery, type ProfileFragment, ProvidersQuery } from "../api.gen";
import memoir from "../memoir.module.css";
import { Note } from "../Note";
import { ConsentButton } from "../profile/Providers";
import classes from "./assistant.module.css";
import { History } from "./History";
import { useWords } from "./words";

const ALL = "all";

/** The commands that begin with what is typed, while that starts with a slash. */
function Shortcuts({ text, write }: DraftProps) {
  const t = useWords();
  const all = useQuery(AssistantQuery, {}).data?.memoirAssistant.shortcuts ?? [];
  const offered = all.filter((command) => text && `${command} `.startsWith(text.toLowerCase()));
  if (!offered.length) return null;
  return (
    <fieldset className={classes.shortcuts} aria-label={t.shortcuts}>
      {offered.map((command) => (
        <button key={command} type="button" onClick={() => write(`${command} `)}>
          <b>{command}</b> {t.hints[all.indexOf(command)]}
        </button>
      ))}
    </fieldset>
  );
}

function Consent({ onDismiss }: { onDismiss: () => void }) {
  const t = useWords();
  const provider = useQuery(ProvidersQuery, {}).data?.memoirProviders.find(({ purposes }) => purposes.includes("chat"));
  if (!provider || provider.agreedAt) return null;
  return (
    <Note icon={ShieldOff} text={t.consent(provider.name, provider.address)}>
      <Button size="xs" variant="default" onClick={onDismiss}>
        {t.later}
      </Button>
      <ConsentButton provider={provider} />
    </Note>
  );
}

type Props = {
  profile: ProfileFragment;
  /** The book on screen, which a new conversation starts in. */
  bookId: string | undefined;
  conversationId: string | null;
  onConversation: (id: string | null) => void;
};

export function Talk({ profile, bookId, conversationId, onConversation }: Props) {
  const t = { ...useWords(), ...useCommon() };
  const [browsing, setBrowsing] = useState(false);
  const [dismissed, setDismissed] = useState(false);
  const books = useQuery(BooksQuery, {}).data?.memoirBooks;
  const limit = useQuery(AssistantQuery, {}).data?.memoirAssistant.turnsPerConversation ?? Infinity;
  const conversation = useQuery(ConversationQuery, { id: conversationId ?? "" }, { enabled: !!conversationId }).data
    ?.conversation;
  const turns = conversation?.turns.length ?? 0;

  // A choice holds until it is sent. From then on the conversation's own scope does, which the assistant may switch.
  const moment = `${conversationId} ${turns}`;
  const [choice, choose] = useState<{ moment: string; scope: string }>();
  const standing = conversationId ? conversation?.scope : bookId && `book:${bookId}`;
  const wanted = (choice?.moment === moment ? choice.scope : standing) || ALL;
  const scopes = [
    { value: ALL, label: t.all },
    ...(books ?? []).map(({ id, title }) => ({ value: `book:${id}`, label: title })),
  ];
  // The book may have been left or deleted since.
  const scope = !books || scopes.some(({ value }) => value === wanted) ? wanted : ALL;

  function open(id: string | null) {
    setBrowsing(false);
    onConversation(id);
  }
  const welcome = (
    <div className={classes.welcome}>
      <MessageCircleHeart size={36} />
      <p className={memoir.title}>{t.greeting(profile.name.split(" ")[0] ?? "")}</p>
      <p className={memoir.quiet}>{t.invitation(profile.assistantName)}</p>
    </div>
  );
  const notes = (draft: DraftProps) => (
    <>
      {!dismissed && <Consent onDismiss={() => setDismissed(true)} />}
      {turns >= limit && (
        <Note icon={SquarePen} text={t.long}>
          <Button size="xs" variant="default" onClick={() => open(null)}>
            {t.fresh}
          </Button>
        </Note>
      )}
      <Shortcuts {...draft} />
    </>
  );
  return (
    <div className={classes.talk}>
      <header>
        <Drawer.Title>{profile.assistantName}</Drawer.Title>
        <NativeSelect
          aria-label={t.scope}
          leftSection={<BookOpen size={15} />}
          data={scopes}
          value={scope}
          onChange={(event) => choose({ moment, scope: event.currentTarget.value })}
        />
        <IconButton icon={SquarePen} size="lg" label={t.fresh} onClick={() => open(null)} />
        <IconButton
          icon={HistoryIcon}
          size="lg"
          label={t.history}
          aria-pressed={browsing}
          onClick={() => setBrowsing(!browsing)}
        />
        <Drawer.CloseButton aria-label={t.close} size="lg" m={0} />
      </header>
      <div>
        {browsing ? (
          <History onOpen={open} />
        ) : (
          <Chat
            key={conversationId}
            assistant="memoir"
            scope={conversationId && !conversation ? undefined : scope}
            conversationId={conversationId}
            onStarted={onConversation}
            welcome={welcome}
            aboveComposer={notes}
          />
        )}
      </div>
    </div>
  );
}
