import { Anchor, Badge, Button, Checkbox, Group, NativeSelect, Stack, Tabs, Text, TextInput } from "@mantine/core";
import { ScrollText, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { usePages, useQuery } from "@/api/hooks";
import { useCommon } from "@/i18n/common";
import { useFormat } from "@/i18n/format";
import { PagedTable } from "@/ui/DataTable";
import { Page } from "@/ui/Page";
import { SearchBox } from "@/ui/SearchBox";
import { Empty } from "@/ui/states";
import { AuditActionsQuery, AuditedToolCallsQuery, AuditLogQuery } from "./api.gen";
import { Details } from "./Details";
import { useWords } from "./words";

type Who = { personId: string | null; email: string };
type ListProps = {
  scope: { personId: string | null; since: string | null; until: string | null };
  /** The controls that set the scope, which both lists share. */
  controls: ReactNode;
  onPerson: (who: Who) => void;
};

export default function Audit() {
  const t = useWords();
  const [who, setWho] = useState<Who>();
  const [since, setSince] = useState("");
  const [until, setUntil] = useState("");
  const day = (label: string, value: string, set: (day: string) => void) => (
    <TextInput
      type="date"
      label={label}
      flex="1 1 140px"
      max="9999-12-31"
      value={value}
      onChange={(event) => set(event.currentTarget.value)}
    />
  );
  const shared: ListProps = {
    scope: { personId: who?.personId ?? null, since: since || null, until: until || null },
    onPerson: setWho,
    controls: (
      <>
        {day(t.since, since, setSince)}
        {day(t.until, until, setUntil)}
        {who && (
          <Button variant="light" maw="100%" rightSection={<X size={14} />} onClick={() => setWho(undefined)}>
            {t.only(who.email)}
          </Button>
        )}
      </>
    ),
  };
  return (
    <Page title={t.title} description={t.lead}>
      <Tabs defaultValue="changes" keepMounted={false}>
        <Tabs.List mb="md">
          <Tabs.Tab value="changes">{t.changes}</Tabs.Tab>
          <Tabs.Tab value="calls">{t.calls}</Tabs.Tab>
        </Tabs.List>
        <Tabs.Panel value="changes">
          <Changes {...shared} />
        </Tabs.Panel>
        <Tabs.Panel value="calls">
          <Calls {...shared} />
        </Tabs.Panel>
      </Tabs>
    </Page>
  );
}

function Changes({ scope, controls, onPerson }: ListProps) {
  const t = useWords();
  const format = useFormat();
  const [text, setText] = useState("");
  const [action, setAction] = useState("");
  const actions = useQuery(AuditActionsQuery, {}).data?.auditActions ?? [];
  const entries = usePages(AuditLogQuery, { ...scope, text, action: action || null }, (data) => data.auditLog);
  return (
    <Stack>
      <Group gap="xs" align="flex-end">
        <SearchBox label={t.search} flex="6 1 260px" onSearch={setText} />
        <NativeSelect
          aria-label={t.action}
          flex="2 1 220px"
          value={action}
          onChange={(event) => setAction(event.currentTarget.value)}
          data={[{ value: "", label: t.anyAction }, ...actions.map((value) => ({ value, label: t.named(value) }))]}
        />
        {controls}
      </Group>
      <PagedTable
        label={t.changes}
        pages={entries}
        rowKey={({ id }) => id}
        empty={<Empty icon={ScrollText} title={useCommon().noMatches} />}
        columns={[
          {
            header: t.action,
            width: "28%",
            cell: ({ action, target }) => (
              <Titled title={t.named(action)} note={target} alarming={/^sign_in\.(fail|lock)/.test(action)} />
            ),
          },
          {
            header: t.who,
            width: "24%",
            cell: (entry) => <Person who={entry} note={entry.address} onPerson={onPerson} />,
          },
          { header: t.details, cell: ({ details }) => <Details value={details} /> },
          {
            header: t.when,
            width: 170,
            cell: ({ createdAt }) => <time title={createdAt}>{format.dateTime(createdAt)}</time>,
          },
        ]}
      />
    </Stack>
  );
}

function Calls({ scope, controls, onPerson }: ListProps) {
  const t = useWords();
  const format = useFormat();
  const [tool, setTool] = useState("");
  const [failed, setFailed] = useState(false);
  const calls = usePages(AuditedToolCallsQuery, { ...scope, tool, failed }, (data) => data.auditedToolCalls);
  return (
    <Stack>
      <Group gap="xs" align="flex-end">
        <SearchBox label={t.searchTool} flex="6 1 260px" onSearch={setTool} />
        {controls}
        <Checkbox
          label={t.onlyFailed}
          p={8}
          checked={failed}
          onChange={(event) => setFailed(event.currentTarget.checked)}
        />
      </Group>
      <PagedTable
        label={t.calls}
        pages={calls}
        rowKey={({ id }) => id}
        empty={<Empty icon={ScrollText} title={useCommon().noMatches} />}
        columns={[
          {
            header: t.tool,
            cell: (call) => <Titled title={call.tool} note={`${format.number(call.durationMs)} ms`} />,
          },
          {
            header: t.who,
            cell: (call) => (
              <Person who={call} note={call.via ? `${call.channel} · ${call.via}` : call.channel} onPerson={onPerson} />
            ),
          },
          { header: t.arguments, cell: (call) => <Details value={call.arguments} /> },
          {
            header: t.outcome,
            width: 140,
            cell: ({ outcome }) =>
              outcome === "ok" ? <Badge color="green">{t.ok}</Badge> : <Badge color="red">{outcome}</Badge>,
          },
          {
            header: t.when,
            width: 170,
            cell: ({ createdAt }) => <time title={createdAt}>{format.dateTime(createdAt)}</time>,
          },
        ]}
      />
    </Stack>
  );
}

function Titled({ title, note, alarming }: { title: ReactNode; note: string; alarming?: boolean }) {
  return (
    <div style={{ overflowWrap: "anywhere" }}>
      <Text size="sm" fw={500} c={alarming ? "var(--mantine-color-error)" : undefined}>
        {title}
      </Text>
      <Text size="xs" c="dimmed">
        {note}
      </Text>
    </div>
  );
}

function Person({ who, note, onPerson }: { who: Who; note: string; onPerson: ListProps["onPerson"] }) {
  const t = useWords();
  const link = (
    <Anchor component="button" size="sm" ta="start" title={t.only(who.email)} onClick={() => onPerson(who)}>
      {who.email}
    </Anchor>
  );
  return <Titled title={who.personId ? link : who.email || "—"} note={note} />;
}
