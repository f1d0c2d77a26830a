import { Button, Code, Group, Stack, Text } from "@mantine/core";
import { useCommon } from "@/i18n/common";
import { CopyButton } from "@/ui/buttons";
import { Dialog } from "@/ui/Dialog";
import { useWords } from "./words";

export function Copyable({ text }: { text: string }) {
  return (
    <Group gap="xs" wrap="nowrap">
      <Code flex={1} p="xs" style={{ overflowWrap: "anywhere" }}>
        {text}
      </Code>
      <CopyButton text={text} />
    </Group>
  );
}

/** Shows a secret that the server will never return again. */
export function SecretDialog({ title, secret, onClose }: { title: string; secret: string; onClose: () => void }) {
  return (
    <Dialog title={title} size="lg" onClose={onClose}>
      <Stack>
        <Text size="sm">{useWords().once}</Text>
        <Copyable text={secret} />
        <Button ml="auto" onClick={onClose}>
          {useCommon().close}
        </Button>
      </Stack>
    </Dialog>
  );
}
