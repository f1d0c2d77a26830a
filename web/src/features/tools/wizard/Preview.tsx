import { Group, Loader, Stack, Text } from "@mantine/core";
import { Table2 } from "lucide-react";
import { Result } from "@/features/results/Result";
import { Empty, ErrorNote, Loading } from "@/ui/states";
import type { PreviewQuery } from "../api.gen";
import { CodeInput } from "../CodeInput";
import { More } from "./parts";
import { ProblemList } from "./StepNav";
import type { Step } from "./steps";
import classes from "./wizard.module.css";
import { useWords } from "./words";

type Props = {
  /** None until there is a table to read. */
  query?: { data?: PreviewQuery; error: Error | null; refetch: () => unknown };
  stale: boolean;
  title: string;
  go: (step: Step) => void;
};

export function Preview({ query, stale, title, go }: Props) {
  const t = useWords();
  const seen = query?.data?.previewTool;
  return (
    <Stack component="aside" gap="sm" className={classes.preview} aria-label={t.preview}>
      <Group justify="space-between" h={20}>
        <Text size="xs" fw={500} c="dimmed">
          {t.preview}
        </Text>
        {seen && stale && <Loader size={14} role="status" aria-busy="true" aria-label={t.updating} />}
      </Group>
      {!query && <Empty icon={Table2} title={t.noPreview} hint={t.noPreviewHint} />}
      {query && !seen && !query.error && <Loading />}
      <ErrorNote error={query?.error} retry={query?.refetch} />
      {!!seen?.problems.length && <ProblemList problems={seen.problems} go={go} />}
      {seen?.table && <Result result={{ ...seen.table, title }} />}
      {seen?.sql && (
        <More label={t.showSql}>
          <CodeInput readOnly aria-label="SQL" rows={8} value={seen.sql} />
        </More>
      )}
    </Stack>
  );
}
