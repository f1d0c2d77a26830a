import "@mantine/notifications/styles.layer.css";
import { Button, Group, Modal, Text } from "@mantine/core";
import { Notifications, notifications } from "@mantine/notifications";
import { useCommon } from "@/i18n/common";
import type { Asked } from "./overlays";

export function announce(message: string, failed: boolean) {
  notifications.show({
    message,
    color: failed ? "red" : "brand",
    role: failed ? "alert" : "status",
    autoClose: failed ? 10_000 : 3500,
    withBorder: true,
    withCloseButton: false,
    styles: { description: { color: "var(--mantine-color-text)" } },
  });
}

export default function OverlayHost({ asked }: { asked?: Asked }) {
  const common = useCommon();
  return (
    <>
      <Notifications position="top-center" limit={3} />
      <Modal opened={asked?.open ?? false} onClose={() => asked?.answer(false)} title={asked?.title} zIndex={250}>
        <Text component="div" size="sm" style={{ overflowWrap: "anywhere" }}>
          {asked?.message}
        </Text>
        <Group justify="flex-end" gap="xs" mt="lg">
          <Button variant="default" data-autofocus onClick={() => asked?.answer(false)}>
            {common.cancel}
          </Button>
          <Button color={asked?.danger ? "red" : undefined} onClick={() => asked?.answer(true)}>
            {asked?.action}
          </Button>
        </Group>
      </Modal>
    </>
  );
}
