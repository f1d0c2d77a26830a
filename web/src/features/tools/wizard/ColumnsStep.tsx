import { Button, Chip, Group, Text } from "@mantine/core";
import { Plus, Sigma } from "lucide-react";
import { Empty } from "@/ui/states";
import type { Column } from "../definition";
import type { Field } from "./catalogue";
import { ColumnInput, Fields, Rows, ShownOptions, TextField } from "./parts";
import type { StepProps } from "./steps";
import { useWords } from "./words";

export function ColumnsStep({ definition, draft, catalogue, errorAt, go }: StepProps) {
  const t = useWords();
  const { columns = [], group_by, totals } = definition;
  if (group_by?.length && !columns.length) {
    return (
      <Empty icon={Sigma} title={t.isSummary} hint={t.isSummaryHint}>
        <Button variant="default" onClick={() => go("totals")}>
          {t.toGroups}
        </Button>
      </Empty>
    );
  }
  const set = (columns: Column[]) => draft.change({ columns });
  const has = (field: Field) => columns.some(({ column }) => catalogue.find(column) === field);
  const toggle = (field: Field) =>
    set(
      has(field)
        ? columns.filter(({ column }) => catalogue.find(column) !== field)
        : [...columns, { column: field.id }],
    );
  return (
    <>
      {catalogue.byTable.map(({ alias, fields }) => (
        <Group key={alias} gap={6} role="group" aria-label={alias}>
          <Text size="xs" c="dimmed" w="100%">
            {alias}
          </Text>
          {fields.map((field) => (
            <Chip key={field.id} variant="light" checked={has(field)} onChange={() => toggle(field)}>
              {field.label}
            </Chip>
          ))}
        </Group>
      ))}
      {!columns.length && (
        <Text size="sm" c="dimmed">
          {totals?.length ? t.onlyTotals : t.allColumns}
        </Text>
      )}
      <Rows
        ordered
        path="columns"
        items={columns}
        onChange={set}
        errorAt={errorAt}
        nameOf={({ column }) => catalogue.labelOf(column) || t.column}
      >
        {(item, change) => (
          <>
            <Fields>
              <ColumnInput catalogue={catalogue} value={item.column} onChange={(column = "") => change({ column })} />
              <TextField
                label={t.label}
                placeholder={catalogue.labelOf(item.column)}
                value={item.label}
                onChange={(label) => change({ label })}
              />
            </Fields>
            <ShownOptions item={item} change={change} />
          </>
        )}
      </Rows>
      <Button
        variant="subtle"
        mr="auto"
        leftSection={<Plus size={16} />}
        onClick={() => set([...columns, { column: "" }])}
      >
        {t.addColumn}
      </Button>
    </>
  );
}
