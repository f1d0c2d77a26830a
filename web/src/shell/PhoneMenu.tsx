import { Drawer } from "@mantine/core";
import { useCommon } from "@/i18n/common";
import { Sidebar } from "./Sidebar";
import { useWords } from "./words";

export default function PhoneMenu({ opened, onClose }: { opened: boolean; onClose: () => void }) {
  const t = useWords();
  const common = useCommon();
  return (
    <Drawer.Root opened={opened} onClose={onClose} position="left" size={288} padding={0}>
      <Drawer.Overlay backgroundOpacity={0.4} />
      <Drawer.Content aria-label={t.menu} bg="var(--canvas)">
        <Drawer.CloseButton aria-label={common.close} size="lg" pos="absolute" top={12} right={10} />
        <Sidebar />
      </Drawer.Content>
    </Drawer.Root>
  );
}
