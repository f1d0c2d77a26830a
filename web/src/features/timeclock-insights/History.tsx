import { Anchor, Button } from "@mantine/core";
import { CalendarRange } from "lucide-react";
import { useState } from "react";
import { Link } from "react-router";
import { useMutation, useQuery } from "@/api/hooks";
import { useCan } from "@/api/me";
import { useFormat } from "@/i18n/format";
import { Section } from "@/ui/Page";
import { SearchBox } from "@/ui/SearchBox";
import { Empty, Loaded } from "@/ui/states";
import { SummariesQuery, WriteSummariesMutation } from "./api.gen";
import classes from "./insights.module.css";
import { Cut, Marked, weekLink } from "./marks";
import { Patterns } from "./Patterns";
import { PersonSelect, type Reach, TeamSelect, useWhom, WithReach } from "./whom";
import { useWords } from "./words";

export default function History() {
  return <WithReach>{(reach) => <Past reach={reach} />}</WithReach>;
}

function Past({ reach }: { reach: Reach }) {
  const t = useWords();
  const format = useFormat();
  const can = useCan();
  const whom = useWhom(reach);
  const [search, setSearch] = useState("");
  const write = useMutation(WriteSummariesMutation, { success: t.writing });
  const query = useQuery(
    SummariesQuery,
    { whom, search },
    { keepPrevious: true, refetchInterval: write.isSuccess && !search && 3000 },
  );
  return (
    <>
      {reach.manages && (
        <div className={classes.filters}>
          <TeamSelect reach={reach} />
          <PersonSelect reach={reach} otherwise={t.everyone} />
        </div>
      )}
      <Patterns key={JSON.stringify(whom)} whom={whom} />
      <Section
        title={t.summaries}
        description={t.summariesHint}
        actions={
          can("timeclock.manage") && (
            <Button variant="default" loading={write.isPending} onClick={() => write.mutate({})}>
              {t.writeNow}
            </Button>
          )
        }
      >
        <SearchBox label={t.findWeeks} onSearch={setSearch} />
        <Loaded query={query}>
          {({ timeclockSummaries: { listed, total } }) => (
            <>
              {!listed.length && <Empty icon={CalendarRange} title={t.noSummaries} />}
              <ul className={classes.marked}>
                {listed.map(({ employeeId, name, monday, status, text }) => (
                  <Marked
                    key={`${employeeId} ${monday}`}
                    status={status}
                    title={
                      <Anchor component={Link} inherit to={weekLink(employeeId, monday)}>
                        {reach.manages && `${name} · `}
                        {t.weekOf(format.date(monday))}
                      </Anchor>
                    }
                  >
                    {text}
                  </Marked>
                ))}
              </ul>
              <Cut shown={listed.length} total={total} />
            </>
          )}
        </Loaded>
      </Section>
    </>
  );
}
