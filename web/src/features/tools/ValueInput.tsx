import { Autocomplete, Select, TagsInput } from "@mantine/core";
import { useCommon } from "@/i18n/common";
import type { Value } from "./definition";
import { useWords } from "./words";

const MOVING_DAYS = ["today", "today-7", "today-30", "this_month", "last_month", "this_year"];

type Props = {
  shape: "list" | "boolean" | "date" | "text";
  label: string;
  description?: string;
  required?: boolean;
  choices?: string[];
  value: Value | undefined;
  onChange: (value: Value | undefined) => void;
};

/** What a filter compares with. A number stays the text that was typed, so that no digit is lost. */
export function ValueInput({ shape, choices = [], value, onChange, ...field }: Props) {
  const t = useWords();
  const common = useCommon();
  const text = String(value ?? "");
  if (shape === "list") {
    return (
      <TagsInput
        {...field}
        required={false}
        withAsterisk={field.required}
        placeholder={t.several}
        splitChars={[]}
        data={choices}
        value={text ? [value].flat().map(String) : []}
        onChange={(values) => onChange(values.length ? values : undefined)}
      />
    );
  }
  if (shape === "boolean") {
    const labels: Record<string, string> = { ...(text && { [text]: text }), true: common.yes, false: common.no };
    return (
      <Select
        {...field}
        clearable
        data={Object.entries(labels).map(([value, label]) => ({ value, label }))}
        value={text || null}
        onChange={(chosen) => onChange(chosen ? chosen === "true" : undefined)}
      />
    );
  }
  return (
    <Autocomplete
      {...field}
      placeholder={shape === "date" ? t.day : undefined}
      data={shape === "date" ? MOVING_DAYS : choices}
      value={text}
      onChange={(typed) => onChange(typed || undefined)}
    />
  );
}
