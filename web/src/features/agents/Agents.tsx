import { Anchor, Badge, Button, Text } from "@mantine/core";
import { Bot, Plus } from "lucide-react";
import { Link } from "react-router";
import { usePages } from "@/api/hooks";
import { useFormat } from "@/i18n/format";
import { RowMenu } from "@/ui/buttons";
import { PagedTable } from "@/ui/DataTable";
import { Page } from "@/ui/Page";
import { Empty } from "@/ui/states";
import { AgentsQuery } from "./api.gen";
import { Status, useAgentActions } from "./parts";
import { useSchedules } from "./schedule";
import { useWords } from "./words";

export default function Agents() {
  const [t, format, schedules, actionsOf] = [useWords(), useFormat(), useSchedules(), useAgentActions()];
  const agents = usePages(AgentsQuery, {}, (data) => data.agents, { refetchInterval: 10_000 });
  const add = (
    <Button component={Link} to="/agents/new" leftSection={<Plus size={16} />}>
      {t.add}
    </Button>
  );
  return (
    <Page title={t.agents} description={t.lead} actions={add}>
      <PagedTable
        label={t.agents}
        pages={agents}
        rowKey={({ id }) => id}
        empty={<Empty icon={Bot} title={t.none} hint={t.noneHint} />}
        actions={(agent) => <RowMenu name={agent.title} actions={Object.values(actionsOf(agent))} />}
        columns={[
          {
            header: t.agent,
            cell: ({ id, title }) => (
              <Anchor component={Link} to={`/agents/${id}`} size="sm" fw={500}>
                {title}
              </Anchor>
            ),
          },
          {
            header: t.schedule,
            cell: ({ schedule, isPaused, timeZone, nextRuns: [next] }) => (
              <>
                <Text size="sm">{schedule ? schedules.said(schedule) : t.byHand}</Text>
                {isPaused && <Badge color="yellow">{t.paused}</Badge>}
                {next && (
                  <Text size="xs" c="dimmed">
                    {t.next(schedules.moment(next, timeZone))}
                  </Text>
                )}
              </>
            ),
          },
          {
            header: t.lastRun,
            cell: ({ lastRun }) =>
              lastRun ? (
                <>
                  <Status run={lastRun} />
                  <Text size="xs" c="dimmed" mt={2}>
                    {format.ago(lastRun.createdAt)}
                  </Text>
                </>
              ) : (
                t.never
              ),
          },
        ]}
      />
    </Page>
  );
}
