import { Button, NativeSelect, PasswordInput, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { ChevronDown, ChevronRight } from "lucide-react";
import { useState } from "react";
import { request } from "@/api/graphql";
import { useAction, useMutation, useQuery } from "@/api/hooks";
import { useCommon } from "@/i18n/common";
import { Dialog } from "@/ui/Dialog";
import { Form } from "@/ui/Form";
import { notifyError } from "@/ui/overlays";
import { ErrorNote } from "@/ui/states";
import { RightsQuery } from "../roles/api.gen";
import { PermissionPicker } from "../roles/PermissionPicker";
import {
  CreatePersonMutation,
  CreateServiceAccountMutation,
  type PersonFragment,
  SendPasswordLinkMutation,
  SetPasswordMutation,
  UpdatePersonMutation,
} from "./api.gen";
import { InviteCheckbox } from "./parts";
import { useWords } from "./words";

type Props = { person?: PersonFragment; isService?: boolean; onClose: () => void };

export function PersonDialog({ person, isService, onClose }: Props) {
  const t = useWords();
  const rights = useQuery(RightsQuery, {});
  const [showsExtras, setShowsExtras] = useState(!!person?.extraPermissions.length);
  const isNew = !isService && !person;
  const [invites, setInvites] = useState(false);
  const form = useForm({
    initialValues: {
      name: person?.name ?? "",
      email: person?.email ?? "",
      password: "",
      role: person?.role.name ?? "user",
      extraPermissions: person?.extraPermissions ?? [],
    },
  });
  const save = useAction<unknown, typeof form.values>(
    async ({ email, password, ...shared }) => {
      if (person) return request(UpdatePersonMutation, { id: person.id, email, ...shared });
      if (isService) return request(CreateServiceAccountMutation, shared);
      const created = await request(CreatePersonMutation, {
        email,
        password: (!invites && password) || null,
        ...shared,
      });
      // The person exists by now, so the form must not stay open to add them again.
      if (invites) await request(SendPasswordLinkMutation, { id: created.createPerson.id }).catch(notifyError);
    },
    { inline: true, success: useCommon().saved, onSuccess: onClose },
  );
  const roles = rights.data?.roles;
  const { role, extraPermissions } = form.values;
  return (
    <Dialog title={person ? t.edit(person.name) : isService ? t.addService : t.add} size="lg" onClose={onClose}>
      <Form action={save} onCancel={onClose} onSubmit={form.onSubmit((values) => save.mutate(values))}>
        <TextInput label={t.name} required data-autofocus maxLength={200} {...form.getInputProps("name")} />
        {!isService && (
          <TextInput
            label={t.email}
            required
            inputMode="email"
            autoCapitalize="none"
            autoComplete="off"
            {...form.getInputProps("email")}
          />
        )}
        {isNew && <InviteCheckbox checked={invites} onChange={setInvites} />}
        {isNew && !invites && (
          <PasswordInput
            label={t.password}
            description={t.optionalPassword}
            autoComplete="new-password"
            {...form.getInputProps("password")}
          />
        )}
        <NativeSelect
          label={t.role}
          disabled={person?.isOperator}
          data={
            roles?.map(({ name, isWithinReach }) => ({ value: name, label: name, disabled: !isWithinReach })) ?? [role]
          }
          {...form.getInputProps("role")}
        />
        <ErrorNote error={rights.error} retry={rights.refetch} />
        <Button
          variant="subtle"
          size="compact-sm"
          mr="auto"
          aria-expanded={showsExtras}
          leftSection={showsExtras ? <ChevronDown size={16} /> : <ChevronRight size={16} />}
          onClick={() => setShowsExtras(!showsExtras)}
        >
          {t.extras(extraPermissions.length)}
        </Button>
        {showsExtras && rights.data && (
          <PermissionPicker
            known={rights.data.permissions}
            given={roles
              ?.find(({ name }) => name === role)
              ?.permissions.filter((code) => !extraPermissions.includes(code))}
            value={extraPermissions}
            onChange={(codes) => form.setFieldValue("extraPermissions", codes)}
          />
        )}
      </Form>
    </Dialog>
  );
}

export function PasswordDialog({ person, onClose }: { person: PersonFragment; onClose: () => void }) {
  const t = useWords();
  const [password, setPassword] = useState("");
  const save = useMutation(SetPasswordMutation, { inline: true, success: useCommon().saved, onSuccess: onClose });
  return (
    <Dialog title={t.setPasswordFor(person.name)} onClose={onClose}>
      <Form action={save} onCancel={onClose} onSubmit={() => save.mutate({ id: person.id, password })}>
        <PasswordInput
          label={t.password}
          description={`${t.passwordHint} ${t.setPasswordHint}`}
          required
          data-autofocus
          autoComplete="new-password"
          value={password}
          onChange={(event) => setPassword(event.currentTarget.value)}
        />
      </Form>
    </Dialog>
  );
}
