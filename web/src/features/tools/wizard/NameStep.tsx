import { Button, TagsInput, Textarea } from "@mantine/core";
import { Plus } from "lucide-react";
import { ArgumentFields } from "../ArgumentFields";
import { type Definition, headingOf, nameFor } from "../definition";
import { Part, Rows, TextField } from "./parts";
import type { StepProps } from "./steps";
import { useWords } from "./words";

function Meaning({ definition: { meaning = {} }, draft, errorAt }: StepProps) {
  const t = useWords();
  const change = (parts: Definition["meaning"]) => draft.change({ meaning: { ...meaning, ...parts } });
  const caveats = meaning.caveats ?? [];
  return (
    <Part title={t.meaning} lead={t.meaningLead}>
      {(["definition", "grain"] as const).map((part) => (
        <Textarea
          key={part}
          autosize
          {...t[part]}
          value={meaning[part] ?? ""}
          error={errorAt(`meaning.${part}`)}
          onChange={(event) => change({ [part]: event.currentTarget.value || undefined })}
        />
      ))}
      <TagsInput
        {...t.synonyms}
        value={meaning.synonyms ?? []}
        error={errorAt("meaning.synonyms")}
        onChange={(synonyms) => change({ synonyms })}
      />
      {[...[...caveats, ""].entries()].map(([index, caveat]) => (
        <Textarea
          key={index}
          autosize
          {...(index ? { "aria-label": t.anotherCaveat, placeholder: t.anotherCaveat } : t.caveats)}
          value={caveat}
          error={errorAt(index < caveats.length ? `meaning.caveats.${index}` : "meaning.caveats", true)}
          onChange={({ currentTarget: { value } }) =>
            change({ caveats: caveats.toSpliced(index, 1, value).filter(Boolean) })
          }
        />
      ))}
    </Part>
  );
}

function QuickActions({ definition, settled, schema, draft, errorAt }: StepProps) {
  const t = useWords();
  const { quick_actions: actions = [] } = definition;
  return (
    <Part title={t.quickActions} lead={t.quickActionsLead}>
      <Rows
        path="quick_actions"
        items={actions}
        onChange={(quick_actions) => draft.change({ quick_actions })}
        errorAt={errorAt}
        nameOf={(_, index) => t.quickAction(index + 1)}
      >
        {(action, change) => (
          <>
            <TextField label={t.buttonText} value={action.label} onChange={(label = "") => change({ label })} />
            {!!schema && (
              <ArgumentFields
                schema={schema}
                definition={settled}
                values={action.arguments ?? {}}
                onChange={(values) => change({ arguments: values })}
              />
            )}
          </>
        )}
      </Rows>
      <Button
        variant="subtle"
        mr="auto"
        leftSection={<Plus size={16} />}
        onClick={() => draft.change({ quick_actions: [...actions, { label: headingOf(definition) }] })}
      >
        {t.addQuickAction}
      </Button>
    </Part>
  );
}

export function NameStep(props: StepProps) {
  const t = useWords();
  const { definition, draft, errorAt, saved } = props;
  const { name, title, description } = definition;
  const follows = !saved && (!name || name === nameFor(title));

  function rename(parts: Definition) {
    draft.change(parts);
    // A refusal of the last name says nothing of this one.
    if (draft.save.error) draft.save.reset();
  }

  return (
    <>
      <TextField
        {...t.title}
        value={title}
        error={errorAt("title")}
        onChange={(title) => rename({ title, ...(follows && { name: nameFor(title) }) })}
      />
      <TextField
        required
        {...t.name}
        spellCheck={false}
        readOnly={!!saved}
        variant={saved && "filled"}
        value={name}
        error={errorAt("name")}
        onChange={(name) => rename({ name })}
      />
      <Textarea
        required
        autosize
        minRows={2}
        {...t.description}
        value={description ?? ""}
        error={errorAt("description")}
        onChange={(event) => draft.change({ description: event.currentTarget.value })}
      />
      <Meaning {...props} />
      <QuickActions {...props} />
    </>
  );
}
