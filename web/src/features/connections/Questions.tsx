import { Badge, Checkbox, Code, Text } from "@mantine/core";
import { MessageCircleQuestion } from "lucide-react";
import { useState } from "react";
import { usePages } from "@/api/hooks";
import { useFormat } from "@/i18n/format";
import { PagedTable } from "@/ui/DataTable";
import { Page } from "@/ui/Page";
import { Empty } from "@/ui/states";
import { QuestionsQuery } from "./api.gen";
import { useWords } from "./words";

export default function Questions() {
  const t = useWords();
  const format = useFormat();
  const [unanswered, setUnanswered] = useState(false);
  const questions = usePages(QuestionsQuery, { unanswered }, (data) => data.outsideQuestions);
  return (
    <Page title={t.questions} description={t.questionsLead}>
      <Checkbox
        label={t.onlyUnanswered}
        checked={unanswered}
        onChange={(event) => setUnanswered(event.currentTarget.checked)}
      />
      <PagedTable
        label={t.questions}
        pages={questions}
        rowKey={({ id }) => id}
        empty={<Empty icon={MessageCircleQuestion} title={t.noQuestions} hint={t.noQuestionsHint} />}
        columns={[
          {
            header: t.question,
            width: "48%",
            cell: ({ question }) => (
              <Text size="sm" style={{ overflowWrap: "anywhere" }}>
                {question}
              </Text>
            ),
          },
          {
            header: t.answeredBy,
            cell: ({ answeredBy }) =>
              answeredBy ? <Code>{answeredBy}</Code> : <Badge color="yellow">{t.noTool}</Badge>,
          },
          { header: t.client, cell: ({ client }) => client || "—" },
          { header: t.when, cell: ({ createdAt }) => format.dateTime(createdAt) },
        ]}
      />
    </Page>
  );
}
