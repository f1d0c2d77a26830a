import { Badge, Button, Group, Radio, SegmentedControl, Stack, Text } from "@mantine/core";
import { Database, Sparkles, Table2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link } from "react-router";
import { useMutation, useQuery } from "@/api/hooks";
import { useCan } from "@/api/me";
import { useCommon } from "@/i18n/common";
import { confirm, notify } from "@/ui/overlays";
import { SearchBox } from "@/ui/SearchBox";
import { Empty, Loaded } from "@/ui/states";
import { SourcesQuery, SummariseMutation, TablesQuery } from "../api.gen";
import { CodeInput } from "../CodeInput";
import type { Definition } from "../definition";
import { FRESH_MS } from "./catalogue";
import { Guide } from "./Guide";
import { Joins } from "./Joins";
import { FieldError } from "./parts";
import { type StepProps, WITHOUT_TABLE } from "./steps";
import classes from "./wizard.module.css";
import { useWords } from "./words";

const ENGINES: Record<string, string> = { postgres: "PostgreSQL", mysql: "MySQL", mssql: "SQL Server" };

/** Changes where the rows come from, once the person agrees to lose what was built on the old place. */
function useRestart({ definition, draft }: StepProps) {
  const t = useWords();
  const { table, ...rest } = definition;
  const built = Object.entries(rest).some(([part, value]) => part in WITHOUT_TABLE && String(value));
  return async (parts: Definition) => {
    if (built && !(await confirm({ title: t.restartTitle, message: t.restartHint, action: t.restart }))) return false;
    draft.change({ ...WITHOUT_TABLE, ...parts }, { listed: undefined });
    return true;
  };
}

function Choice({ value, title, children }: { value: string; title: ReactNode; children: ReactNode }) {
  return (
    <Radio
      value={value}
      label={title}
      description={children}
      className={classes.choice}
      classNames={{ description: classes.about }}
    />
  );
}

export function SourceStep(props: StepProps) {
  const t = useWords();
  const sources = useQuery(SourcesQuery, {});
  const restart = useRestart(props);
  const can = useCan();
  return (
    <Loaded query={sources}>
      {({ toolSources }) =>
        toolSources.length ? (
          <Radio.Group
            aria-label={t.steps.source.name}
            value={props.definition.source ?? null}
            error={props.errorAt("source")}
            onChange={(source) => restart({ source })}
          >
            <div className={classes.choices}>
              {toolSources.map(({ code, name, engine, timeZone }) => (
                <Choice key={code} value={code} title={name}>
                  {[code, ENGINES[engine] ?? engine, timeZone].join(" · ")}
                </Choice>
              ))}
            </div>
          </Radio.Group>
        ) : (
          <Empty icon={Database} title={t.noSources} hint={t.noSourcesHint}>
            {can("sources.manage") && (
              <Button component={Link} to="/admin/sources" variant="default">
                {t.addSource}
              </Button>
            )}
          </Empty>
        )
      }
    </Loaded>
  );
}

function TablePicker({ source, onPick }: { source: string; onPick: (table: string) => void }) {
  const t = useWords();
  const common = useCommon();
  const [named, setNamed] = useState("");
  const [said, setSaid] = useState(new Map<string, string>());
  const found = useQuery(TablesQuery, { source, named }, { keepPrevious: true, staleTime: FRESH_MS });
  const tables = found.data?.catalogueTables.tables ?? [];
  const summarise = useMutation(SummariseMutation, {
    refreshes: [],
    onSuccess: ({ summariseTables }) => {
      // Without a model, a summary is the table's own comment.
      const fresh = summariseTables.filter(({ summary }) => summary && !tables.some((t) => t.comment === summary));
      if (!fresh.length) notify(t.noSummaries);
      setSaid(new Map([...said, ...fresh.map(({ table, summary }) => [table, summary] as const)]));
    },
  });
  return (
    <Stack gap="xs">
      <Group gap="xs">
        <SearchBox flex="1 1 10rem" label={t.findTable} onSearch={setNamed} />
        <Button
          variant="default"
          leftSection={<Sparkles size={16} />}
          disabled={!tables.length}
          loading={summarise.isPending}
          onClick={() => summarise.mutate({ source, tables: tables.map(({ name }) => name) })}
        >
          {t.describe}
        </Button>
      </Group>
      <Loaded query={found}>
        {({ catalogueTables: { matching } }) => (
          <div className={classes.choices}>
            {tables.map(({ name, isView, comment, columns }) => (
              <button key={name} type="button" className={classes.choice} onClick={() => onPick(name)}>
                <b>{name}</b> {isView && <Badge color="gray">{t.view}</Badge>}{" "}
                {said.has(name) && <Badge color="violet">{t.byModel}</Badge>}
                <span className={classes.about}>
                  {said.get(name) ?? (comment || columns.map(({ label }) => label).join(", "))}
                </span>
              </button>
            ))}
            {!matching && <Empty icon={Table2} title={named ? common.noMatches : t.noTables} />}
            {matching > tables.length && (
              <Text size="sm" c="dimmed">
                {t.moreTables(matching - tables.length)}
              </Text>
            )}
          </div>
        )}
      </Loaded>
    </Stack>
  );
}

export function TableStep(props: StepProps) {
  const t = useWords();
  const { definition, draft, catalogue, errorAt } = props;
  const { source = "", table, query } = definition;
  const [picking, setPicking] = useState(false);
  const restart = useRestart(props);
  const pick = async (name: string) => (name === table || (await restart({ table: name }))) && setPicking(false);
  return (
    <>
      <SegmentedControl
        aria-label={t.mode}
        mr="auto"
        data={[
          { value: "table", label: t.aTable },
          { value: "query", label: t.aQuery },
        ]}
        value={query === undefined ? "table" : "query"}
        onChange={(mode) => restart(mode === "query" ? { query: "" } : {})}
      />
      {query !== undefined ? (
        <CodeInput
          label={t.query}
          description={t.queryHint}
          placeholder="SELECT …"
          value={query}
          error={errorAt("query")}
          onChange={(query) => draft.change({ query })}
        />
      ) : !table || picking ? (
        <TablePicker source={source} onPick={pick} />
      ) : (
        <>
          <Group className={classes.chosen} wrap="nowrap" gap="sm">
            <Table2 size={18} />
            <div>
              <b>{table}</b>
              <span className={classes.about}>{catalogue.tables[0]?.entry?.table.comment}</span>
            </div>
            <Button variant="default" size="xs" ml="auto" flex="none" onClick={() => setPicking(true)}>
              {t.change}
            </Button>
          </Group>
          <FieldError message={errorAt("table")} />
          <Guide {...props} />
          <Joins {...props} />
        </>
      )}
    </>
  );
}
