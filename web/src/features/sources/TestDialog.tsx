import { Badge, Group, Stack, Text } from "@mantine/core";
import { Dialog } from "@/ui/Dialog";
import { ErrorNote, Loading } from "@/ui/states";
import type { TestSqlSourceMutation } from "./api.gen";
import classes from "./sources.module.css";
import { useWords } from "./words";

type Props = {
  name: string;
  checks: TestSqlSourceMutation["testSqlSource"] | undefined;
  error: Error | null;
  onClose: () => void;
};

export function TestDialog({ name, checks, error, onClose }: Props) {
  const t = useWords();
  return (
    <Dialog title={t.testing(name)} size="lg" onClose={onClose}>
      <Stack gap="md" className={classes.lines} aria-live="polite">
        <ErrorNote error={error} />
        {!checks && !error && <Loading />}
        {checks?.map((check) => (
          <Stack key={check.name} gap={6}>
            <Group justify="space-between" wrap="nowrap">
              <Text size="sm">{t.checks[check.name] ?? check.name}</Text>
              <Badge flex="none" color={check.problem ? "red" : "green"}>
                {check.problem ? t.failed : t.passed}
              </Badge>
            </Group>
            <ErrorNote error={check.problem} />
          </Stack>
        ))}
      </Stack>
    </Dialog>
  );
}
