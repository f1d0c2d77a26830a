import {
  Button,
  Group,
  NativeSelect,
  type NativeSelectProps,
  SimpleGrid,
  Text,
  TextInput,
  type TextInputProps,
} from "@mantine/core";
import { Pencil, Plus, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Operation } from "@/api/graphql";
import { useMutation } from "@/api/hooks";
import { useCommon } from "@/i18n/common";
import { useFormat } from "@/i18n/format";
import { amountOf } from "@/ui/AmountInput";
import type { MenuAction } from "@/ui/buttons";
import { confirm } from "@/ui/overlays";
import { useWords } from "./words";

export const optionsOf = (labels: Record<string, string>) =>
  Object.entries(labels).map(([value, label]) => ({ value, label }));

export const namedOptions = (none: string, rows: { id: string; name: string }[] = []) => [
  { value: "", label: none },
  ...rows.map(({ id, name }) => ({ value: id, label: name })),
];

/** A list's dialog for a new or an existing row, and each row's Edit and Delete. */
export function useRows<Row extends { id: string }>(deletion: Operation<unknown, { id: string }>) {
  const t = useWords();
  const common = useCommon();
  const [open, setOpen] = useState<{ row?: Row }>();
  const remove = useMutation(deletion, { success: t.deleted });
  return {
    open,
    add: () => setOpen({}),
    close: () => setOpen(undefined),
    edit: (row: Row): MenuAction => ({ label: common.edit, icon: Pencil, onClick: () => setOpen({ row }) }),
    remove: (row: Row, name: string): MenuAction => ({
      label: common.remove,
      icon: Trash2,
      danger: true,
      onClick: async () =>
        (await confirm({ title: t.deleteQuestion(name), action: common.remove, danger: true })) &&
        remove.mutate({ id: row.id }),
    }),
  };
}

export function AddButton({ label, quiet, onClick }: { label: string; quiet?: boolean; onClick: () => void }) {
  return (
    <Button variant={quiet ? "default" : "filled"} leftSection={<Plus size={16} />} onClick={onClick}>
      {label}
    </Button>
  );
}

export function Lead({ text, children }: { text: string; children?: ReactNode }) {
  return (
    <Group gap="sm">
      <Text size="sm" c="dimmed" flex="1 1 18rem">
        {text}
      </Text>
      {children}
    </Group>
  );
}

export function Pair({ children }: { children: ReactNode }) {
  return (
    <SimpleGrid cols={{ base: 1, xs: 2 }} style={{ alignItems: "end" }}>
      {children}
    </SimpleGrid>
  );
}

/** Takes a decimal point or comma. A NumberInput makes 375 of a pasted 37,5. */
export function DecimalInput(props: TextInputProps) {
  return <TextInput pattern=" *-?\d+([.,]\d+)? *" {...props} />;
}

export const numberOf = (typed: string) => (typed.trim() ? Number(amountOf(typed)) : null);

const ZONES = [...new Set(["Europe/Madrid", "Atlantic/Canary", "UTC", ...Intl.supportedValuesOf("timeZone")])];

export function ZoneSelect({ none, ...props }: NativeSelectProps & { none?: string }) {
  const own = props.value && !ZONES.includes(`${props.value}`) ? [`${props.value}`] : [];
  return <NativeSelect data={[...(none ? [{ value: "", label: none }] : []), ...own, ...ZONES]} {...props} />;
}

export function useSpan() {
  const t = useWords();
  const { date } = useFormat();
  return ({ firstDay, lastDay }: { firstDay: string; lastDay: string | null }) =>
    !lastDay ? t.since(date(firstDay)) : lastDay === firstDay ? date(firstDay) : `${date(firstDay)} – ${date(lastDay)}`;
}

type WeekProps = { labels: string[]; value: string[]; onChange: (week: string[]) => void };

export function WeekFields({ labels, value, onChange }: WeekProps) {
  const t = useWords();
  const put = (hours: (current: string, day: number) => string) => onChange(value.map(hours));
  return (
    <div>
      <Text size="xs" c="dimmed" mb="xs">
        {t.hoursHint}
      </Text>
      <Pair>
        {labels.map((label, index) => (
          <TextInput
            key={label}
            label={label}
            placeholder={t.dayOff}
            value={value[index]}
            onChange={(event) => put((current, day) => (day === index ? event.currentTarget.value : current))}
          />
        ))}
        <Button variant="default" onClick={() => put((current, day) => (day < 5 ? (value[0] ?? "") : current))}>
          {t.copyMonday}
        </Button>
      </Pair>
    </div>
  );
}
