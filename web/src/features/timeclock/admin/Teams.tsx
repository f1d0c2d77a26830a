import { MultiSelect, TextInput } from "@mantine/core";
import { useDebouncedState } from "@mantine/hooks";
import { UsersRound } from "lucide-react";
import { request } from "@/api/graphql";
import { usePages, useQuery } from "@/api/hooks";
import { useCommon } from "@/i18n/common";
import { RowMenu } from "@/ui/buttons";
import { PagedTable } from "@/ui/DataTable";
import { Empty } from "@/ui/states";
import { EditDialog } from "../EditDialog";
import { AccountsQuery, DeleteTeamMutation, SaveTeamMutation, type TeamFragment, TeamsQuery } from "./api.gen";
import { AddButton, Lead, useRows } from "./parts";
import { useWords } from "./words";

export default function Teams() {
  const t = useWords();
  const teams = usePages(TeamsQuery, {}, (data) => data.timeclockTeams);
  const rows = useRows<TeamFragment>(DeleteTeamMutation);
  return (
    <>
      <Lead text={t.teamsLead}>
        <AddButton label={t.addTeam} onClick={rows.add} />
      </Lead>
      <PagedTable
        label={t.teams}
        pages={teams}
        rowKey={({ id }) => id}
        empty={<Empty icon={UsersRound} />}
        columns={[
          { header: t.name, cell: ({ name }) => name },
          { header: t.managers, cell: ({ managers }) => managers.map(({ name }) => name).join(", ") || "–" },
          { header: t.staff, numeric: true, cell: ({ size }) => size },
        ]}
        actions={(row) => <RowMenu name={row.name} actions={[rows.edit(row), rows.remove(row, row.name)]} />}
      />
      {rows.open && <TeamDialog team={rows.open.row} onClose={rows.close} />}
    </>
  );
}

function TeamDialog({ team, onClose }: { team?: TeamFragment; onClose: () => void }) {
  const t = useWords();
  const common = useCommon();
  const [search, setSearch] = useDebouncedState("", 200);
  const found = useQuery(AccountsQuery, { search }, { keepPrevious: true }).data?.timeclockAccounts.nodes ?? [];
  return (
    <EditDialog
      title={team?.name ?? t.addTeam}
      initial={{ name: team?.name ?? "", managers: team?.managers ?? [] }}
      onClose={onClose}
      save={({ name, managers }) =>
        request(SaveTeamMutation, { id: team?.id, name, managerIds: managers.map(({ id }) => id) })
      }
    >
      {(form) => {
        const known = [...new Map([...form.values.managers, ...found].map((one) => [one.id, one])).values()];
        return (
          <>
            <TextInput label={t.name} required data-autofocus {...form.getInputProps("name")} />
            <MultiSelect
              label={t.managers}
              searchable
              hidePickedOptions
              nothingFoundMessage={common.noMatches}
              filter={({ options }) => options}
              data={known.map(({ id, name, email }) => ({ value: id, label: `${name} (${email})` }))}
              value={form.values.managers.map(({ id }) => id)}
              onSearchChange={setSearch}
              onChange={(ids) => form.setValues({ managers: known.filter(({ id }) => ids.includes(id)) })}
            />
          </>
        );
      }}
    </EditDialog>
  );
}
