import { Badge, Card, Group, Paper, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { useFormat } from "@/i18n/format";
import type { RequestFragment } from "./api.gen";
import classes from "./results.module.css";
import { useWords } from "./words";

export function RequestCard({ request, children }: { request: RequestFragment; children?: ReactNode }) {
  const t = useWords();
  const format = useFormat();
  return (
    <Card component="article">
      <Stack gap="sm">
        <Group gap="xs">
          <Badge color={request.closedAt ? "gray" : "blue"}>{request.closedAt ? t.isClosed : t.isOpen}</Badge>
          <Text size="sm" c="dimmed">
            {request.personName} · {format.ago(request.createdAt)}
          </Text>
        </Group>
        <Text fw={500} className={classes.typed}>
          {request.text}
        </Text>
        {request.answer && (
          <Paper p="sm" bg="var(--subtle)" fz="sm" className={classes.typed}>
            {request.answer}
          </Paper>
        )}
        {children}
      </Stack>
    </Card>
  );
}
