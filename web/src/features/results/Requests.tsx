import { Button, SegmentedControl, TextInput } from "@mantine/core";
import { CircleCheck, Wrench } from "lucide-react";
import { useState } from "react";
import { Link } from "react-router";
import { useMutation, usePages } from "@/api/hooks";
import { Paged } from "@/ui/DataTable";
import { Form } from "@/ui/Form";
import { Page } from "@/ui/Page";
import { Empty } from "@/ui/states";
import { CloseRequestMutation, type RequestFragment, RequestsQuery } from "./api.gen";
import { RequestCard } from "./RequestCard";
import { useWords } from "./words";

function Reply({ request }: { request: RequestFragment }) {
  const t = useWords();
  const [answer, setAnswer] = useState("");
  const close = useMutation(CloseRequestMutation, { inline: true, success: t.closedNow });
  return (
    <Form
      action={close}
      submit={t.close}
      onSubmit={() => close.mutate({ id: request.id, answer })}
      extra={
        <Button
          component={Link}
          to="/admin/tools/new"
          state={{ goal: request.text }}
          variant="default"
          leftSection={<Wrench size={16} />}
        >
          {t.build}
        </Button>
      }
    >
      <TextInput
        aria-label={t.reply}
        placeholder={t.replyHint}
        maxLength={2000}
        value={answer}
        onChange={(event) => setAnswer(event.currentTarget.value)}
      />
    </Form>
  );
}

export default function Requests() {
  const t = useWords();
  const [closed, setClosed] = useState(false);
  const requests = usePages(RequestsQuery, { closed }, (data) => data.toolRequests);
  return (
    <Page narrow title={t.requests} description={t.requestsLead}>
      <SegmentedControl
        aria-label={t.state}
        mr="auto"
        data={(["open", "closed"] as const).map((value) => ({ value, label: t[value] }))}
        value={closed ? "closed" : "open"}
        onChange={(value) => setClosed(value === "closed")}
      />
      <Paged pages={requests}>
        {(rows) =>
          rows.length ? (
            rows.map((request) => (
              <RequestCard key={request.id} request={request}>
                {!request.closedAt && <Reply request={request} />}
              </RequestCard>
            ))
          ) : (
            <Empty icon={CircleCheck} title={closed ? t.noneClosed : t.noneOpen} />
          )
        }
      </Paged>
    </Page>
  );
}
