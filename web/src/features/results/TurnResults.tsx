import { useEffect, useRef } from "react";
import { request } from "@/api/graphql";
import { useQuery } from "@/api/hooks";
import type { TurnAddonProps } from "@/feature";
import { ErrorNote } from "@/ui/states";
import { DownloadMutation, TurnTablesQuery } from "./api.gen";
import { Result } from "./Result";
import classes from "./results.module.css";

export async function linkTo(id: string) {
  const { url, error } = (await request(DownloadMutation, { id })).downloadTurnTable;
  if (!url) throw new Error(error ?? undefined);
  return url;
}

export default function TurnResults({ turnId, toolsUsed, running }: TurnAddonProps) {
  const { data, error, refetch } = useQuery(TurnTablesQuery, { turnId });
  const progress = `${running} ${toolsUsed.length}`;
  const seen = useRef(progress);
  useEffect(() => {
    // A first fetch that is still under way can't be replaced, and may have been answered before the last call ended.
    if (seen.current !== progress) refetch().then(() => (running ? undefined : refetch()));
    seen.current = progress;
  }, [progress, running, refetch]);
  if (!data) return <ErrorNote error={error} retry={refetch} />;
  return data.tablesOfTurns.map(({ id, table }) => (
    <div key={id} className={classes.card}>
      <Result result={table} written={data.turn.direct} link={() => linkTo(id)} />
    </div>
  ));
}
