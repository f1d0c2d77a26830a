import { TextInput } from "@mantine/core";
import { useState } from "react";
import { useAction } from "@/api/hooks";
import { Dialog } from "@/ui/Dialog";
import { Form } from "@/ui/Form";
import { useWords } from "../words";

type Props = { heading: string; initial?: string; save: (title: string) => Promise<unknown>; onClose: () => void };

export function TitleDialog({ heading, initial = "", save, onClose }: Props) {
  const [title, setTitle] = useState(initial);
  const saving = useAction(save, { inline: true, onSuccess: onClose });
  return (
    <Dialog title={heading} onClose={onClose}>
      <Form action={saving} onSubmit={() => saving.mutate(title)} onCancel={onClose}>
        <TextInput
          label={useWords().title}
          required
          data-autofocus
          autoComplete="off"
          maxLength={200}
          value={title}
          onChange={(event) => setTitle(event.currentTarget.value)}
        />
      </Form>
    </Dialog>
  );
}
