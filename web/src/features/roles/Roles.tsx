import { Badge, Button, Code, Group, Text, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { Pencil, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { request } from "@/api/graphql";
import { useAction, useMutation, useQuery } from "@/api/hooks";
import { useLanguage } from "@/i18n";
import { useCommon } from "@/i18n/common";
import { useFormat } from "@/i18n/format";
import { RowMenu } from "@/ui/buttons";
import { DataTable } from "@/ui/DataTable";
import { Dialog } from "@/ui/Dialog";
import { Form } from "@/ui/Form";
import { confirm } from "@/ui/overlays";
import { Page, Section } from "@/ui/Page";
import { Loaded } from "@/ui/states";
import {
  CreateAreaMutation,
  CreatePermissionMutation,
  CreateRoleMutation,
  DeleteRoleMutation,
  RightsQuery,
  type RoleFragment,
  UpdateRoleMutation,
} from "./api.gen";
import { PermissionPicker } from "./PermissionPicker";
import { useWords } from "./words";

const CODES_SHOWN = 4;

export default function Roles() {
  const t = useWords();
  const common = useCommon();
  const language = useLanguage();
  const format = useFormat();
  const rights = useQuery(RightsQuery, {});
  const remove = useMutation(DeleteRoleMutation);
  const [editing, setEditing] = useState<{ role?: RoleFragment }>();
  const [adding, setAdding] = useState<"area" | "permission">();

  const actions = (role: RoleFragment) => [
    !role.permissions.includes("*") && { label: common.edit, icon: Pencil, onClick: () => setEditing({ role }) },
    !role.isBuiltIn && {
      label: common.remove,
      icon: Trash2,
      danger: true,
      onClick: async () =>
        (await confirm({ title: t.remove(role.name), action: common.remove, danger: true })) &&
        remove.mutate({ id: role.id }),
    },
  ];

  return (
    <Page
      title={t.title}
      description={t.lead}
      actions={
        <Button leftSection={<Plus size={16} />} onClick={() => setEditing({})}>
          {t.add}
        </Button>
      }
    >
      <Loaded query={rights}>
        {({ roles, permissions }) => (
          <>
            <DataTable
              label={t.title}
              rows={roles}
              rowKey={(role) => role.id}
              columns={[
                {
                  header: t.name,
                  cell: (role) => (
                    <Group gap="xs">
                      <Text fw={600} size="sm">
                        {role.name}
                      </Text>
                      {role.isBuiltIn && <Badge color="gray">{t.builtIn}</Badge>}
                    </Group>
                  ),
                },
                { header: t.permissions, cell: (role) => <Codes codes={role.permissions} /> },
                { header: t.members, numeric: true, cell: (role) => format.number(role.members) },
              ]}
              actions={(role) => role.isWithinReach && <RowMenu name={role.name} actions={actions(role)} />}
            />
            <Section
              plain
              title={t.catalogue}
              description={t.catalogueLead}
              actions={
                <>
                  <Button variant="default" onClick={() => setAdding("area")}>
                    {t.addArea}
                  </Button>
                  <Button variant="default" onClick={() => setAdding("permission")}>
                    {t.addPermission}
                  </Button>
                </>
              }
            >
              <DataTable
                label={t.permissions}
                rows={permissions}
                rowKey={({ code }) => code}
                columns={[
                  { header: t.description, cell: (permission) => permission[language] },
                  { header: t.code, cell: ({ code }) => <Code>{code}</Code> },
                ]}
              />
            </Section>
            {editing && <RoleDialog role={editing.role} known={permissions} onClose={() => setEditing(undefined)} />}
          </>
        )}
      </Loaded>
      {adding && <PermissionDialog isArea={adding === "area"} onClose={() => setAdding(undefined)} />}
    </Page>
  );
}

function Codes({ codes }: { codes: string[] }) {
  const t = useWords();
  if (codes.includes("*")) return t.everything;
  if (!codes.length) return t.none;
  return (
    <Group gap={6}>
      {codes.slice(0, CODES_SHOWN).map((code) => (
        <Code key={code}>{code}</Code>
      ))}
      {codes.length > CODES_SHOWN && t.more(codes.length - CODES_SHOWN)}
    </Group>
  );
}

type RoleDialogProps = { role?: RoleFragment; known: RightsQuery["permissions"]; onClose: () => void };

function RoleDialog({ role, known, onClose }: RoleDialogProps) {
  const t = useWords();
  const form = useForm({ initialValues: { name: role?.name ?? "", permissions: role?.permissions ?? [] } });
  const save = useAction<unknown, typeof form.values>(
    (values) => (role ? request(UpdateRoleMutation, { id: role.id, ...values }) : request(CreateRoleMutation, values)),
    { inline: true, success: useCommon().saved, onSuccess: onClose },
  );
  return (
    <Dialog title={role ? t.edit(role.name) : t.add} size="lg" onClose={onClose}>
      <Form action={save} onCancel={onClose} onSubmit={form.onSubmit((values) => save.mutate(values))}>
        <TextInput label={t.name} required data-autofocus readOnly={role?.isBuiltIn} {...form.getInputProps("name")} />
        <PermissionPicker
          known={known}
          value={form.values.permissions}
          onChange={(codes) => form.setFieldValue("permissions", codes)}
        />
      </Form>
    </Dialog>
  );
}

function PermissionDialog({ isArea, onClose }: { isArea: boolean; onClose: () => void }) {
  const t = useWords();
  const form = useForm({ initialValues: { name: "", description: "" } });
  const save = useAction<unknown, typeof form.values>(
    (values) => (isArea ? request(CreateAreaMutation, values) : request(CreatePermissionMutation, values)),
    { inline: true, success: useCommon().saved, onSuccess: onClose },
  );
  return (
    <Dialog title={isArea ? t.addArea : t.addPermission} onClose={onClose}>
      <Form action={save} onCancel={onClose} onSubmit={form.onSubmit((values) => save.mutate(values))}>
        <TextInput
          label={isArea ? t.name : t.code}
          description={isArea ? t.areaHint : t.codeHint}
          required
          data-autofocus
          autoCapitalize="none"
          {...form.getInputProps("name")}
        />
        <TextInput label={t.description} maxLength={200} {...form.getInputProps("description")} />
      </Form>
    </Dialog>
  );
}
