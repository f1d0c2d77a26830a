import { Autocomplete, Button, Group, Select, Text, Textarea, TextInput } from "@mantine/core";
import { ArrowDown, ArrowUp, Plus, Trash2 } from "lucide-react";
import { useCommon } from "@/i18n/common";
import { IconButton } from "@/ui/buttons";
import { Tiles } from "@/ui/Page";
import { ArgumentFields } from "../tools/ArgumentFields";
import classes from "./agents.module.css";
import type { ToolFragment } from "./api.gen";
import { kindOf, type Step, type StepKind } from "./definition";
import { useWords } from "./words";

const BLANK: Record<StepKind, Step> = { call: { call: "" }, condition: { only_if: [""] }, notice: { notify: "" } };
const LISTS = ["rows", "results"];

/** `fields` are those of the latest call before it. */
type Props = { step: Step; tools: ToolFragment[]; fields: string[]; change: (changes: Step) => void };

function Conditions({ step, fields, change }: Props) {
  const t = useWords();
  const alone = kindOf(step) === "condition";
  const conditions = step.only_if?.length ? step.only_if : [""];
  return conditions.map((condition, index) => (
    <Autocomplete
      key={index}
      label={alone ? t.condition : t.skipUnless}
      required={alone && !index}
      placeholder={alone ? t.conditionHint : t.optional}
      data={fields.map((field) => `${field} ${LISTS.includes(field) ? "is not empty" : "> 0"}`)}
      value={condition}
      onChange={(typed) => change({ only_if: conditions.map((one, at) => (at === index ? typed : one)) })}
    />
  ));
}

function Call(props: Props) {
  const t = useWords();
  const { step, tools, change } = props;
  const tool = tools.find(({ name }) => name === step.call);
  return (
    <>
      <Select
        label={t.tool}
        required
        searchable
        description={tool?.description.split("\n")[0]}
        inputWrapperOrder={["label", "input", "description"]}
        data={[...new Set([...tools.map(({ name }) => name), step.call ?? ""])].filter(Boolean)}
        value={step.call || null}
        onChange={(call) => call && change({ call, arguments: {} })}
      />
      {tool && (
        <ArgumentFields
          schema={tool.inputSchema}
          definition={{}}
          values={step.arguments ?? {}}
          onChange={(values) => change({ arguments: values })}
        />
      )}
      {step.only_if && <Conditions {...props} />}
    </>
  );
}

function Notice(props: Props) {
  const t = useWords();
  const { step, fields, change } = props;
  const message = step.message ?? "";
  return (
    <>
      <TextInput
        label={t.subject}
        required
        value={step.notify}
        onChange={(event) => change({ notify: event.target.value })}
      />
      <Textarea
        label={t.message}
        rows={4}
        resize="vertical"
        value={message}
        onChange={(event) => change({ message: event.target.value })}
      />
      <Group gap={6}>
        <Text size="xs" c="dimmed">
          {t.insert}
        </Text>
        {[...fields, "today"].map((field) => (
          <Button
            key={field}
            size="compact-xs"
            variant="default"
            ff="monospace"
            fw={400}
            onClick={() => change({ message: `${message}{${field}}` })}
          >
            {`{${field}}`}
          </Button>
        ))}
      </Group>
      <Tiles min={220}>
        <Conditions {...props} />
        <TextInput
          label={t.oncePer}
          placeholder={t.onceHint}
          value={step.once_per ?? ""}
          onChange={(event) => change({ once_per: event.target.value })}
        />
      </Tiles>
    </>
  );
}

const FIELDS = { call: Call, condition: Conditions, notice: Notice };

export function Steps({
  steps,
  tools,
  onChange,
}: {
  steps: Step[];
  tools: ToolFragment[];
  onChange: (steps: Step[]) => void;
}) {
  const [t, common] = [useWords(), useCommon()];
  const swap = (at: number) =>
    onChange([...steps.slice(0, at), ...steps.slice(at, at + 2).reverse(), ...steps.slice(at + 2)]);
  return (
    <>
      <ol className={classes.steps} hidden={!steps.length}>
        {steps.map((step, index) => {
          const Fields = FIELDS[kindOf(step)];
          const called = steps
            .slice(0, index)
            .filter(({ call }) => call)
            .pop()?.call;
          return (
            <li key={index}>
              <fieldset aria-label={t.step(index + 1)}>
                <Group gap={4} wrap="nowrap">
                  <span className={classes.mark}>{index + 1}</span>
                  <Text size="sm" fw={600} ml={6} mr="auto">
                    {t.kinds[kindOf(step)]}
                  </Text>
                  {index > 0 && <IconButton icon={ArrowUp} label={t.up} onClick={() => swap(index - 1)} />}
                  {index < steps.length - 1 && (
                    <IconButton icon={ArrowDown} label={t.down} onClick={() => swap(index)} />
                  )}
                  <IconButton
                    icon={Trash2}
                    label={common.remove}
                    onClick={() => onChange(steps.filter((_, at) => at !== index))}
                  />
                </Group>
                <Fields
                  step={step}
                  tools={tools}
                  fields={tools.find(({ name }) => name === called)?.fields ?? []}
                  change={(changes) => onChange(steps.map((one, at) => (at === index ? { ...one, ...changes } : one)))}
                />
              </fieldset>
            </li>
          );
        })}
      </ol>
      <Group gap="xs">
        {(["call", "condition", "notice"] as const).map((kind) => (
          <Button
            key={kind}
            size="xs"
            variant="default"
            leftSection={<Plus size={14} />}
            onClick={() => onChange([...steps, BLANK[kind]])}
          >
            {t.kinds[kind]}
          </Button>
        ))}
      </Group>
    </>
  );
}
