import { Badge, Card, Group, Paper, SegmentedControl, Stack, Text, TextInput } from "@mantine/core";
import { CircleCheck, Star } from "lucide-react";
import { useState } from "react";
import { useMutation, usePages } from "@/api/hooks";
import { messages } from "@/i18n";
import { useFormat } from "@/i18n/format";
import { Paged } from "@/ui/DataTable";
import { Form } from "@/ui/Form";
import { Markdown } from "@/ui/Markdown";
import { Page } from "@/ui/Page";
import { Empty } from "@/ui/states";
import { ResolveMutation, ReviewsQuery } from "./api.gen";

const useWords = messages({
  en: {
    title: "Reviews",
    lead: "Answers rated with one or two stars. You see the exchange only if its author shared it.",
    state: "State",
    open: "To review",
    resolved: "Resolved",
    noneOpen: "Nothing to review",
    noneResolved: "Nothing has been resolved yet",
    stars: (count: number) => `${count} of 5`,
    anonymous: "Anonymous",
    unshared: "The author did not share the exchange.",
    restricted: "The answer drew on something that you may not read.",
    note: "Note",
    noteHint: "What was done about it",
    resolve: "Resolve",
    reopen: "Reopen",
  },
  es: {
    title: "Revisiones",
    lead: "Respuestas valoradas con una o dos estrellas. Solo ves la conversación si su autor la compartió.",
    state: "Estado",
    open: "Por revisar",
    resolved: "Resueltas",
    noneOpen: "No hay nada que revisar",
    noneResolved: "Todavía no se ha resuelto ninguna",
    stars: (count: number) => `${count} de 5`,
    anonymous: "Anónimo",
    unshared: "El autor no compartió la pregunta ni la respuesta.",
    restricted: "La respuesta se basó en algo que no puedes leer.",
    note: "Nota",
    noteHint: "Qué se hizo al respecto",
    resolve: "Resolver",
    reopen: "Reabrir",
  },
});

const asTyped = { whiteSpace: "pre-wrap", overflowWrap: "anywhere" } as const;

function Review({ review }: { review: ReviewsQuery["reviews"]["nodes"][number] }) {
  const t = useWords();
  const format = useFormat();
  const [note, setNote] = useState(review.note);
  const resolve = useMutation(ResolveMutation, { inline: true });
  const resolved = !review.resolvedAt;
  return (
    <Card component="article">
      <Stack gap="sm">
        <Group gap="xs">
          <Badge color={review.stars === 1 ? "red" : "orange"} leftSection={<Star size={11} fill="currentColor" />}>
            {t.stars(review.stars)}
          </Badge>
          <Text size="sm" c="dimmed">
            {[review.author ?? t.anonymous, format.ago(review.createdAt), review.model].filter(Boolean).join(" · ")}
          </Text>
        </Group>
        <Text fw={500} style={asTyped}>
          {review.reason}
        </Text>
        <Paper p="md" bg="var(--subtle)">
          {review.question && (
            <Text size="sm" fw={600} mb="xs" style={asTyped}>
              {review.question}
            </Text>
          )}
          {review.reply === null ? (
            <Text size="sm" c="dimmed">
              {review.shared ? t.restricted : t.unshared}
            </Text>
          ) : (
            <Markdown>{review.reply}</Markdown>
          )}
        </Paper>
        <Form
          inline
          action={resolve}
          submit={resolved ? t.resolve : t.reopen}
          onSubmit={() => resolve.mutate({ turnId: review.turnId, note, resolved })}
        >
          <TextInput
            flex={1}
            aria-label={t.note}
            placeholder={t.noteHint}
            maxLength={2000}
            value={note}
            onChange={(event) => setNote(event.currentTarget.value)}
          />
        </Form>
      </Stack>
    </Card>
  );
}

export default function Reviews() {
  const t = useWords();
  const [resolved, setResolved] = useState(false);
  const reviews = usePages(ReviewsQuery, { resolved }, (data) => data.reviews);
  const states = (["open", "resolved"] as const).map((value) => ({ value, label: t[value] }));
  return (
    <Page title={t.title} description={t.lead}>
      <SegmentedControl
        aria-label={t.state}
        mr="auto"
        data={states}
        value={resolved ? "resolved" : "open"}
        onChange={(value) => setResolved(value === "resolved")}
      />
      <Paged pages={reviews}>
        {(rows) =>
          rows.length ? (
            rows.map((review) => <Review key={review.turnId} review={review} />)
          ) : (
            <Empty icon={CircleCheck} title={resolved ? t.noneResolved : t.noneOpen} />
          )
        }
      </Paged>
    </Page>
  );
}
