import { useMemo } from "react";
import { request } from "@/api/graphql";
import { cache, useAction } from "@/api/hooks";
import { useMe } from "@/api/me";
import { personal } from "@/api/session";
import { SaveMutation, type ToolFragment, ToolQuery } from "../api.gen";
import type { Column, Definition } from "../definition";

type Kept = {
  definition: Definition;
  /** The columns of a list that became a summary, in case it turns back. */
  listed?: Column[];
  /** The server's draft, as JSON, when these changes began. */
  since?: string;
};

export type Draft = ReturnType<typeof useDraft>;

/** Every change is kept in the browser at once, until the server has it. */
export function useDraft(tool: ToolFragment | undefined) {
  const { id } = useMe();
  const store = personal(id, tool ? `tool.${tool.name}` : "newTool");
  const text = store.useValue((value) => value);
  const saved = tool?.draft as Definition | undefined;
  const since = saved && JSON.stringify(saved);
  const read = (text: string | null): Kept => (text ? JSON.parse(text) : { definition: saved ?? {}, since });
  const kept = useMemo(() => read(text), [text, saved, since]);

  /** A part given as `undefined` is removed. */
  function change(parts: Partial<Definition>, more?: Pick<Kept, "listed">) {
    const now = read(store.get());
    store.set(JSON.stringify({ ...now, ...more, definition: { ...now.definition, ...parts } }));
  }

  const save = useAction(
    async (onSaved: (name: string) => void) => {
      const sent = store.get();
      const { name } = (await request(SaveMutation, { definition: read(sent).definition, new: !tool })).saveToolDraft;
      const fresh = await request(ToolQuery, { name });
      cache.setQueryData([ToolQuery, { name }], fresh);
      // What was typed meanwhile is still to be saved.
      const later = store.get() === sent ? null : { ...read(store.get()), since: JSON.stringify(fresh.sqlTool.draft) };
      store.set(null);
      personal(id, `tool.${name}`).set(later && JSON.stringify(later));
      onSaved(name);
    },
    { inline: true, refreshes: [] },
  );

  return {
    ...kept,
    change,
    replace: (definition: Definition) => store.set(JSON.stringify({ definition, since: kept.since })),
    discard: () => store.set(null),
    save,
    unsaved: text !== null,
    overtaken: kept.since !== since,
  };
}
