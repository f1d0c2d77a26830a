import { Button, Group, SegmentedControl, Stack } from "@mantine/core";
import { CheckCheck } from "lucide-react";
import { useEffect, useState } from "react";
import { refresh, useMutation, usePages } from "@/api/hooks";
import { Paged } from "@/ui/DataTable";
import { Page } from "@/ui/Page";
import { Empty } from "@/ui/states";
import { MarkNoticesMutation, NoticesQuery } from "./api.gen";
import { useUnreadCount } from "./count";
import { NoticeCard } from "./NoticeCard";
import { PushSwitch } from "./PushSwitch";
import { useWords } from "./words";

export default function Inbox() {
  const t = useWords();
  const [shown, setShown] = useState("all");
  const unread = shown === "unread";
  const pages = usePages(NoticesQuery, { unread }, (data) => data.notices);
  const count = useUnreadCount();
  useEffect(() => {
    if (count !== undefined) refresh(NoticesQuery);
  }, [count]);
  const markAll = useMutation(MarkNoticesMutation);
  return (
    <Page title={t.title} description={t.lead} narrow>
      <PushSwitch />
      <Group justify="space-between" gap="xs">
        <SegmentedControl
          aria-label={t.show}
          value={shown}
          onChange={setShown}
          data={[
            { value: "all", label: t.all },
            { value: "unread", label: count ? `${t.unread} (${count})` : t.unread },
          ]}
        />
        {(Boolean(count) || pages.data?.some(({ readAt }) => !readAt)) && (
          <Button
            variant="subtle"
            leftSection={<CheckCheck size={16} />}
            loading={markAll.isPending}
            onClick={() => markAll.mutate({ ids: null, read: true })}
          >
            {t.markAll}
          </Button>
        )}
      </Group>
      <Paged pages={pages}>
        {(notices) =>
          notices.length ? (
            <Stack gap="sm">
              {notices.map((notice) => (
                <NoticeCard key={notice.id} notice={notice} />
              ))}
            </Stack>
          ) : (
            <Empty title={unread ? t.noneUnread : t.none} hint={!unread && t.noneHint} />
          )
        }
      </Paged>
    </Page>
  );
}
