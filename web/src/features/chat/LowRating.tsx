import { Checkbox, Textarea } from "@mantine/core";
import { useState } from "react";
import { useMutation } from "@/api/hooks";
import { Dialog } from "@/ui/Dialog";
import { Form } from "@/ui/Form";
import { RateMutation, type TurnFragment } from "./api.gen";
import { changing } from "./changes";
import { useWords } from "./words";

export default function LowRating({
  turn,
  stars,
  onClose,
}: {
  turn: TurnFragment;
  stars: number;
  onClose: () => void;
}) {
  const t = useWords();
  const [reason, setReason] = useState(turn.rating?.reason ?? "");
  const [share, setShare] = useState(turn.rating?.isShared ?? false);
  const rate = useMutation(RateMutation, { ...changing, inline: true, success: t.thanks });
  const submit = () => rate.mutate({ id: turn.id, stars, reason, share }, { onSuccess: onClose });
  return (
    <Dialog title={t.whatFailed} onClose={onClose}>
      <Form action={rate} submit={t.send} onSubmit={submit} onCancel={onClose}>
        <Textarea
          label={t.reason}
          rows={4}
          maxLength={2000}
          required
          data-autofocus
          value={reason}
          onChange={(event) => setReason(event.currentTarget.value)}
        />
        <Checkbox
          label={t.share}
          description={t.shareHint}
          checked={share}
          onChange={(event) => setShare(event.currentTarget.checked)}
        />
      </Form>
    </Dialog>
  );
}
