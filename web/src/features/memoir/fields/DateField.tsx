import { Group, Input, NativeSelect, Switch, TextInput } from "@mantine/core";
import { useId } from "react";
import { messages } from "@/i18n";
import { type DateParts, daysIn, useDates } from "../dates";

const useWords = messages({
  en: {
    day: "Day",
    month: "Month",
    year: "Year",
    onlyYear: "I only remember the year",
    precision: "How exactly",
    precisions: { DAY: "Exact day", MONTH: "Only the month", YEAR: "Only the year" },
  },
  es: {
    day: "Día",
    month: "Mes",
    year: "Año",
    onlyYear: "Solo recuerdo el año",
    precision: "Precisión",
    precisions: { DAY: "Día exacto", MONTH: "Solo el mes", YEAR: "Solo el año" },
  },
});

const LEAP_YEAR = 2000;

type Props = {
  label: string;
  value: DateParts;
  onChange: (value: DateParts) => void;
  /** Otherwise it may be left wholly empty. */
  required?: boolean;
  disabled?: boolean;
  /** Offers "only the year" in place of the three precisions. */
  yearSwitch?: boolean;
};

/** Three boxes, since a calendar is a slow way to reach 1966. The browser refuses a day that the month lacks. */
export function DateField({ label, value, onChange, required, disabled, yearSwitch }: Props) {
  const t = useWords();
  const id = useId();
  const months = useDates().months("long");
  const { year, month, day, precision } = value;
  const begun = year || (precision !== "YEAR" && month) || (precision === "DAY" && day);
  const part = (name: "day" | "month" | "year") => ({
    "aria-label": t[name],
    value: value[name],
    required: required || !!begun,
    disabled,
    onChange: (event: { currentTarget: { value: string } }) =>
      onChange({ ...value, [name]: event.currentTarget.value }),
  });
  const lastDay = daysIn(Number(year) || LEAP_YEAR, Number(month) || 1);
  return (
    // biome-ignore lint/a11y/useSemanticElements: a legend can't be laid out like the other labels
    <div role="group" aria-labelledby={id}>
      <Input.Label id={id} labelElement="div">
        {label}
      </Input.Label>
      <Group gap="xs">
        {precision === "DAY" && (
          <TextInput type="number" w={68} min={1} max={lastDay} placeholder={t.day} {...part("day")} />
        )}
        {precision !== "YEAR" && (
          <NativeSelect
            w={132}
            data={["", ...months].map((name, index) => ({ value: index ? `${index}` : "", label: name || t.month }))}
            {...part("month")}
          />
        )}
        <TextInput type="number" w={86} min={1000} max={9999} placeholder={t.year} {...part("year")} />
        {!yearSwitch && (
          <NativeSelect
            aria-label={t.precision}
            variant="filled"
            disabled={disabled}
            data={Object.entries(t.precisions).map(([value, label]) => ({ value, label }))}
            value={precision}
            onChange={(event) => onChange({ ...value, precision: event.currentTarget.value as typeof precision })}
          />
        )}
      </Group>
      {yearSwitch && (
        <Switch
          mt="sm"
          label={t.onlyYear}
          checked={precision === "YEAR"}
          onChange={(event) => onChange({ ...value, precision: event.currentTarget.checked ? "YEAR" : "DAY" })}
        />
      )}
    </div>
  );
}
