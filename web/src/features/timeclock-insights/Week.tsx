import { Button, Group, Text } from "@mantine/core";
import { ChevronLeft, ChevronRight, Users } from "lucide-react";
import { useQuery } from "@/api/hooks";
import { useFormat } from "@/i18n/format";
import { IconButton } from "@/ui/buttons";
import { Section, Stat, Tiles } from "@/ui/Page";
import { Empty, Loaded } from "@/ui/states";
import { addDays } from "../timeclock/time";
import { WeekQuery } from "./api.gen";
import classes from "./insights.module.css";
import { FindingList, hours } from "./marks";
import { Timeline } from "./Timeline";
import { PersonSelect, useChoices, WithReach } from "./whom";
import { useWords } from "./words";

export default function Week() {
  const t = useWords();
  const [chosen, choose] = useChoices();
  return (
    <WithReach>
      {(reach) => (
        <>
          {reach.manages && (
            <div className={classes.filters}>
              <PersonSelect reach={reach} otherwise={reach.hasRecord ? t.me : t.anyone} />
            </div>
          )}
          {reach.hasRecord || chosen("person") ? (
            <OneWeek employeeId={chosen("person")} day={chosen("day")} onDay={(day) => choose({ day })} />
          ) : (
            <Empty icon={Users} title={t.anyone} />
          )}
        </>
      )}
    </WithReach>
  );
}

type Props = { employeeId?: string; day?: string; onDay: (day?: string) => void };

export function OneWeek({ employeeId, day, onDay }: Props) {
  const t = useWords();
  const format = useFormat();
  const query = useQuery(WeekQuery, { employeeId, day }, { keepPrevious: true, refetchInterval: 60_000 });
  return (
    <Loaded query={query}>
      {({ timeclockWeek: week }) => {
        const monday = week.days[0]?.day ?? week.today;
        const sunday = addDays(monday, 6);
        const { workedSeconds, expectedSeconds, projectedSeconds, incomplete } = week.hours;
        const known = (seconds: number | null) => (
          <span className={classes.figure}>{seconds === null ? t.unknown : hours(seconds)}</span>
        );
        const against = expectedSeconds === null ? t.noContract : t.of(hours(expectedSeconds));
        const paging = (
          <Group gap="xs" wrap="nowrap">
            <IconButton icon={ChevronLeft} size="lg" label={t.weekBefore} onClick={() => onDay(addDays(monday, -7))} />
            <Button variant="default" disabled={monday <= week.today && week.today <= sunday} onClick={() => onDay()}>
              {t.thisWeek}
            </Button>
            <IconButton icon={ChevronRight} size="lg" label={t.weekAfter} onClick={() => onDay(addDays(monday, 7))} />
          </Group>
        );
        return (
          <>
            <Tiles min={140}>
              <Stat
                label={incomplete ? `${t.worked} (${t.atLeast})` : t.worked}
                value={known(workedSeconds)}
                hint={against}
              />
              {week.today <= sunday && (
                <Stat label={t.projected} value={known(projectedSeconds)} hint={t.projectedHint} />
              )}
              {week.complementarySeconds ? (
                <Stat label={t.complementary} value={known(week.complementarySeconds)} />
              ) : (
                <Stat label={t.overtime} value={known(week.overtimeSeconds)} />
              )}
            </Tiles>
            <Section
              title={`${format.day(monday)} – ${format.date(sunday)}`}
              description={`${week.name} · ${t.timesIn(week.timeZone)}`}
              actions={paging}
            >
              <Timeline days={week.days} today={week.today} />
            </Section>
            <Section title={t.toReview}>
              {week.findings.length ? (
                <FindingList findings={week.findings} />
              ) : (
                <Text size="sm" c="dimmed">
                  {t.nothingWrong}
                </Text>
              )}
            </Section>
          </>
        );
      }}
    </Loaded>
  );
}
