import { TextInput } from "@mantine/core";
import { useState } from "react";
import { useMutation } from "@/api/hooks";
import { Dialog } from "@/ui/Dialog";
import { Form } from "@/ui/Form";
import { RenameMutation } from "./api.gen";
import { changing } from "./changes";
import { useWords } from "./words";

export default function Rename({ id, title: current, onClose }: { id: string; title: string; onClose: () => void }) {
  const t = useWords();
  const [title, setTitle] = useState(current);
  const rename = useMutation(RenameMutation, { ...changing, inline: true });
  return (
    <Dialog title={t.rename} onClose={onClose}>
      <Form action={rename} onSubmit={() => rename.mutate({ id, title }, { onSuccess: onClose })} onCancel={onClose}>
        <TextInput
          label={t.title}
          required
          data-autofocus
          value={title}
          onChange={(event) => setTitle(event.currentTarget.value)}
        />
      </Form>
    </Dialog>
  );
}
