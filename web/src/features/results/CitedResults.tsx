import { Stack, Text } from "@mantine/core";
import { cache } from "@/api/hooks";
import { Empty } from "@/ui/states";
import { TurnTablesQuery } from "./api.gen";
import { Result } from "./Result";
import { linkTo } from "./TurnResults";
import { useWords } from "./words";

/** A citation names a tool's version and no turn, so this shows each of its results here under its question. */
export default function CitedResults({ id }: { id: string }) {
  const t = useWords();
  const found = cache
    .getQueriesData<TurnTablesQuery>({ queryKey: [TurnTablesQuery], type: "active" })
    .flatMap(([, data]) => data?.tablesOfTurns.map((result) => ({ ...result, ...data.turn })) ?? [])
    .filter(({ sourceId }) => sourceId === id)
    .sort((a, b) => b.createdAt.localeCompare(a.createdAt));
  if (!found.length) return <Empty title={t.gone} />;
  return (
    <Stack gap="xl">
      {found.map((result) => (
        <div key={result.id}>
          <Text size="sm" c="dimmed" mb="xs" lineClamp={2}>
            {t.readFor(result.question)}
          </Text>
          <Result result={result.table} link={() => linkTo(result.id)} />
        </div>
      ))}
    </Stack>
  );
}
