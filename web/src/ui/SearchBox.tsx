import { TextInput, type TextInputProps } from "@mantine/core";
import { useDebouncedCallback } from "@mantine/hooks";
import { Search } from "lucide-react";
import { useCommon } from "@/i18n/common";

type Props = Omit<TextInputProps, "label"> & { label?: string; onSearch: (text: string) => void };

/** Calls `onSearch` when typing pauses. */
export function SearchBox({ label, onSearch, ...props }: Props) {
  const common = useCommon();
  const search = useDebouncedCallback(onSearch, 200);
  return (
    <TextInput
      type="search"
      aria-label={label ?? common.search}
      placeholder={label ?? common.search}
      leftSection={<Search size={16} />}
      maxLength={200}
      onChange={(event) => search(event.currentTarget.value.trim())}
      {...props}
    />
  );
}
