import { Radio } from "@mantine/core";
import classes from "../memoir.module.css";

type Props<Value extends string> = {
  label: string;
  names: Record<Value, string>;
  hints?: Record<Value, string>;
  value: Value | null;
  onChange: (value: Value) => void;
  disabled?: boolean;
};

/** One of a few options, each in a card with its explanation. */
export function Choices<Value extends string>({ label, names, hints, value, onChange, disabled }: Props<Value>) {
  return (
    <Radio.Group label={label} value={value} onChange={(chosen) => onChange(chosen as Value)}>
      <div className={classes.choices}>
        {(Object.keys(names) as Value[]).map((one) => (
          <Radio key={one} value={one} label={names[one]} description={hints?.[one]} disabled={disabled} />
        ))}
      </div>
    </Radio.Group>
  );
}
