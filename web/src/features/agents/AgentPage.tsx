import { Anchor, Badge, Button, Text } from "@mantine/core";
import { History } from "lucide-react";
import { useState } from "react";
import { Link, useParams } from "react-router";
import { useMutation, usePages, useQuery } from "@/api/hooks";
import { useFormat } from "@/i18n/format";
import { RowMenu } from "@/ui/buttons";
import { PagedTable } from "@/ui/DataTable";
import { Dialog } from "@/ui/Dialog";
import { Form } from "@/ui/Form";
import { Page, Section } from "@/ui/Page";
import { Empty, Loaded } from "@/ui/states";
import { CodeInput } from "../tools/CodeInput";
import { AgentQuery, RunsQuery, SaveMutation, VersionsQuery } from "./api.gen";
import { Moments, Status, useAgentActions } from "./parts";
import { useSchedules } from "./schedule";
import { useWords } from "./words";

function Runs({ id }: { id: string }) {
  const [t, format] = [useWords(), useFormat()];
  const runs = usePages(RunsQuery, { id }, (data) => data.agentRuns, { refetchInterval: 5000 });
  return (
    <Section title={t.runs} plain>
      <PagedTable
        label={t.runs}
        pages={runs}
        rowKey={(run) => run.id}
        empty={<Empty icon={History} title={t.noRuns} hint={t.noRunsHint} />}
        columns={[
          {
            header: t.started,
            cell: (run) => (
              <Anchor component={Link} to={`/agents/runs/${run.id}`} size="sm" fw={500}>
                {format.dateTime(run.createdAt)}
              </Anchor>
            ),
          },
          { header: t.how, cell: ({ trigger }) => t.triggers[trigger] },
          {
            header: t.result,
            cell: (run) => (
              <>
                <Status run={run} />
                {run.failure && (
                  <Text size="xs" c="dimmed" mt={2} maw={420}>
                    {run.failure}
                  </Text>
                )}
              </>
            ),
          },
          { header: t.version, cell: ({ version }) => version, numeric: true },
        ]}
      />
    </Section>
  );
}

function Versions({ id, current }: { id: string; current?: number }) {
  const [t, format] = [useWords(), useFormat()];
  const versions = usePages(VersionsQuery, { id }, (data) => data.agentVersions);
  const [open, setOpen] = useState<NonNullable<typeof versions.data>[number]>();
  const close = () => setOpen(undefined);
  const restore = useMutation(SaveMutation, { inline: true, onSuccess: close });
  const yaml = <CodeInput aria-label="YAML" readOnly value={open?.yaml} />;
  return (
    <Section title={t.versions} plain>
      <PagedTable
        label={t.versions}
        pages={versions}
        rowKey={({ number }) => number}
        actions={(version) => (
          <Button size="xs" variant="default" onClick={() => setOpen(version)}>
            {t.view}
          </Button>
        )}
        columns={[
          {
            header: t.version,
            cell: ({ number }) => (
              <>
                {t.versionNumber(number)} {number === current && <Badge ml={6}>{t.inUse}</Badge>}
              </>
            ),
          },
          { header: t.saved, cell: ({ createdAt }) => format.dateTime(createdAt) },
        ]}
      />
      {open && (
        <Dialog title={t.versionNumber(open.number)} size="lg" onClose={close}>
          {open.number === current ? (
            yaml
          ) : (
            <Form
              action={restore}
              submit={t.restore}
              onCancel={close}
              onSubmit={() => restore.mutate({ id, definition: open.definition })}
            >
              {yaml}
            </Form>
          )}
        </Dialog>
      )}
    </Section>
  );
}

export default function AgentPage() {
  const [t, schedules, actionsOf] = [useWords(), useSchedules(), useAgentActions()];
  const { id = "" } = useParams();
  return (
    <Loaded query={useQuery(AgentQuery, { id })}>
      {({ agent }) => {
        const { run, rehearse, edit, pause, remove } = actionsOf(agent);
        const buttons = [edit, rehearse, run].map(({ label, icon: Icon, onClick }) => (
          <Button
            key={label}
            px="sm"
            variant={label === run.label ? "filled" : "default"}
            leftSection={<Icon size={16} />}
            onClick={onClick}
          >
            {label}
          </Button>
        ));
        return (
          <Page
            title={agent.title}
            back={{ to: "/agents", label: t.agents }}
            description={
              <>
                {agent.schedule ? `${schedules.said(agent.schedule)} (${agent.timeZone})` : t.byHand}
                {agent.isPaused && (
                  <Badge color="yellow" ml={8}>
                    {t.paused}
                  </Badge>
                )}
              </>
            }
            actions={
              <>
                {buttons}
                <RowMenu name={agent.title} actions={[pause, remove]} />
              </>
            }
          >
            {agent.nextRuns.length > 0 && (
              <Section title={t.nextRuns} plain>
                <Moments moments={agent.nextRuns} zone={agent.timeZone} />
              </Section>
            )}
            <Runs id={id} />
            <Versions id={id} current={agent.version?.number} />
          </Page>
        );
      }}
    </Loaded>
  );
}
