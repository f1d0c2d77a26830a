import { Select } from "@mantine/core";
import { useQuery } from "@/api/hooks";
import { OutlineQuery } from "../api.gen";
import { type Group, reading, type Total } from "../definition";
import { useWords as useToolWords } from "../words";
import { type Field, FRESH_MS, isAmount, isDate } from "./catalogue";
import { Adder, ColumnInput, Fields, fieldOptions, optionsOf, Part, Rows, ShownOptions, TextField } from "./parts";
import type { StepProps } from "./steps";
import { useWords } from "./words";

const groupable = (field: Field) => field.groupable !== false;

function Totals({ definition: { totals = [] }, draft, catalogue, errorAt }: StepProps) {
  const t = useWords();
  const { functions } = useToolWords();
  const labelOf = ({ function: name, column }: Total) =>
    column ? t.totalOf(functions[name] ?? name, catalogue.labelOf(column)) : (functions[name] ?? name);
  const fitting = (name: string) => (field: Field) => field.functions?.includes(name) ?? true;

  function add(name: string) {
    const fields = catalogue.fields.filter(fitting(name));
    const total = { function: name, column: name === "count" ? undefined : (fields.find(isAmount) ?? fields[0])?.id };
    draft.change({ totals: [...totals, { ...total, label: labelOf(total) }] });
  }

  return (
    <Part title={t.steps.totals.name} lead={t.totalsLead}>
      <Rows
        ordered
        path="totals"
        items={totals}
        onChange={(totals) => draft.change({ totals })}
        errorAt={errorAt}
        nameOf={labelOf}
      >
        {(total, change) => {
          // A label that nobody wrote follows what it describes.
          const recast = (parts: Partial<Total>) =>
            change({ ...parts, ...(total.label === labelOf(total) && { label: labelOf({ ...total, ...parts }) }) });
          return (
            <>
              <Fields>
                <Select
                  label={t.operation}
                  data={optionsOf(functions)}
                  value={total.function}
                  onChange={(name) => name && recast({ function: name })}
                />
                <ColumnInput
                  catalogue={catalogue}
                  fits={fitting(total.function)}
                  allRows={total.function === "count"}
                  value={total.column}
                  onChange={(column) => recast({ column })}
                />
                <TextField label={t.label} value={total.label} onChange={(label) => change({ label })} />
              </Fields>
              <ShownOptions item={total} change={change} />
            </>
          );
        }}
      </Rows>
      <Adder label={t.addTotal} data={optionsOf(functions)} onAdd={add} />
    </Part>
  );
}

function Groups({ definition: { group_by: groups = [], columns }, draft, catalogue, errorAt }: StepProps) {
  const t = useWords();
  const { periods } = useToolWords();
  const labelOf = ({ column, by }: Group) => (by ? periods[by] : catalogue.labelOf(column));

  /** A summary has no columns. They come back if its last group goes. */
  function set(group_by: Group[]) {
    if (!group_by.length) draft.change({ group_by, columns: draft.listed }, { listed: undefined });
    else draft.change({ group_by, columns: undefined }, columns?.length ? { listed: columns } : {});
  }

  const byColumn = (column: string) => ({ column, by: isDate(catalogue.find(column)) ? "month" : undefined });
  const add = (group: Group) => set([...groups, { ...group, label: labelOf(group) }]);
  return (
    <Part title={t.groups} lead={t.groupsLead}>
      <Rows
        ordered
        path="group_by"
        items={groups}
        onChange={set}
        errorAt={errorAt}
        nameOf={({ column }) => t.groupOn(catalogue.labelOf(column))}
      >
        {(group, change) => {
          const recast = (parts: Partial<Group>) =>
            change({ ...parts, ...(group.label === labelOf(group) && { label: labelOf({ ...group, ...parts }) }) });
          return (
            <>
              <Fields>
                <ColumnInput
                  catalogue={catalogue}
                  fits={groupable}
                  value={group.column}
                  onChange={(column = "") => recast(byColumn(column))}
                />
                {(group.by || isDate(catalogue.find(group.column))) && (
                  <Select
                    label={t.period}
                    data={optionsOf({ ...periods, each: t.eachValue })}
                    value={group.by ?? "each"}
                    onChange={(by) => recast({ by: by && by !== "each" ? by : undefined })}
                  />
                )}
                <TextField label={t.label} value={group.label} onChange={(label) => change({ label })} />
              </Fields>
              <ShownOptions item={group} change={change} />
            </>
          );
        }}
      </Rows>
      <Adder label={t.addGroup} data={fieldOptions(catalogue, groupable)} onAdd={(column) => add(byColumn(column))} />
    </Part>
  );
}

function Order({ definition: { order_by: order = [], top }, settled, draft, errorAt }: StepProps) {
  const t = useWords();
  // Without the order, so that there are still fields to choose from when it names one that has gone.
  const unordered = { ...reading(settled), order_by: undefined, top: undefined };
  const outline = useQuery(OutlineQuery, { definition: unordered }, { keepPrevious: true, staleTime: FRESH_MS });
  const labels = Object.fromEntries(outline.data?.previewTool.fields.map(({ name, label }) => [name, label]) ?? []);
  return (
    <Part title={t.order}>
      <Rows
        ordered
        path="order_by"
        items={order}
        onChange={(order_by) => draft.change({ order_by, ...(!order_by.length && { top: undefined }) })}
        errorAt={errorAt}
        nameOf={({ by }) => t.orderOn(labels[by] ?? by)}
      >
        {({ by, descending }, change) => (
          <Fields>
            <Select
              label={t.orderBy}
              data={optionsOf({ [by]: by, ...labels })}
              value={by}
              onChange={(by) => by && change({ by })}
            />
            <Select
              label={t.direction}
              data={optionsOf(t.directions)}
              value={descending ? "down" : "up"}
              onChange={(direction) => change({ descending: direction === "down" })}
            />
          </Fields>
        )}
      </Rows>
      <Adder
        label={t.addOrder}
        data={optionsOf(labels).filter(({ value }) => !order.some(({ by }) => by === value))}
        onAdd={(by) => draft.change({ order_by: [...order, { by }] })}
      />
      {(order.length > 0 || top !== undefined) && (
        <TextField
          label={t.top}
          description={t.topHint}
          inputMode="numeric"
          value={top}
          error={errorAt("top")}
          onChange={(top) => draft.change({ top })}
        />
      )}
    </Part>
  );
}

export function TotalsStep(props: StepProps) {
  return (
    <>
      <Totals {...props} />
      <Groups {...props} />
      <Order {...props} />
    </>
  );
}
