import { Textarea, type TextareaProps } from "@mantine/core";
import classes from "./tools.module.css";

export function CodeInput({
  onChange,
  ...props
}: Omit<TextareaProps, "onChange"> & { onChange?: (text: string) => void }) {
  return (
    <Textarea
      rows={14}
      resize="vertical"
      spellCheck={false}
      autoCapitalize="none"
      classNames={{ input: classes.code }}
      onChange={(event) => onChange?.(event.currentTarget.value)}
      {...props}
    />
  );
}
