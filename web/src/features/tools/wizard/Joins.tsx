import { Text } from "@mantine/core";
import { type Join, nameFor, unused } from "../definition";
import { Adder, Part, Rows } from "./parts";
import type { StepProps } from "./steps";
import { useWords } from "./words";

export function Joins({ definition: { joins = [] }, draft, catalogue: { tables }, errorAt }: StepProps) {
  const t = useWords();
  const aliases = tables.map(({ alias }) => alias);
  const ways = tables.flatMap(({ alias: to, entry }) => entry?.joins.map((way) => ({ ...way, to })) ?? []);
  type Way = (typeof ways)[number];

  const follows = (join: Join, index: number, way: Way) =>
    way.table.name === tables[index + 1]?.entry?.table.name &&
    (join.to ? join.to === way.to : aliases.indexOf(way.to) <= index) &&
    (!join.via?.length || String(join.via) === String(way.via));
  const wayOf = (join: Join, index: number) => ways.find((way) => follows(join, index, way));
  const taken = joins.map(wayOf);
  // The key that brought a table in leads only back to where it came from.
  const leadsBack = (way: Way) => {
    const came = taken[aliases.indexOf(way.to) - 1];
    const parent = came && tables[aliases.indexOf(came.to)]?.entry?.table.name;
    return parent === way.table.name && parent !== came?.table.name && String(came?.via) === String(way.via);
  };
  const free = ways.filter((way) => !taken.includes(way) && !leadsBack(way));
  const describe = ({ to, via }: Way) => t.linkedBy(to, via.join(", "));

  function add(way: Way | undefined) {
    if (!way) return;
    const { table, to, via } = way;
    const name = aliases.includes(table.alias) ? unused(nameFor(table.alias), aliases) : undefined;
    draft.change({ joins: [...joins, { table: table.name, to, via, name }] });
  }

  return (
    <Part title={t.joins} lead={free.length || joins.length ? t.joinsLead : t.noJoins}>
      <Rows
        path="joins"
        items={joins}
        errorAt={errorAt}
        nameOf={(join) => join.name ?? join.table}
        onChange={(joins) => draft.change({ joins })}
      >
        {(join, _, index) => (
          <div>
            <Text size="sm" fw={500}>
              {join.name ? `${join.name} (${join.table})` : join.table}
            </Text>
            <Text size="xs" c="dimmed">
              {taken[index] && `${describe(taken[index])}. ${taken[index].many ? t.repeats(taken[index].to) : ""}`}
            </Text>
          </div>
        )}
      </Rows>
      {free.length > 0 && (
        <Adder
          label={t.addJoin}
          data={free.map((way, index) => ({ value: String(index), label: `${way.table.name} · ${describe(way)}` }))}
          onAdd={(index) => add(free[Number(index)])}
        />
      )}
    </Part>
  );
}
