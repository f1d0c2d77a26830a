import { Badge, Group, NativeSelect, Text, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useMutation, useQuery } from "@/api/hooks";
import { messages } from "@/i18n";
import { RowMenu } from "@/ui/buttons";
import { DataTable } from "@/ui/DataTable";
import { Form } from "@/ui/Form";
import { Initials } from "@/ui/Initials";
import { confirm } from "@/ui/overlays";
import { Section } from "@/ui/Page";
import { Loaded } from "@/ui/states";
import { InviteMutation, type MemberFragment, MembersQuery, RemoveMemberMutation, SetRoleMutation } from "../api.gen";
import type { TabProps } from "../tabs";
import { useWords as useShared } from "../words";

type Role = MemberFragment["role"];

const useWords = messages({
  en: {
    members: "Members",
    role: "Role",
    invited: "Invited",
    invite: "Invite",
    inviteTitle: "Invite someone from your organisation",
    email: "Email",
    may: {
      READER: "A reader sees the entries marked Circle or Public.",
      COAUTHOR: "A coauthor writes too, and also sees the entries marked Intimate.",
      OWNER: "They will decide who is in the book, and may delete it. You stay as a coauthor.",
    },
    private: "Nobody sees another's private entries.",
    make: { READER: "Make reader", COAUTHOR: "Make coauthor", OWNER: "Hand the book over" },
    remove: "Remove from the book",
    removeWarning: "Whatever they wrote leaves with them, into a book of their own.",
  },
  es: {
    members: "Miembros",
    role: "Papel",
    invited: "Invitación pendiente",
    invite: "Invitar",
    inviteTitle: "Invita a alguien de tu organización",
    email: "Correo",
    may: {
      READER: "Con lectura se ven las entradas marcadas como Círculo o Pública.",
      COAUTHOR: "Con coautoría también se escribe, y se ven además las entradas íntimas.",
      OWNER: "Decidirá quién está en el libro y podrá eliminarlo. Tú sigues con coautoría.",
    },
    private: "Nadie ve las entradas privadas de otra persona.",
    make: { READER: "Dejar solo lectura", COAUTHOR: "Dar coautoría", OWNER: "Cederle el libro" },
    remove: "Quitar del libro",
    removeWarning: "Lo que escribió se va con esa persona, a un libro propio.",
  },
});

function Invitation({ bookId }: { bookId: string }) {
  const t = { ...useShared(), ...useWords() };
  const form = useForm({ initialValues: { email: "", role: "READER" as Role } });
  const invite = useMutation(InviteMutation, { inline: true, onSuccess: form.reset });
  const roles = (["READER", "COAUTHOR"] as const).map((value) => ({ value, label: t.roles[value] }));
  return (
    <Section title={t.inviteTitle} description={`${t.may[form.values.role]} ${t.private}`}>
      <Form
        inline
        action={invite}
        submit={t.invite}
        onSubmit={form.onSubmit((values) => invite.mutate({ bookId, ...values }))}
      >
        <TextInput
          type="email"
          label={t.email}
          required
          flex="1 1 14rem"
          autoComplete="off"
          {...form.getInputProps("email")}
        />
        <NativeSelect label={t.role} data={roles} {...form.getInputProps("role")} />
      </Form>
    </Section>
  );
}

export default function Members({ book: { id: bookId, role: own } }: TabProps) {
  const t = { ...useShared(), ...useWords() };
  const setRole = useMutation(SetRoleMutation);
  const remove = useMutation(RemoveMemberMutation);
  const asked = (name: string, action: string, message: string, danger: boolean) =>
    confirm({ title: `${action}: ${name}`, message, action, danger });
  const menu = ({ id: memberId, name, role: now, accepted }: MemberFragment) => (
    <RowMenu
      name={name}
      actions={[
        ...(["READER", "COAUTHOR", "OWNER"] as const).map(
          (role) =>
            role !== now &&
            (accepted || role !== "OWNER") && {
              label: t.make[role],
              onClick: async () =>
                (await asked(name, t.make[role], t.may[role], role === "OWNER")) &&
                setRole.mutate({ bookId, memberId, role }),
            },
        ),
        {
          label: t.remove,
          danger: true,
          onClick: async () =>
            (!accepted || (await asked(name, t.remove, t.removeWarning, true))) && remove.mutate({ bookId, memberId }),
        },
      ]}
    />
  );
  const who = ({ name, email }: MemberFragment) => (
    <Group gap="sm" wrap="nowrap">
      <Initials name={name} />
      <div>
        {name}
        <Text c="dimmed" size="xs">
          {email}
        </Text>
      </div>
    </Group>
  );
  return (
    <>
      <Loaded query={useQuery(MembersQuery, { bookId })}>
        {({ memoirMembers: members }) => (
          <DataTable
            label={t.members}
            rows={members}
            rowKey={({ id }) => id}
            columns={[
              { header: t.name, cell: who },
              {
                header: t.role,
                cell: ({ role, accepted }) => (
                  <>
                    {t.roles[role]} {!accepted && <Badge color="yellow">{t.invited}</Badge>}
                  </>
                ),
              },
            ]}
            actions={own === "OWNER" ? (member) => member.role !== "OWNER" && menu(member) : undefined}
          />
        )}
      </Loaded>
      {own === "OWNER" && <Invitation bookId={bookId} />}
    </>
  );
}
