import { Stack, Text, Title } from "@mantine/core";
import type { ReactNode } from "react";
import { useTitle } from "@/ui/Page";
import { Mark } from "./Logo";
import classes from "./shell.module.css";

type Props = { title: string; lead: string; width?: number; footer?: ReactNode; children: ReactNode };

/** The frame of a screen that has no sidebar: one card in the middle. */
export function Entrance({ title, lead, width = 400, footer, children }: Props) {
  useTitle(title);
  return (
    <main className={classes.entrance}>
      <Stack w="100%" maw={width} miw={0} gap="lg">
        <Stack align="center" gap={6} ta="center">
          <Mark size={48} />
          <Title mt="sm">{title}</Title>
          <Text c="dimmed" size="sm">
            {lead}
          </Text>
        </Stack>
        <div className={classes.door}>{children}</div>
        {footer}
      </Stack>
    </main>
  );
}
