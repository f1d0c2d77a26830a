import { type Arguments, type Definition, readable, type Value } from "./definition";
import classes from "./tools.module.css";
import { ValueInput } from "./ValueInput";
import { useWords } from "./words";

type Property = { type?: string; description?: string };
type Schema = { properties: Record<string, Property>; required?: string[] };

type Props = { schema: unknown; definition: Definition; values: Arguments; onChange: (values: Arguments) => void };

function shapeOf({ type, description }: Property) {
  if (type === "array") return "list";
  if (type === "boolean") return "boolean";
  // A date has no `format`, because it also takes words such as `today`.
  return description?.includes("YYYY-MM-DD") ? "date" : "text";
}

/** A field for each property of a tool's input schema, worded by the filter that it comes from. */
export function ArgumentFields({ schema, definition, values, onChange }: Props) {
  const t = useWords();
  const { properties, required } = schema as Schema;
  const wordings = (definition.filters ?? [])
    .filter(({ value }) => value === undefined)
    .flatMap(({ column, label, description, op = "equals" }) =>
      (op === "between" ? [t.from, t.to] : [op === "equals" ? "" : t.ops[op]]).map((how) => ({
        label: `${label || readable(column)} ${how}`.trim(),
        description,
      })),
    );
  // A value whose filter has gone is still shown, so that it can be cleared.
  const names = [...new Set([...Object.keys(properties), ...Object.keys(values)])];
  if (!names.length) return null;

  function set(name: string, value: Value | undefined) {
    const { [name]: _, ...others } = values;
    onChange(value === undefined ? others : { ...values, [name]: value });
  }

  return (
    <div className={classes.fields}>
      {names.map((name, index) => (
        <ValueInput
          key={name}
          {...(wordings[index] ?? { label: name })}
          shape={shapeOf(properties[name] ?? {})}
          required={required?.includes(name)}
          value={Object.hasOwn(values, name) ? values[name] : undefined}
          onChange={(value) => set(name, value)}
        />
      ))}
    </div>
  );
}
