import { Select } from "@mantine/core";
import type { ReactNode } from "react";
import { useSearchParams } from "react-router";
import { useQuery } from "@/api/hooks";
import { Empty, Loaded } from "@/ui/states";
import { EmployeeSelect } from "../timeclock/EmployeeSelect";
import { ChosenQuery, ReachQuery } from "./api.gen";
import { useWords } from "./words";

export type Reach = { manages: boolean; hasRecord: boolean; teams: { id: string; name: string }[] };
export type Whom = { employeeId?: string; teamId?: string; staff: boolean };

/** The screen's choices live in its address, so a link or the back button brings them back. */
export function useChoices() {
  const [params, setParams] = useSearchParams();
  const choose = (changes: Record<string, string | null | undefined>) => {
    const entries = Object.entries({ ...Object.fromEntries(params), ...changes });
    setParams(
      entries.filter((entry): entry is [string, string] => !!entry[1]),
      { replace: true },
    );
  };
  return [(name: string) => params.get(name) ?? undefined, choose] as const;
}

export function WithReach({ children }: { children: (reach: Reach) => ReactNode }) {
  return (
    <Loaded query={useQuery(ReachQuery, {})}>
      {({ timeclockStanding, timeclockClock, timeclockTeams }) =>
        timeclockStanding.managesOthers || timeclockClock.employeeId ? (
          children({
            manages: timeclockStanding.managesOthers,
            hasRecord: !!timeclockClock.employeeId,
            teams: timeclockTeams.nodes,
          })
        ) : (
          <NoRecord />
        )
      }
    </Loaded>
  );
}

function NoRecord() {
  const t = useWords();
  return <Empty title={t.noRecord} hint={t.noRecordHint} />;
}

/** A manager starts with everyone whom they manage, and anyone else with themselves. */
export function useWhom(reach: Reach): Whom {
  const [chosen] = useChoices();
  return { employeeId: chosen("person"), teamId: chosen("team"), staff: reach.manages };
}

export function TeamSelect({ reach }: { reach: Reach }) {
  const t = useWords();
  const [chosen, choose] = useChoices();
  if (!reach.manages || reach.teams.length < 2) return null;
  return (
    <Select
      label={t.team}
      placeholder={t.everyone}
      clearable
      clearButtonProps={{ "aria-label": t.everyone }}
      data={reach.teams.map(({ id, name }) => ({ value: id, label: name }))}
      value={chosen("team") ?? null}
      onChange={(team) => choose({ team, person: null })}
    />
  );
}

export function PersonSelect({ reach, otherwise }: { reach: Reach; otherwise: string }) {
  const t = useWords();
  const [chosen, choose] = useChoices();
  const id = chosen("person");
  const employee = useQuery(ChosenQuery, { id: id ?? "" }, { enabled: !!id && reach.manages }).data?.timeclockEmployee;
  if (!reach.manages) return null;
  return (
    <EmployeeSelect
      label={t.person}
      placeholder={otherwise}
      clearable
      clearButtonProps={{ "aria-label": otherwise }}
      value={employee ?? null}
      onChange={(one) => choose({ person: one?.id, team: null })}
    />
  );
}
