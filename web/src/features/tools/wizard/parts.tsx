import { Checkbox, CloseButton, Group, Input, Select, Stack, Text, TextInput, Title } from "@mantine/core";
import { ArrowUp, Plus, X } from "lucide-react";
import { type ComponentProps, type ReactNode, useState } from "react";
import { useCommon } from "@/i18n/common";
import { IconButton } from "@/ui/buttons";
import type { Shown } from "../definition";
import shared from "../tools.module.css";
import type { Catalogue, Field } from "./catalogue";
import type { StepProps } from "./steps";
import classes from "./wizard.module.css";
import { useWords } from "./words";

// A definition can name no column with spaces round it.
const FORMULA = " formula ";
const ALL_ROWS = " rows ";

export const optionsOf = (labels: Record<string, string>, only?: string[]) =>
  Object.entries(labels).flatMap(([value, label]) => (!only || only.includes(value) ? [{ value, label }] : []));

export function Part({ title, lead, children }: { title: string; lead?: string; children: ReactNode }) {
  return (
    <Stack gap="xs" mt={4}>
      <div>
        <Title order={3}>{title}</Title>
        <Text size="sm" c="dimmed">
          {lead}
        </Text>
      </div>
      {children}
    </Stack>
  );
}

export function Fields({ children }: { children: ReactNode }) {
  return <div className={shared.fields}>{children}</div>;
}

export function FieldError({ message }: { message?: string }) {
  return message && <Input.Error role="alert">{message}</Input.Error>;
}

type TextProps = Omit<ComponentProps<typeof TextInput>, "onChange"> & { onChange: (text: string | undefined) => void };

/** Left blank, it gives `undefined`. */
export function TextField({ value, onChange, ...props }: TextProps) {
  return (
    <TextInput {...props} value={value ?? ""} onChange={(event) => onChange(event.currentTarget.value || undefined)} />
  );
}

type RowsProps<Item> = {
  /** Where the list is in the definition. */
  path: string;
  items: Item[] | undefined;
  onChange: (items: Item[]) => void;
  errorAt: StepProps["errorAt"];
  nameOf: (item: Item, index: number) => string;
  ordered?: boolean;
  children: (item: Item, change: (parts: Partial<Item>) => void, index: number) => ReactNode;
};

/** A list of the definition: each item's controls, with what is wrong with it beneath. */
export function Rows<Item>({ path, items = [], onChange, errorAt, nameOf, ordered, children }: RowsProps<Item>) {
  const t = useWords();
  return (
    <>
      {[...items.entries()].map(([index, item]) => {
        const [name, error] = [nameOf(item, index), errorAt(`${path}.${index}`)];
        const others = items.toSpliced(index, 1);
        return (
          <fieldset key={index} aria-label={name} className={classes.row} data-wrong={error && true}>
            <Stack gap={8} flex={1} miw={0}>
              {children(item, (parts) => onChange(items.with(index, { ...item, ...parts })), index)}
              <FieldError message={error} />
            </Stack>
            <Stack gap={0}>
              <IconButton icon={X} label={t.remove(name)} onClick={() => onChange(others)} />
              {ordered && index > 0 && (
                <IconButton
                  icon={ArrowUp}
                  label={t.moveUp(name)}
                  onClick={() => onChange(others.toSpliced(index - 1, 0, item))}
                />
              )}
            </Stack>
          </fieldset>
        );
      })}
      <FieldError message={errorAt(path, true)} />
    </>
  );
}

type AdderProps = {
  label: string;
  data: ComponentProps<typeof Select<string>>["data"];
  onAdd: (value: string) => void;
};

/** Adds what is picked from it, and stays empty. */
export function Adder({ label, data, onAdd }: AdderProps) {
  const common = useCommon();
  const [search, setSearch] = useState("");
  return (
    <Select
      searchable
      aria-label={label}
      placeholder={label}
      classNames={{ input: classes.adder }}
      leftSection={<Plus size={16} />}
      nothingFoundMessage={common.noMatches}
      data={data}
      value={null}
      searchValue={search}
      onSearchChange={setSearch}
      onChange={(value) => value && onAdd(value)}
    />
  );
}

export const fieldOptions = ({ byTable }: Catalogue, fits: (field: Field) => boolean = () => true) =>
  byTable.map(({ alias, fields }) => ({
    group: alias,
    items: fields.filter(fits).map(({ id, label }) => ({ value: id, label })),
  }));

type ColumnProps = {
  catalogue: Catalogue;
  label?: string;
  value: string | undefined;
  onChange: (column: string | undefined) => void;
  fits?: (field: Field) => boolean;
  /** Offers no column at all, which a count takes. */
  allRows?: boolean;
};

/** One of the tool's columns, or arithmetic on them. */
export function ColumnInput({ catalogue, value, onChange, fits, allRows, label }: ColumnProps) {
  const t = useWords();
  const [typing, setTyping] = useState(false);
  const found = catalogue.find(value);
  if (typing || (value && !found && !catalogue.loading)) {
    const leave = () => {
      setTyping(false);
      onChange(found?.id);
    };
    return (
      <TextField
        label={t.formula}
        placeholder={t.formulaHint}
        spellCheck={false}
        autoFocus={typing}
        value={value}
        onChange={(text) => {
          setTyping(true);
          onChange(text);
        }}
        rightSection={<CloseButton aria-label={t.fromList} onClick={leave} />}
      />
    );
  }
  return (
    <Select
      searchable
      label={label ?? t.column}
      data={[
        ...(allRows ? [{ value: ALL_ROWS, label: t.allRows }] : []),
        ...fieldOptions(catalogue, (other) => other === found || (fits?.(other) ?? true)),
        { value: FORMULA, label: `${t.formula}…` },
      ]}
      value={found?.id ?? (allRows ? ALL_ROWS : null)}
      onChange={(id) => (id === FORMULA ? setTyping(true) : onChange(id && id !== ALL_ROWS ? id : undefined))}
    />
  );
}

export function More({ label, children }: { label?: string; children: ReactNode }) {
  const t = useWords();
  const [open, setOpen] = useState(false);
  return (
    <details className={classes.more} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{label ?? t.more}</summary>
      {open && (
        <Stack gap="xs" mt={6}>
          {children}
        </Stack>
      )}
    </details>
  );
}

/** What a column, a group and a total all have besides their label. */
export function ShownOptions({ item, change }: { item: Shown; change: (parts: Shown) => void }) {
  const t = useWords();
  return (
    <More>
      <Group align="flex-end" gap="sm">
        <TextField flex="1 1 9rem" label={t.innerName} value={item.name} onChange={(name) => change({ name })} />
        <Checkbox
          mb={8}
          label={t.asText}
          checked={!!item.as_text}
          onChange={(event) => change({ as_text: event.currentTarget.checked })}
        />
      </Group>
    </More>
  );
}
