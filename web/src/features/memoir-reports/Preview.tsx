import { Text } from "@mantine/core";
import { ShieldCheck, ShieldOff } from "lucide-react";
import type { ReactNode } from "react";
import { useNavigate } from "react-router";
import { useMutation, useQuery } from "@/api/hooks";
import { useFormat } from "@/i18n/format";
import { Dialog } from "@/ui/Dialog";
import { Form } from "@/ui/Form";
import { Loaded } from "@/ui/states";
import { Note } from "../memoir/Note";
import { ConsentButton } from "../memoir/profile/Providers";
import { AnalysesQuery, PreviewQuery, StartMutation } from "./api.gen";
import { reportsPath } from "./paths";
import classes from "./reports.module.css";
import { useWords } from "./words";

export type Subject = { bookId: string; periodId?: string; entryId?: string };
type Preview = PreviewQuery["memoirAnalysisPreview"];

function Fact({ title, hint, children }: { title: string; hint?: string; children: ReactNode }) {
  return (
    <section className={classes.fact}>
      <h3>{title}</h3>
      {children}
      {hint && <small>{hint}</small>}
    </section>
  );
}

function Shares({ shares }: Pick<Preview, "shares">) {
  const t = useWords();
  const { number } = useFormat();
  return [...shares.entries()].map(([at, { name, isMine, entries, words }]) => (
    <p key={at}>
      <b>{isMine ? t.you(name) : name}</b>
      <span>
        {t.entries(number(entries))} · {t.words(number(words))}
      </span>
    </p>
  ));
}

function Facts({ preview: { shares, provider, model, calls, tokens, cost } }: { preview: Preview }) {
  const t = useWords();
  const format = useFormat();
  const leftOut = shares.filter(({ sent }) => !sent);
  const price = cost === null ? t.unpriced : t.about(format.money(Number(cost)));
  return (
    <>
      {calls > 0 && provider ? (
        <>
          <Fact title={t.what} hint={t.whatHint}>
            <Shares shares={shares.filter(({ sent }) => sent)} />
          </Fact>
          <Fact
            title={t.where}
            hint={[t.calls(format.number(calls)), t.about(t.tokens(format.compact(tokens))), price].join(" · ")}
          >
            <p>
              <b>
                {provider.name} · {model}
              </b>
              <span>{provider.address}</span>
            </p>
          </Fact>
        </>
      ) : (
        <Note icon={ShieldCheck} text={provider ? t.nothingSent : `${t.noModel} ${t.nothingSent}`} />
      )}
      {provider && leftOut.length > 0 && (
        <Fact title={t.leftOut} hint={leftOut.some(({ isMine }) => !isMine) ? t.leftOutHint : undefined}>
          <Shares shares={leftOut} />
        </Fact>
      )}
      {provider && leftOut.some(({ isMine }) => isMine) && (
        <Note
          icon={ShieldOff}
          text={
            <>
              <b>{provider.name}</b> · {provider.address}
              <br />
              {t.youHaveNot}
            </>
          }
        >
          <ConsentButton provider={provider} />
        </Note>
      )}
      <Text size="sm" c="dimmed">
        {t.readers}
      </Text>
    </>
  );
}

export function PreviewDialog({ subject, onClose }: { subject: Subject; onClose: () => void }) {
  const t = useWords();
  const navigate = useNavigate();
  const query = useQuery(PreviewQuery, subject);
  const start = useMutation(StartMutation, {
    inline: true,
    refreshes: [AnalysesQuery],
    onSuccess: ({ startMemoirAnalysis: { id } }) => {
      onClose();
      navigate(reportsPath(subject.bookId, id));
    },
  });
  return (
    <Dialog
      size="lg"
      title={t.heading[subject.entryId ? "ENTRY" : subject.periodId ? "PERIOD" : "BOOK"]}
      onClose={onClose}
    >
      <Loaded query={query}>
        {({ memoirAnalysisPreview: preview }) => (
          <Form
            action={start}
            submit={preview.calls ? t.send : t.count}
            onCancel={onClose}
            onSubmit={(event) => {
              event.preventDefault();
              // A refusal may mean that the preview has changed, and the new one must be seen.
              start.mutate({ ...subject, stamp: preview.stamp }, { onError: () => query.refetch() });
            }}
          >
            <Facts preview={preview} />
          </Form>
        )}
      </Loaded>
    </Dialog>
  );
}
