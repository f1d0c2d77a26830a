import { Select, Switch } from "@mantine/core";
import type { Filter, Value } from "../definition";
import { ValueInput } from "../ValueInput";
import { useWords as useToolWords } from "../words";
import { type Field, isAmount, isDate } from "./catalogue";
import { Adder, ColumnInput, FieldError, Fields, fieldOptions, More, optionsOf, Part, Rows, TextField } from "./parts";
import type { StepProps } from "./steps";
import { useWords } from "./words";

function usualOp(field?: Field) {
  if (isDate(field) || (field && isAmount(field))) return "between";
  if (field?.kind === "text" && !field.choices?.length) return "contains";
  return field?.ops?.includes("equals") === false ? "empty" : "equals";
}

/** Never `undefined`, which would make a fixed filter an optional one. */
const blankFor = (op?: string): Value => (op === "between" ? ["", ""] : op === "empty" || "");

type FixedProps = { filter: Filter; field?: Field; onChange: (value: Value) => void };

function FixedValue({ filter: { op, value }, field, onChange }: FixedProps) {
  const t = useWords();
  const plain = op === "empty" || field?.kind === "boolean" ? "boolean" : isDate(field) ? "date" : "text";
  if (op !== "between") {
    return (
      <ValueInput
        label={t.value}
        shape={op === "in" ? "list" : plain}
        choices={field?.choices}
        value={value}
        onChange={(typed) => onChange(typed ?? "")}
      />
    );
  }
  const [low = "", high = ""] = [value].flat();
  return (
    <>
      <ValueInput label={t.low} shape={plain} value={low} onChange={(end = "") => onChange([String(end), high])} />
      <ValueInput label={t.high} shape={plain} value={high} onChange={(end = "") => onChange([low, String(end)])} />
    </>
  );
}

function RowScope({ definition: { scope }, draft, catalogue, errorAt }: StepProps) {
  const t = useWords();
  return (
    <Part title={t.scope} lead={t.scopeLead}>
      <Switch
        label={t.ownRows}
        checked={!!scope}
        onChange={(event) => draft.change({ scope: event.currentTarget.checked ? { column: "" } : undefined })}
      />
      {scope && (
        <Fields>
          <ColumnInput
            label={t.scopeColumn}
            catalogue={catalogue}
            value={scope.column}
            onChange={(column = "") => draft.change({ scope: { ...scope, column } })}
          />
          <Select
            label={t.scopeCaller}
            data={optionsOf(t.callers)}
            value={scope.caller ?? "email"}
            onChange={(caller) => caller && draft.change({ scope: { ...scope, caller } })}
          />
        </Fields>
      )}
      <FieldError message={errorAt("scope")} />
    </Part>
  );
}

export function FiltersStep(props: StepProps) {
  const t = useWords();
  const { ops } = useToolWords();
  const { definition, draft, catalogue, errorAt } = props;
  const { filters = [] } = definition;
  return (
    <>
      <Rows
        path="filters"
        items={filters}
        onChange={(filters) => draft.change({ filters })}
        errorAt={errorAt}
        nameOf={({ column }) => t.filterOn(catalogue.labelOf(column))}
      >
        {(filter, change) => {
          const { column, op = "equals", required, value } = filter;
          const [field, fixed] = [catalogue.find(column), value !== undefined];
          const shapeKept = (next: string) =>
            next === op || ![op, next].some((name) => ["between", "in", "empty"].includes(name));
          return (
            <>
              <Fields>
                <ColumnInput catalogue={catalogue} value={column} onChange={(column = "") => change({ column })} />
                <Select
                  label={t.comparison}
                  data={optionsOf(ops, field?.ops && [...field.ops, op])}
                  value={op}
                  onChange={(op) => op && change({ op, ...(fixed && !shapeKept(op) && { value: blankFor(op) }) })}
                />
              </Fields>
              <Fields>
                <Select
                  label={t.use}
                  data={optionsOf(t.uses)}
                  value={fixed ? "fixed" : required ? "required" : "optional"}
                  onChange={(use) =>
                    change({
                      required: use === "required",
                      value: use === "fixed" ? (value ?? blankFor(op)) : undefined,
                    })
                  }
                />
                {fixed ? (
                  <FixedValue filter={filter} field={field} onChange={(value) => change({ value })} />
                ) : (
                  <TextField
                    label={t.label}
                    placeholder={catalogue.labelOf(column)}
                    value={filter.label}
                    onChange={(label) => change({ label })}
                  />
                )}
              </Fields>
              {!fixed && (
                <More>
                  <TextField
                    label={t.whenToUse}
                    value={filter.description}
                    onChange={(description) => change({ description })}
                  />
                  <TextField label={t.innerName} value={filter.name} onChange={(name) => change({ name })} />
                </More>
              )}
            </>
          );
        }}
      </Rows>
      <Adder
        label={t.addFilter}
        data={fieldOptions(catalogue)}
        onAdd={(column) => draft.change({ filters: [...filters, { column, op: usualOp(catalogue.find(column)) }] })}
      />
      <RowScope {...props} />
    </>
  );
}
