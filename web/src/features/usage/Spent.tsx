import { Progress, Stack, Text } from "@mantine/core";
import { useFormat } from "@/i18n/format";
import type { BudgetFragment } from "./api.gen";
import { useWords } from "./words";

export function Spent({ budget: { monthlyCap, spent } }: { budget: BudgetFragment }) {
  const t = useWords();
  const { money } = useFormat();
  if (monthlyCap === null) return <Text size="sm">{t.spent(money(Number(spent)))}</Text>;
  const share = Number(monthlyCap) ? Math.min(1, Number(spent) / Number(monthlyCap)) : 1;
  return (
    <Stack gap={6}>
      <Text size="sm">{t.spentOf(money(Number(spent)), money(Number(monthlyCap)))}</Text>
      <Progress aria-label={t.cap} value={100 * share} color={share === 1 ? "red" : share > 0.8 ? "orange" : "brand"} />
    </Stack>
  );
}
