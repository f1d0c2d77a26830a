import { useQuery } from "@/api/hooks";
import { Loaded } from "@/ui/states";
import { StandingQuery } from "./api.gen";
import { TabbedPage } from "./TabbedPage";
import { TABS } from "./tabs";

export default function Timeclock() {
  return (
    <Loaded query={useQuery(StandingQuery, {})}>
      {({ timeclockStanding: { managesOthers, toDecide } }) => (
        <TabbedPage
          base="/timeclock"
          tabs={TABS.filter((tab) => managesOthers || !tab.managers)}
          counts={{ corrections: toDecide }}
        />
      )}
    </Loaded>
  );
}
