import { Button, Group, PasswordInput, Text, Textarea, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { Pencil, Plus } from "lucide-react";
import { useState } from "react";
import { useMutation, usePages } from "@/api/hooks";
import { useMe } from "@/api/me";
import { useCommon } from "@/i18n/common";
import { useFormat } from "@/i18n/format";
import { IconButton, RowMenu } from "@/ui/buttons";
import { PagedTable } from "@/ui/DataTable";
import { Dialog } from "@/ui/Dialog";
import { Form } from "@/ui/Form";
import { Section } from "@/ui/Page";
import { useDataActions } from "../privacy/erasing";
import { useWords as usePrivacyWords } from "../privacy/words";
import {
  CreateOrganisationMutation,
  type OrganisationFragment,
  OrganisationsQuery,
  UpdateOrganisationMutation,
} from "./api.gen";
import { useWords } from "./words";

export function Installation() {
  const t = useWords();
  const format = useFormat();
  const organisations = usePages(OrganisationsQuery, {}, (data) => data.organisations);
  const [open, setOpen] = useState<OrganisationFragment | "new">();
  const close = () => setOpen(undefined);
  const data = useDataActions("organisation");
  const erasedLabel = usePrivacyWords().isErased;
  const ownId = useMe().organisation.id;
  return (
    <Section
      plain
      title={t.all}
      description={t.allLead}
      actions={
        <Button variant="default" leftSection={<Plus size={16} />} onClick={() => setOpen("new")}>
          {t.add}
        </Button>
      }
    >
      <PagedTable
        label={t.all}
        pages={organisations}
        rowKey={({ id }) => id}
        columns={[
          {
            header: t.name,
            cell: ({ name, isErased }) => (
              <div>
                <Text size="sm" fw={600}>
                  {name}
                </Text>
                {isErased && (
                  <Text size="xs" c="dimmed">
                    {erasedLabel}
                  </Text>
                )}
              </div>
            ),
          },
          { header: t.hosts, cell: ({ allowedHosts }) => allowedHosts.join(", ") || t.none },
          { header: t.folders, cell: ({ allowedFolders }) => allowedFolders.join(", ") || t.none },
          { header: t.people, numeric: true, cell: ({ activePeople }) => format.number(activePeople) },
        ]}
        actions={(row) => (
          <Group gap={4} wrap="nowrap" justify="flex-end">
            {!row.isErased && <IconButton icon={Pencil} label={t.edit(row.name)} onClick={() => setOpen(row)} />}
            <RowMenu
              name={row.name}
              actions={[row.isErased ? data.export(row) : row.id !== ownId && data.erase(row)]}
            />
          </Group>
        )}
      />
      {open === "new" ? <AddDialog onClose={close} /> : open && <EditDialog organisation={open} onClose={close} />}
      {data.dialog}
    </Section>
  );
}

function AddDialog({ onClose }: { onClose: () => void }) {
  const t = useWords();
  const form = useForm({ initialValues: { name: "", adminName: "", adminEmail: "", adminPassword: "" } });
  const save = useMutation(CreateOrganisationMutation, {
    inline: true,
    success: useCommon().saved,
    onSuccess: onClose,
  });
  return (
    <Dialog title={t.add} onClose={onClose}>
      <Form action={save} onCancel={onClose} onSubmit={form.onSubmit((values) => save.mutate(values))}>
        <TextInput label={t.name} required data-autofocus {...form.getInputProps("name")} />
        <TextInput label={t.adminName} required {...form.getInputProps("adminName")} />
        <TextInput
          label={t.adminEmail}
          required
          inputMode="email"
          autoCapitalize="none"
          autoComplete="off"
          {...form.getInputProps("adminEmail")}
        />
        <PasswordInput
          label={t.adminPassword}
          required
          autoComplete="new-password"
          {...form.getInputProps("adminPassword")}
        />
      </Form>
    </Dialog>
  );
}

function EditDialog({ organisation, onClose }: { organisation: OrganisationFragment; onClose: () => void }) {
  const t = useWords();
  const { id, name, allowedHosts, allowedFolders } = organisation;
  const form = useForm({
    initialValues: { name, hosts: allowedHosts.join("\n"), folders: allowedFolders.join("\n") },
    transformValues: (values) => ({
      id,
      name: values.name,
      hosts: values.hosts.split(/[\s,]+/),
      folders: values.folders.split("\n"),
    }),
  });
  const save = useMutation(UpdateOrganisationMutation, {
    inline: true,
    success: useCommon().saved,
    onSuccess: onClose,
  });
  return (
    <Dialog title={t.edit(name)} onClose={onClose}>
      <Form action={save} onCancel={onClose} onSubmit={form.onSubmit((values) => save.mutate(values))}>
        <TextInput label={t.name} required data-autofocus {...form.getInputProps("name")} />
        <Textarea label={t.hosts} description={t.hostsHint} rows={3} {...form.getInputProps("hosts")} />
        <Textarea label={t.folders} description={t.foldersHint} rows={3} {...form.getInputProps("folders")} />
      </Form>
    </Dialog>
  );
}
