import { Anchor, Text } from "@mantine/core";
import { useState } from "react";
import { useQuery } from "@/api/hooks";
import type { TurnAddonProps } from "@/feature";
import { TurnTablesQuery } from "./api.gen";
import { RequestDialog } from "./RequestDialog";
import { useWords } from "./words";

export default function AskForTool({ turnId }: TurnAddonProps) {
  const t = useWords();
  const [asking, setAsking] = useState(false);
  const { data } = useQuery(TurnTablesQuery, { turnId });
  if (!data) return null;
  return (
    <>
      <Text size="sm" c="dimmed">
        {data.tablesOfTurns.length ? t.notIt : t.noTool}{" "}
        <Anchor component="button" type="button" inherit underline="always" onClick={() => setAsking(true)}>
          {t.ask}
        </Anchor>
      </Text>
      {asking && <RequestDialog question={data.turn.question} onClose={() => setAsking(false)} />}
    </>
  );
}
