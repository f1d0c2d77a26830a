import { useQuery } from "@/api/hooks";
import { Loaded } from "@/ui/states";
import { ActionCard } from "./ActionCard";
import { OneActionQuery } from "./api.gen";

export default function OneAction({ id }: { id: string }) {
  return (
    <Loaded query={useQuery(OneActionQuery, { id })}>{({ action }) => <ActionCard key={id} action={action} />}</Loaded>
  );
}
