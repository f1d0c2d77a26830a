import { Button, Fieldset, Group, SimpleGrid, Stack, Text, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { Building2, LocateFixed, X } from "lucide-react";
import { request } from "@/api/graphql";
import { useMutation, usePages, useQuery } from "@/api/hooks";
import { useCommon } from "@/i18n/common";
import { useFormat } from "@/i18n/format";
import { IconButton, RowMenu } from "@/ui/buttons";
import { PagedTable } from "@/ui/DataTable";
import { Form } from "@/ui/Form";
import { notifyError } from "@/ui/overlays";
import { Section } from "@/ui/Page";
import { Empty, Loaded } from "@/ui/states";
import { EditDialog } from "../EditDialog";
import { today } from "../time";
import {
  type CentreFragment,
  CentresQuery,
  CompanyQuery,
  DeleteCentreMutation,
  SaveCentreMutation,
  SaveCompanyMutation,
} from "./api.gen";
import { AddButton, DecimalInput, Lead, numberOf, Pair, useRows, ZoneSelect } from "./parts";
import { useWords } from "./words";

export default function Centres() {
  const t = useWords();
  const format = useFormat();
  const centres = usePages(CentresQuery, {}, (data) => data.timeclockCentres);
  const company = useQuery(CompanyQuery, {});
  const rows = useRows<CentreFragment>(DeleteCentreMutation);
  const year = today().slice(0, 4);
  return (
    <>
      <Lead text={t.centresLead}>
        <AddButton label={t.addCentre} onClick={rows.add} />
      </Lead>
      <PagedTable
        label={t.centres}
        pages={centres}
        rowKey={({ id }) => id}
        empty={<Empty icon={Building2} />}
        columns={[
          { header: t.name, cell: ({ name }) => name },
          { header: t.timeZone, cell: ({ timeZone }) => timeZone },
          { header: t.geofence, cell: ({ radiusMetres }) => (radiusMetres ? `${format.number(radiusMetres)} m` : "–") },
          {
            header: `${t.holidays} ${year}`,
            numeric: true,
            cell: ({ holidays }) => holidays.filter(({ day }) => day.startsWith(year)).length,
          },
        ]}
        actions={(row) => <RowMenu name={row.name} actions={[rows.edit(row), rows.remove(row, row.name)]} />}
      />
      <Section title={t.company} description={t.companyLead}>
        <Loaded query={company}>{(data) => <CompanyForm company={data.timeclockCompany} />}</Loaded>
      </Section>
      {rows.open && <CentreDialog centre={rows.open.row} onClose={rows.close} />}
    </>
  );
}

function CompanyForm({ company }: { company: CompanyQuery["timeclockCompany"] }) {
  const t = useWords();
  const form = useForm({ initialValues: company ?? { legalName: "", taxId: "" } });
  const save = useMutation(SaveCompanyMutation, { inline: true, success: useCommon().saved });
  return (
    <Form inline action={save} onSubmit={() => save.mutate(form.values)}>
      <TextInput label={t.legalName} required flex="3 1 16rem" {...form.getInputProps("legalName")} />
      <TextInput label={t.taxId} required flex="1 1 8rem" {...form.getInputProps("taxId")} />
    </Form>
  );
}

function CentreDialog({ centre, onClose }: { centre?: CentreFragment; onClose: () => void }) {
  const t = useWords();
  const common = useCommon();
  const initial = {
    name: centre?.name ?? "",
    timeZone: centre?.timeZone ?? "Europe/Madrid",
    latitude: `${centre?.latitude ?? ""}`,
    longitude: `${centre?.longitude ?? ""}`,
    radius: `${centre?.radiusMetres ?? ""}`,
    holidays: (centre?.holidays ?? []).toReversed().map((holiday, key) => ({ ...holiday, key })),
  };
  return (
    <EditDialog
      title={centre?.name ?? t.addCentre}
      size="lg"
      initial={initial}
      onClose={onClose}
      save={({ name, timeZone, latitude, longitude, radius, holidays }) => {
        const fence = { latitude: numberOf(latitude), longitude: numberOf(longitude), radiusMetres: numberOf(radius) };
        const days = holidays.map(({ day, name }) => ({ day, name: name.trim() || t.holiday }));
        return request(SaveCentreMutation, { id: centre?.id, centre: { name, timeZone, ...fence, holidays: days } });
      }}
    >
      {(form) => (
        <>
          <Pair>
            <TextInput label={t.name} required data-autofocus {...form.getInputProps("name")} />
            <ZoneSelect label={t.timeZone} {...form.getInputProps("timeZone")} />
          </Pair>
          <Fieldset legend={t.geofence}>
            <Text size="xs" c="dimmed" mb="xs">
              {t.geofenceHint}
            </Text>
            <SimpleGrid cols={{ base: 1, xs: 3 }}>
              <DecimalInput label={t.latitude} {...form.getInputProps("latitude")} />
              <DecimalInput label={t.longitude} {...form.getInputProps("longitude")} />
              <TextInput inputMode="numeric" pattern="\d+" label={t.radius} {...form.getInputProps("radius")} />
            </SimpleGrid>
            <Button
              mt="sm"
              variant="default"
              leftSection={<LocateFixed size={16} />}
              onClick={() =>
                navigator.geolocation.getCurrentPosition(
                  ({ coords: { latitude, longitude } }) =>
                    form.setValues(({ radius }) => ({
                      latitude: latitude.toFixed(6),
                      longitude: longitude.toFixed(6),
                      radius: radius || "200",
                    })),
                  () => notifyError(new Error(t.noPosition)),
                )
              }
            >
              {t.useMyPosition}
            </Button>
          </Fieldset>
          <Fieldset legend={t.holidays}>
            <AddButton
              quiet
              label={t.addHoliday}
              onClick={() => form.insertListItem("holidays", { day: "", name: "", key: Math.random() }, 0)}
            />
            <Stack gap={6} mt="xs" mah={230} style={{ overflowY: "auto" }}>
              {form.values.holidays.map(({ key, day }, index) => (
                <Group key={key} gap={6} wrap="nowrap">
                  <TextInput type="date" aria-label={t.day} required {...form.getInputProps(`holidays.${index}.day`)} />
                  <TextInput aria-label={t.holiday} flex={1} {...form.getInputProps(`holidays.${index}.name`)} />
                  <IconButton
                    icon={X}
                    label={`${common.remove} ${day}`}
                    onClick={() => form.removeListItem("holidays", index)}
                  />
                </Group>
              ))}
            </Stack>
          </Fieldset>
        </>
      )}
    </EditDialog>
  );
}
