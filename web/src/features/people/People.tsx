import { Button, Group, NativeSelect, Text } from "@mantine/core";
import { KeyRound, LockOpen, LogOut, Mail, Pencil, Plus, SearchX, Unlink, Upload } from "lucide-react";
import { useState } from "react";
import { useMutation, usePages, useQuery } from "@/api/hooks";
import { useCan, useMe } from "@/api/me";
import { useCommon } from "@/i18n/common";
import { useFormat } from "@/i18n/format";
import { RowMenu } from "@/ui/buttons";
import { PagedTable } from "@/ui/DataTable";
import { Initials } from "@/ui/Initials";
import { confirm } from "@/ui/overlays";
import { Page } from "@/ui/Page";
import { SearchBox } from "@/ui/SearchBox";
import { Empty } from "@/ui/states";
import { useDataActions } from "../privacy/erasing";
import { RightsQuery } from "../roles/api.gen";
import {
  PeopleQuery,
  type PersonFragment,
  RevokeSessionsMutation,
  SendPasswordLinkMutation,
  UnlinkSsoMutation,
  UnlockPersonMutation,
} from "./api.gen";
import { ImportDialog } from "./ImportDialog";
import { PasswordDialog, PersonDialog } from "./PersonDialog";
import { RoleOf, Status, useActivation } from "./parts";
import { useWords } from "./words";

type Open =
  { kind: "import" } | { kind: "edit"; person?: PersonFragment } | { kind: "password"; person: PersonFragment };

export default function People() {
  const t = useWords();
  const common = useCommon();
  const format = useFormat();
  const [search, setSearch] = useState("");
  const [roleId, setRoleId] = useState("");
  const [status, setStatus] = useState("");
  const [open, setOpen] = useState<Open>();
  const close = () => setOpen(undefined);
  const roles = useQuery(RightsQuery, {}).data?.roles ?? [];
  const filters = { search, roleId: roleId || null, isActive: status ? status === "active" : null, isService: false };
  const people = usePages(PeopleQuery, filters, (data) => data.people);
  const data = useDataActions("person");
  const actions = useActions(setOpen, data);

  return (
    <Page
      title={t.title}
      description={t.lead}
      actions={
        <>
          <Button variant="default" leftSection={<Upload size={16} />} onClick={() => setOpen({ kind: "import" })}>
            {t.import}
          </Button>
          <Button leftSection={<Plus size={16} />} onClick={() => setOpen({ kind: "edit" })}>
            {t.add}
          </Button>
        </>
      }
    >
      <Group gap="xs">
        <SearchBox label={t.search} flex="6 1 260px" onSearch={setSearch} />
        <NativeSelect
          aria-label={t.role}
          flex="1 1 140px"
          value={roleId}
          onChange={(event) => setRoleId(event.currentTarget.value)}
          data={[{ value: "", label: t.anyRole }, ...roles.map(({ id, name }) => ({ value: id, label: name }))]}
        />
        <NativeSelect
          aria-label={t.status}
          flex="1 1 140px"
          value={status}
          onChange={(event) => setStatus(event.currentTarget.value)}
          data={[
            { value: "", label: t.anyStatus },
            { value: "active", label: t.active },
            { value: "inactive", label: t.inactive },
          ]}
        />
      </Group>
      <PagedTable
        label={t.title}
        pages={people}
        rowKey={(person) => person.id}
        empty={<Empty icon={SearchX} title={common.noMatches} />}
        columns={[
          {
            header: t.name,
            cell: ({ name, email }) => (
              <Group gap="sm" wrap="nowrap">
                <Initials name={name} />
                <div style={{ minWidth: 0, overflowWrap: "anywhere" }}>
                  <Text size="sm" fw={600}>
                    {name}
                  </Text>
                  <Text size="xs" c="dimmed">
                    {email}
                  </Text>
                </div>
              </Group>
            ),
          },
          { header: t.role, cell: (person) => <RoleOf person={person} /> },
          { header: t.status, cell: (person) => <Status person={person} /> },
          { header: t.lastSignIn, cell: ({ signedInAt }) => (signedInAt ? format.ago(signedInAt) : t.never) },
        ]}
        actions={(person) => person.isWithinReach && <RowMenu name={person.name} actions={actions(person)} />}
      />
      {open?.kind === "edit" && <PersonDialog person={open.person} onClose={close} />}
      {open?.kind === "password" && <PasswordDialog person={open.person} onClose={close} />}
      {open?.kind === "import" && <ImportDialog onClose={close} />}
      {data.dialog}
    </Page>
  );
}

function useActions(setOpen: (open: Open) => void, data: ReturnType<typeof useDataActions>) {
  const t = useWords();
  const common = useCommon();
  const me = useMe();
  const isAdministrator = useCan()("administrator");
  const unlock = useMutation(UnlockPersonMutation, { success: t.done });
  const signOut = useMutation(RevokeSessionsMutation, { success: t.done });
  const unlink = useMutation(UnlinkSsoMutation, { success: t.done });
  const sendLink = useMutation(SendPasswordLinkMutation, { success: t.linkSent });
  const activation = useActivation();
  return (person: PersonFragment) => {
    const { id } = person;
    const isOther = id !== me.id;
    const [title, hint] = person.hasPassword ? [t.sendLink, t.sendLinkHint] : [t.invite, t.inviteHint];
    return [
      { label: common.edit, icon: Pencil, onClick: () => setOpen({ kind: "edit", person }) },
      !!person.lockedUntil && { label: t.unlock, icon: LockOpen, onClick: () => unlock.mutate({ id }) },
      isOther &&
        person.isActive && {
          label: title,
          icon: Mail,
          onClick: async () =>
            (await confirm({ title, message: hint(person.email), action: t.send })) && sendLink.mutate({ id }),
        },
      isOther && { label: t.setPassword, icon: KeyRound, onClick: () => setOpen({ kind: "password", person }) },
      isOther && person.isActive && { label: t.signOut, icon: LogOut, onClick: () => signOut.mutate({ id }) },
      person.usesSso && {
        label: t.unlink,
        icon: Unlink,
        onClick: async () =>
          (await confirm({ title: t.unlink, message: t.unlinkHint, action: common.next })) && unlink.mutate({ id }),
      },
      isAdministrator && data.export(person),
      isOther && activation(person),
      isAdministrator && isOther && data.erase(person),
    ];
  };
}
