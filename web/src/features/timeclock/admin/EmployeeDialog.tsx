import { NativeSelect, TextInput } from "@mantine/core";
import { request } from "@/api/graphql";
import { useQuery } from "@/api/hooks";
import { EditDialog } from "../EditDialog";
import { type EmployeeFragment, PlacesQuery, SaveEmployeeMutation } from "./api.gen";
import { namedOptions, Pair } from "./parts";
import { useWords } from "./words";

export function EmployeeDialog({ employee, onClose }: { employee?: EmployeeFragment; onClose: () => void }) {
  const t = useWords();
  const places = useQuery(PlacesQuery, {}).data;
  const centres = places?.timeclockCentres.nodes;
  const onlyCentre = !employee && centres?.length === 1 ? centres[0]?.id : undefined;
  const initial = {
    name: employee?.name ?? "",
    code: employee?.code ?? "",
    email: employee?.placement.accountEmail ?? employee?.email ?? "",
    taxId: employee?.taxId ?? "",
    bornOn: employee?.bornOn ?? "",
    leftOn: employee?.leftOn ?? "",
    teamId: employee?.teamId ?? "",
    centreId: employee?.centreId ?? undefined,
  };
  return (
    <EditDialog
      title={employee?.name ?? t.addEmployee}
      size="lg"
      initial={initial}
      onClose={onClose}
      save={({ bornOn, leftOn, teamId, centreId = onlyCentre, ...texts }) => {
        const optional = { bornOn: bornOn || null, leftOn: leftOn || null, teamId: teamId || null };
        const details = { ...texts, ...optional, centreId: centreId || null };
        return request(SaveEmployeeMutation, { id: employee?.id, employee: details });
      }}
    >
      {(form) => (
        <>
          <TextInput label={t.name} required data-autofocus {...form.getInputProps("name")} />
          <TextInput type="email" label={t.email} description={t.emailHint} {...form.getInputProps("email")} />
          <Pair>
            <NativeSelect
              label={t.team}
              data={namedOptions(t.none, places?.timeclockTeams.nodes)}
              {...form.getInputProps("teamId")}
            />
            <NativeSelect
              label={t.centre}
              data={namedOptions(t.none, centres)}
              {...form.getInputProps("centreId")}
              value={form.values.centreId ?? onlyCentre ?? ""}
            />
            <TextInput label={t.code} {...form.getInputProps("code")} />
            <TextInput label={t.personalTaxId} {...form.getInputProps("taxId")} />
            <TextInput type="date" label={t.bornOn} description={t.bornOnHint} {...form.getInputProps("bornOn")} />
            <TextInput type="date" label={t.lastDay} description={t.leftOnHint} {...form.getInputProps("leftOn")} />
          </Pair>
        </>
      )}
    </EditDialog>
  );
}
