import { Textarea } from "@mantine/core";
import { useState } from "react";
import { request } from "@/api/graphql";
import { useAction, useMutation, useQuery } from "@/api/hooks";
import { Dialog } from "@/ui/Dialog";
import { Form } from "@/ui/Form";
import { ErrorNote } from "@/ui/states";
import { CodeInput } from "../tools/CodeInput";
import { DraftMutation, ReadFileQuery, WriteFileQuery } from "./api.gen";
import { type Definition, finished } from "./definition";
import { useWords } from "./words";

type Props = { definition: Definition; replace: (definition: Definition) => void; onClose: () => void };

export function DescribeDialog({ definition: { name, recipients, time_zone, limits }, replace, onClose }: Props) {
  const t = useWords();
  const [description, setDescription] = useState("");
  const draft = useMutation(DraftMutation, {
    inline: true,
    refreshes: [],
    success: t.drafted,
    onSuccess: ({ draftAgent }) => replace({ ...(draftAgent as Definition), name, recipients, time_zone, limits }),
  });
  return (
    <Dialog title={t.describe} size="lg" onClose={onClose}>
      <Form action={draft} submit={t.draft} onCancel={onClose} onSubmit={() => draft.mutate({ description })}>
        <Textarea
          label={t.whatToDo}
          description={t.describeHint}
          placeholder={t.example}
          data-autofocus
          required
          rows={5}
          value={description}
          onChange={(event) => setDescription(event.target.value)}
        />
      </Form>
    </Dialog>
  );
}

export function YamlDialog({ definition, replace, onClose }: Props) {
  const t = useWords();
  const [typed, setTyped] = useState<string>();
  const yaml = useQuery(WriteFileQuery, { definition: finished(definition) });
  const text = typed ?? yaml.data?.writeAgentFile ?? "";
  const apply = useAction(
    async () => {
      const [read, other] = (await request(ReadFileQuery, { text })).readAgentFile as Definition[];
      if (!read || other) throw new Error(t.onlyOne);
      return read;
    },
    { inline: true, refreshes: [], onSuccess: replace },
  );
  return (
    <Dialog title={t.asYaml} size="lg" onClose={onClose}>
      <Form action={apply} submit={t.apply} onCancel={onClose} onSubmit={() => apply.mutate()}>
        {typed === undefined && (definition.steps || definition.instruction) && <ErrorNote error={yaml.error} />}
        <CodeInput aria-label="YAML" rows={18} value={text} onChange={setTyped} />
      </Form>
    </Dialog>
  );
}
