import {
  Button,
  Checkbox,
  Fieldset,
  Group,
  NativeSelect,
  PasswordInput,
  SimpleGrid,
  Stack,
  Text,
  TextInput,
} from "@mantine/core";
import { useForm } from "@mantine/form";
import { Plus, X } from "lucide-react";
import { request } from "@/api/graphql";
import { useAction } from "@/api/hooks";
import { useCommon } from "@/i18n/common";
import { IconButton } from "@/ui/buttons";
import { Dialog } from "@/ui/Dialog";
import { Form } from "@/ui/Form";
import { Copyable } from "../people/SecretDialog";
import {
  CreateSsoProviderMutation,
  type IdentityProviderFragment,
  type SignOnQuery,
  UpdateSsoProviderMutation,
} from "./api.gen";
import { useWords } from "./words";

type Props = { provider?: IdentityProviderFragment; setup: SignOnQuery["signOn"]; onClose: () => void };

const TWO = { base: 1, xs: 2 };

function valuesOf(provider?: IdentityProviderFragment) {
  return {
    id: provider?.id ?? "",
    name: provider?.name ?? "",
    issuer: provider?.issuer ?? "",
    clientId: provider?.clientId ?? "",
    clientSecret: "",
    scopes: provider?.scopes ?? "openid email profile",
    groupsClaim: provider?.groupsClaim ?? "groups",
    groupRoles: provider?.groupRoles.map((rule) => ({ ...rule, key: Math.random() })) ?? [],
    defaultRoleId: provider?.defaultRoleId ?? "",
    domains: provider?.domains.join(", ") ?? "",
    assumeVerified: provider?.assumeVerified ?? false,
    isListed: provider?.isListed ?? false,
    isEnabled: provider?.isEnabled ?? true,
  };
}

function variablesOf({ id, ...values }: ReturnType<typeof valuesOf>) {
  return {
    id,
    provider: {
      ...values,
      clientSecret: values.clientSecret || null,
      defaultRoleId: values.defaultRoleId || null,
      domains: values.domains.split(/[\s,;]+/),
      groupRoles: values.groupRoles.map(({ group, roleId }) => ({ group, roleId })),
    },
  };
}

export function ProviderDialog({ provider, setup, onClose }: Props) {
  const t = useWords();
  const form = useForm({ initialValues: valuesOf(provider) });
  const save = useAction<unknown, ReturnType<typeof variablesOf>>(
    (variables) =>
      provider ? request(UpdateSsoProviderMutation, variables) : request(CreateSsoProviderMutation, variables),
    { inline: true, success: useCommon().saved, onSuccess: onClose },
  );
  const roles = setup.roles.filter((role) => role.isWithinReach).map(({ id, name }) => ({ value: id, label: name }));
  const tick = (field: string) => form.getInputProps(field, { type: "checkbox" });
  const id = form.values.id.trim().toLowerCase();
  return (
    <Dialog title={provider ? t.edit(provider.name) : t.add} size="lg" onClose={onClose}>
      <Form action={save} onCancel={onClose} onSubmit={form.onSubmit((values) => save.mutate(variablesOf(values)))}>
        <SimpleGrid cols={TWO}>
          <TextInput label={t.name} description={t.nameHint} required data-autofocus {...form.getInputProps("name")} />
          <TextInput
            label={t.id}
            description={t.idHint}
            required
            autoCapitalize="none"
            readOnly={!!provider}
            {...form.getInputProps("id")}
          />
        </SimpleGrid>
        <Stack gap={4}>
          <Text size="sm" fw={500}>
            {t.redirect}
          </Text>
          <Copyable text={setup.redirectUriPattern.replace("{id}", id || "…")} />
        </Stack>
        <TextInput
          label={t.issuer}
          required
          type="url"
          placeholder="https://login.example.com"
          {...form.getInputProps("issuer")}
        />
        <SimpleGrid cols={TWO}>
          <TextInput label={t.clientId} required autoComplete="off" {...form.getInputProps("clientId")} />
          <PasswordInput
            label={t.secret}
            autoComplete="new-password"
            placeholder={provider?.hasSecret ? t.secretKept : undefined}
            {...form.getInputProps("clientSecret")}
          />
          <TextInput label={t.scopes} {...form.getInputProps("scopes")} />
          <TextInput label={t.groupsClaim} {...form.getInputProps("groupsClaim")} />
        </SimpleGrid>
        <Fieldset legend={t.who} bg="transparent">
          <Stack gap="sm">
            <Text size="xs" c="dimmed">
              {t.whoHint}
            </Text>
            {form.values.groupRoles.map(({ key }, index) => (
              <Group key={key} gap="xs" wrap="nowrap">
                <TextInput
                  aria-label={`${t.group} ${index + 1}`}
                  placeholder={t.group}
                  required
                  flex={1}
                  {...form.getInputProps(`groupRoles.${index}.group`)}
                />
                <NativeSelect
                  aria-label={`${t.role} ${index + 1}`}
                  required
                  flex={1}
                  data={[{ value: "", label: t.role, disabled: true }, ...roles]}
                  {...form.getInputProps(`groupRoles.${index}.roleId`)}
                />
                <IconButton
                  icon={X}
                  label={`${t.removeGroup} ${index + 1}`}
                  onClick={() => form.removeListItem("groupRoles", index)}
                />
              </Group>
            ))}
            <Button
              variant="subtle"
              size="compact-sm"
              mr="auto"
              leftSection={<Plus size={16} />}
              onClick={() => form.insertListItem("groupRoles", { group: "", roleId: "", key: Math.random() })}
            >
              {t.addGroup}
            </Button>
            <NativeSelect
              label={t.others}
              data={[
                { value: "", label: t.refused },
                ...roles.map((role) => ({ ...role, label: t.getsRole(role.label) })),
              ]}
              {...form.getInputProps("defaultRoleId")}
            />
            <TextInput
              label={t.domains}
              description={t.domainsHint}
              placeholder="example.com"
              required={!!form.values.defaultRoleId || form.values.assumeVerified}
              {...form.getInputProps("domains")}
            />
            <Checkbox label={t.assumeVerified} description={t.assumeVerifiedHint} {...tick("assumeVerified")} />
          </Stack>
        </Fieldset>
        <Checkbox label={t.isListed} description={t.isListedHint} {...tick("isListed")} />
        <Checkbox label={t.isEnabled} {...tick("isEnabled")} />
      </Form>
    </Dialog>
  );
}
