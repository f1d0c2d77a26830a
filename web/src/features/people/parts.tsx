import { Badge, Checkbox, Group, Text } from "@mantine/core";
import { UserCheck, UserX } from "lucide-react";
import { useMutation, useQuery } from "@/api/hooks";
import type { MenuAction } from "@/ui/buttons";
import { confirm } from "@/ui/overlays";
import { type PersonFragment, SendsMailQuery, UpdatePersonMutation } from "./api.gen";
import { useWords } from "./words";

export function Status({ person }: { person: PersonFragment }) {
  const t = useWords();
  if (!person.isActive) return <Badge color="gray">{t.inactive}</Badge>;
  return person.lockedUntil ? <Badge color="red">{t.locked}</Badge> : <Badge color="green">{t.active}</Badge>;
}

export function RoleOf({ person }: { person: PersonFragment }) {
  const t = useWords();
  const extras = person.extraPermissions;
  return (
    <Group gap={6}>
      {person.role.name}
      {person.isOperator && <Badge color="gray">{t.operator}</Badge>}
      {extras.length > 0 && (
        <Text span size="xs" c="dimmed" title={extras.join(", ")}>
          {t.plus(extras.length)}
        </Text>
      )}
    </Group>
  );
}

export function InviteCheckbox({ checked, onChange }: { checked: boolean; onChange: (checked: boolean) => void }) {
  const t = useWords();
  const sendsMail = useQuery(SendsMailQuery, {}).data?.sendsMail;
  return (
    <Checkbox
      label={t.inviteNow}
      description={sendsMail === false ? t.noMail : t.inviteNowHint}
      disabled={!sendsMail}
      checked={checked}
      onChange={(event) => onChange(event.currentTarget.checked)}
    />
  );
}

export function useActivation(): (person: PersonFragment) => MenuAction {
  const t = useWords();
  const update = useMutation(UpdatePersonMutation, { success: t.done });
  return ({ id, name, isActive }) =>
    isActive
      ? {
          label: t.deactivate,
          icon: UserX,
          danger: true,
          onClick: async () =>
            (await confirm({
              title: t.deactivateTitle(name),
              message: t.deactivateHint,
              action: t.deactivate,
              danger: true,
            })) && update.mutate({ id, isActive: false }),
        }
      : { label: t.activate, icon: UserCheck, onClick: () => update.mutate({ id, isActive: true }) };
}
