import { Badge, Checkbox, Group, Stack, Text } from "@mantine/core";
import { Sparkles } from "lucide-react";
import { useState } from "react";
import { useLocation } from "react-router";
import { useMutation } from "@/api/hooks";
import { Dialog } from "@/ui/Dialog";
import { Form } from "@/ui/Form";
import { notify } from "@/ui/overlays";
import { ErrorNote } from "@/ui/states";
import { ProposeMutation } from "../api.gen";
import type { Definition, Group as Grouped } from "../definition";
import { useWords as useToolWords } from "../words";
import { TextField } from "./parts";
import type { StepProps } from "./steps";
import classes from "./wizard.module.css";
import { useWords } from "./words";

type ReviewProps = StepProps & { proposal: ProposeMutation["proposeTool"]; onClose: () => void };

function Review({ proposal, definition: now, draft, catalogue, saved, onClose }: ReviewProps) {
  const t = useWords();
  const { ops, functions, periods } = useToolWords();
  const { name, title, description, meaning, columns, group_by, filters, totals } = proposal.definition as Definition;
  const labelOf = ({ label, column, by }: Grouped) =>
    (label ?? catalogue.labelOf(column)) + (by ? ` (${periods[by]})` : "");
  const parts = [
    {
      label: t.steps.name.title,
      lines: [title, description, meaning?.definition, meaning?.grain, meaning?.synonyms?.join(", ")],
      replaces: now.title || now.description,
      change: { title, description, meaning: { ...now.meaning, ...meaning }, ...(!saved && { name }) },
    },
    {
      label: group_by ? t.groups : t.steps.columns.name,
      lines: [(group_by ?? columns)?.map(labelOf).join(", ")],
      replaces: now.columns?.length || now.group_by?.length,
      change: { columns, group_by },
    },
    {
      label: t.steps.filters.name,
      lines: filters?.map((f) => [`${labelOf(f)} ${ops[f.op ?? "equals"]}…`, f.description].filter(Boolean).join(" ")),
      // A fixed filter limits what people see, so a proposal never drops one.
      replaces: now.filters?.some(({ value }) => value === undefined),
      change: { filters: [...(now.filters?.filter(({ value }) => value !== undefined) ?? []), ...(filters ?? [])] },
    },
    {
      label: t.steps.totals.name,
      lines: totals?.map(
        ({ label, column, ...total }) =>
          `${label ? `${label}: ` : ""}${functions[total.function]} (${column ? catalogue.labelOf(column) : t.allRows})`,
      ),
      replaces: now.totals?.length,
      change: { totals },
    },
  ].filter(({ lines }) => lines?.some(Boolean));
  const [chosen, choose] = useState(parts.filter(({ replaces }) => !replaces).map(({ label }) => label));

  function accept() {
    for (const { label, change } of parts) if (chosen.includes(label)) draft.change(change);
    if (chosen.length) notify(t.accepted);
    onClose();
  }

  return (
    <Dialog title={t.review} size="lg" onClose={onClose}>
      <Form action={{ isPending: false, error: null }} submit={t.accept} onSubmit={accept} onCancel={onClose}>
        <Group gap="xs">
          <Badge color={proposal.byModel ? "violet" : "gray"}>{proposal.byModel ? t.byModel : t.byCatalogue}</Badge>
          <Text size="sm" c="dimmed">
            {proposal.byModel ? t.byModelHint : t.byCatalogueHint}
          </Text>
        </Group>
        <ErrorNote error={proposal.notice} />
        <Checkbox.Group aria-label={t.review} value={chosen} onChange={choose}>
          <div className={classes.choices} data-whole>
            {parts.map(({ label, lines, replaces }) => (
              <Checkbox
                key={label}
                value={label}
                className={classes.choice}
                classNames={{ description: classes.lines }}
                label={replaces ? `${label} (${t.replaces})` : label}
                description={lines?.filter(Boolean).join("\n")}
              />
            ))}
          </div>
        </Checkbox.Group>
      </Form>
    </Dialog>
  );
}

export function Guide(props: StepProps) {
  const t = useWords();
  const { source = "", table = "" } = props.definition;
  const [goal, setGoal] = useState<string | undefined>(useLocation().state?.goal);
  const propose = useMutation(ProposeMutation, { inline: true, refreshes: [] });
  return (
    <Stack gap="xs" className={classes.guide}>
      <Group gap={8}>
        <Sparkles size={16} />
        <Text size="sm" fw={500}>
          {t.guide}
        </Text>
      </Group>
      <Form
        inline
        action={propose}
        submit={t.propose}
        onSubmit={() => propose.mutate({ source, table, goal: goal ?? "" })}
      >
        <TextField flex="1 1 12rem" aria-label={t.goal} placeholder={t.goal} value={goal} onChange={setGoal} />
      </Form>
      {propose.data && <Review {...props} proposal={propose.data.proposeTool} onClose={propose.reset} />}
    </Stack>
  );
}
