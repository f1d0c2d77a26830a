import { useState } from "react";
import { request } from "@/api/graphql";
import { useAction, useQuery } from "@/api/hooks";
import { Dialog } from "@/ui/Dialog";
import { Form } from "@/ui/Form";
import { Loaded } from "@/ui/states";
import { AsYamlQuery, FromYamlQuery } from "../api.gen";
import { CodeInput } from "../CodeInput";
import type { Definition } from "../definition";
import type { Draft } from "./draft";
import { useWords } from "./words";

/** `name` is that of a saved tool, which stays. */
export function YamlDialog({ draft, name, onClose }: { draft: Draft; name?: string; onClose: () => void }) {
  const t = useWords();
  const [typed, setTyped] = useState<string>();
  const yaml = useQuery(AsYamlQuery, { definition: draft.definition });
  const apply = useAction(
    async (text: string) => {
      const [definition, other] = (await request(FromYamlQuery, { text })).definitionsFromYaml as Definition[];
      if (!definition || other) throw new Error(t.onlyOne);
      if (name && definition.name !== name) throw new Error(t.sameName(name));
      draft.replace(definition);
    },
    { inline: true, refreshes: [], onSuccess: onClose },
  );
  return (
    <Dialog title={t.editText} size="lg" onClose={onClose}>
      <Loaded query={yaml}>
        {({ definitionAsYaml }) => {
          const text = typed ?? (Object.keys(draft.definition).length ? definitionAsYaml : "");
          return (
            <Form action={apply} submit={t.apply} onSubmit={() => apply.mutate(text)} onCancel={onClose}>
              <CodeInput aria-label="YAML" rows={20} value={text} onChange={setTyped} />
            </Form>
          );
        }}
      </Loaded>
    </Dialog>
  );
}
