import { Textarea } from "@mantine/core";
import { useState } from "react";
import { useMutation } from "@/api/hooks";
import { Dialog } from "@/ui/Dialog";
import { Form } from "@/ui/Form";
import { OwnRequestsQuery, RequestToolMutation } from "./api.gen";
import { useWords } from "./words";

export function RequestDialog({ question = "", onClose }: { question?: string; onClose: () => void }) {
  const t = useWords();
  const [text, setText] = useState(question);
  const send = useMutation(RequestToolMutation, {
    inline: true,
    success: t.sent,
    onSuccess: onClose,
    refreshes: [OwnRequestsQuery],
  });
  return (
    <Dialog title={t.ask} onClose={onClose}>
      <Form action={send} submit={t.send} onSubmit={() => send.mutate({ text })} onCancel={onClose}>
        <Textarea
          data-autofocus
          label={t.need}
          description={t.privacy}
          rows={4}
          value={text}
          onChange={(event) => setText(event.currentTarget.value)}
        />
      </Form>
    </Dialog>
  );
}
