import { Button, NativeSelect, type NativeSelectProps, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { useCommon } from "@/i18n/common";
import { Dialog } from "@/ui/Dialog";
import { Copyable } from "../people/SecretDialog";
import { useWords } from "./words";

export const LARGEST_KB = 250;
const SIZES_KB = [10, 25, 50, 100, 150, LARGEST_KB];

export function Named({ name, note }: { name: string; note?: string }) {
  return (
    <div style={{ overflowWrap: "anywhere" }}>
      <Text size="sm" fw={600}>
        {name}
      </Text>
      {note && (
        <Text size="xs" c="dimmed">
          {note}
        </Text>
      )}
    </div>
  );
}

export function Labelled({ label, text }: { label: string; text: string }) {
  return (
    <Stack gap={4} role="group" aria-label={label}>
      <Text size="sm" fw={500}>
        {label}
      </Text>
      <Copyable text={text} />
    </Stack>
  );
}

export function SizeSelect({ kb, onPick, ...props }: NativeSelectProps & { kb: number; onPick: (kb: number) => void }) {
  const sizes = [...new Set([...SIZES_KB, kb])].sort((a, b) => a - b);
  return (
    <NativeSelect
      {...props}
      value={kb}
      data={sizes.map((size) => ({ value: `${size}`, label: `${size} KB` }))}
      onChange={(event) => onPick(Number(event.currentTarget.value))}
    />
  );
}

/** Holds a secret that the server will never return again. */
export function ShownOnce({ title, onClose, children }: { title: string; onClose: () => void; children: ReactNode }) {
  return (
    <Dialog title={title} size="lg" onClose={onClose}>
      <Stack>
        <Text size="sm">{useWords().once}</Text>
        {children}
        <Button ml="auto" onClick={onClose}>
          {useCommon().close}
        </Button>
      </Stack>
    </Dialog>
  );
}
