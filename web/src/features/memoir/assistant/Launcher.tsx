import { Button, Drawer } from "@mantine/core";
import { useMediaQuery } from "@mantine/hooks";
import { MessageCircleHeart } from "lucide-react";
import { useState } from "react";
import { useLocation, useMatch } from "react-router";
import { useQuery } from "@/api/hooks";
import { useCan } from "@/api/me";
import { EntryQuery, type ProfileFragment } from "../api.gen";
import classes from "../memoir.module.css";
import { bookPath, entryPath } from "../paths";
import { Talk } from "./Talk";
import { useWords } from "./words";

function useOpenBook() {
  const bookId = useMatch({ path: bookPath(":bookId"), end: false })?.params.bookId;
  const id = useMatch({ path: entryPath(":id"), end: false })?.params.id ?? "";
  const entry = useQuery(EntryQuery, { id }, { enabled: !!id }).data?.memoirEntry;
  return bookId ?? entry?.bookId;
}

/** The floating button and its drawer. The conversation goes on from one memoir screen to the next. */
export function Launcher({ profile }: { profile: ProfileFragment }) {
  const t = useWords();
  const wide = useMediaQuery("(min-width: 56em)", undefined, { getInitialValueInEffect: false });
  const bookId = useOpenBook();
  const [conversationId, setConversationId] = useState<string | null>(null);
  // Following a link in it, such as a citation's, closes it. Going back does not open it again.
  const location = useLocation();
  const [openedAt, setOpenedAt] = useState<typeof location>();
  if (!useCan()("chat.use")) return null;
  return (
    <>
      <Button
        className={classes.launcher}
        size="md"
        radius="xl"
        aria-label={t.ask(profile.assistantName)}
        leftSection={<MessageCircleHeart size={19} />}
        onClick={() => setOpenedAt(location)}
      >
        {profile.assistantName}
      </Button>
      <Drawer.Root
        opened={openedAt === location}
        onClose={() => setOpenedAt(undefined)}
        position="right"
        size={wide ? "60%" : "100%"}
      >
        <Drawer.Overlay backgroundOpacity={0.25} />
        <Drawer.Content>
          <Talk profile={profile} bookId={bookId} conversationId={conversationId} onConversation={setConversationId} />
        </Drawer.Content>
      </Drawer.Root>
    </>
  );
}
