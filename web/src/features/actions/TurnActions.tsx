import { useQuery } from "@/api/hooks";
import type { TurnAddonProps } from "@/feature";
import { ErrorNote } from "@/ui/states";
import { ActionCard } from "./ActionCard";
import { TurnActionsQuery } from "./api.gen";

function Cards({ turnId }: { turnId: string }) {
  const { data, error, refetch } = useQuery(TurnActionsQuery, { turnId });
  if (!data) return <ErrorNote error={error} retry={refetch} />;
  return data.actionsOfTurn.map((action) => <ActionCard key={action.id} action={action} />);
}

/** Not while the answer is being written: its text would move the buttons under the pointer. */
export default function TurnActions({ turnId, running }: TurnAddonProps) {
  return running ? null : <Cards turnId={turnId} />;
}
