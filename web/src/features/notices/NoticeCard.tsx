import { Button, Spoiler, VisuallyHidden } from "@mantine/core";
import { ArrowRight, Check, FileSpreadsheet, Mail } from "lucide-react";
import { Link } from "react-router";
import { useMutation } from "@/api/hooks";
import { useFormat } from "@/i18n/format";
import { IconButton } from "@/ui/buttons";
import { MarkNoticesMutation, type NoticeFragment } from "./api.gen";
import classes from "./notices.module.css";
import { useWords } from "./words";

export function NoticeCard({ notice }: { notice: NoticeFragment }) {
  const t = useWords();
  const format = useFormat();
  const marking = useMutation(MarkNoticesMutation);
  const { id, subject, body, sender, link, workbook, createdAt, readAt } = notice;
  const mark = (read: boolean) => marking.mutate({ ids: [id], read });
  const opened = () => readAt || mark(true);
  return (
    <article className={classes.notice} aria-label={subject} data-unread={!readAt}>
      <header>
        <div>
          <h2>
            {!readAt && <VisuallyHidden>{t.isUnread}</VisuallyHidden>}
            {subject}
          </h2>
          <small>
            {sender ?? "Relevo"} ·{" "}
            <time dateTime={createdAt} title={format.dateTime(createdAt)}>
              {format.ago(createdAt)}
            </time>
          </small>
        </div>
        <IconButton
          label={readAt ? t.markUnread : t.markRead}
          icon={readAt ? Mail : Check}
          onClick={() => mark(!readAt)}
        />
      </header>
      {body && (
        <Spoiler maxHeight={173} showLabel={t.more} hideLabel={t.less} classNames={{ control: classes.more }}>
          <p>{body}</p>
        </Spoiler>
      )}
      {(workbook || link) && (
        <footer>
          {workbook?.url && (
            <Button
              component="a"
              href={workbook.url}
              variant="default"
              size="xs"
              leftSection={<FileSpreadsheet size={15} />}
              onClick={opened}
            >
              {t.excel}
            </Button>
          )}
          {link && (
            <Button
              component={Link}
              to={link.replace(/^\/panel/, "") || "/"}
              variant="default"
              size="xs"
              rightSection={<ArrowRight size={15} />}
              onClick={opened}
            >
              {t.open}
            </Button>
          )}
          {workbook && <small>{workbook.expiresAt ? t.until(format.dateTime(workbook.expiresAt)) : t.excelGone}</small>}
        </footer>
      )}
    </article>
  );
}
