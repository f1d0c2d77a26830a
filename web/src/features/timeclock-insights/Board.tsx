import { Anchor, Badge, Group, Text } from "@mantine/core";
import { Users } from "lucide-react";
import { useState } from "react";
import { Link } from "react-router";
import { useQuery } from "@/api/hooks";
import { useFormat } from "@/i18n/format";
import { DataTable } from "@/ui/DataTable";
import { Initials } from "@/ui/Initials";
import { SearchBox } from "@/ui/SearchBox";
import { Empty, Loaded } from "@/ui/states";
import { BoardQuery } from "./api.gen";
import classes from "./insights.module.css";
import { Cut, hours, weekLink } from "./marks";
import { TeamSelect, useChoices, WithReach } from "./whom";
import { useWords } from "./words";

type Seat = BoardQuery["timeclockBoard"]["seats"][number];
type Presence = Seat["presence"];

const COLOURS: Partial<Record<Presence, string>> = {
  MISSING: "red",
  WORKING: "green",
  PAUSED: "yellow",
  ON_LEAVE: "blue",
};

export default function Board() {
  const t = useWords();
  const format = useFormat();
  const [chosen] = useChoices();
  const [presence, setPresence] = useState<Presence>();
  const [search, setSearch] = useState("");
  const board = useQuery(
    BoardQuery,
    { teamId: chosen("team"), presence, search },
    { keepPrevious: true, refetchInterval: 60_000 },
  );

  const person = ({ employeeId, name, team }: Seat) => (
    <Group gap="sm" wrap="nowrap">
      <Initials name={name} />
      <div>
        <Anchor component={Link} to={weekLink(employeeId)} size="sm" fw={500}>
          {name}
        </Anchor>
        <Text size="xs" c="dimmed">
          {team}
        </Text>
      </div>
    </Group>
  );
  const now = ({ presence, clock, leave, unclosedDay }: Seat) => {
    const isDue = presence === "MISSING" || presence === "DUE_LATER";
    const when = clock && (isDue ? t.due(clock) : presence === "FINISHED" ? clock : t.since(clock));
    return (
      <Group gap="4px 8px">
        <Badge color={COLOURS[presence] ?? "gray"}>{t.presence[presence]}</Badge>
        <Text span size="sm" c="dimmed">
          {leave ? t.leave[leave] : when}
        </Text>
        {unclosedDay && <Badge color="orange">{t.unclosed(format.day(unclosedDay))}</Badge>}
      </Group>
    );
  };
  const week = ({ week: { workedSeconds, expectedSeconds, incomplete } }: Seat) => (
    <div className={classes.gauge}>
      <span>
        {incomplete ? `${t.atLeast} ` : ""}
        {hours(workedSeconds)} {!!expectedSeconds && <small>{t.of(hours(expectedSeconds))}</small>}
      </span>
      {!!expectedSeconds && (
        <div>
          <i
            data-over={workedSeconds > expectedSeconds || undefined}
            style={{ width: `${Math.min(100, (100 * workedSeconds) / expectedSeconds)}%` }}
          />
        </div>
      )}
    </div>
  );

  return (
    <>
      <div className={classes.filters}>
        <SearchBox onSearch={setSearch} />
        <WithReach>{(reach) => <TeamSelect reach={reach} />}</WithReach>
      </div>
      <Loaded query={board}>
        {({ timeclockBoard: { counts, seats, matching } }) => (
          <>
            <fieldset className={classes.counts} aria-label={t.now}>
              {counts
                .filter((count) => count.people || count.presence === "MISSING" || count.presence === presence)
                .map((count) => (
                  <button
                    key={count.presence}
                    type="button"
                    aria-pressed={count.presence === presence}
                    onClick={() => setPresence(count.presence === presence ? undefined : count.presence)}
                  >
                    <b>{format.number(count.people)}</b> {t.presence[count.presence]}
                  </button>
                ))}
            </fieldset>
            <DataTable
              label={t.board}
              rows={seats}
              rowKey={(seat) => seat.employeeId}
              empty={<Empty icon={Users} title={t.nobody} />}
              columns={[
                { header: t.person, cell: person },
                { header: t.now, cell: now },
                {
                  header: t.today,
                  cell: (seat) =>
                    seat.workedSeconds === null ? t.unknown : seat.workedSeconds ? hours(seat.workedSeconds) : "—",
                  numeric: true,
                },
                { header: t.thisWeek, cell: week, width: 220 },
              ]}
            />
            <Cut shown={seats.length} total={matching} />
          </>
        )}
      </Loaded>
    </>
  );
}
