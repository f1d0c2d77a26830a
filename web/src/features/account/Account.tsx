import { Button, NativeSelect, PasswordInput, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useMutation, useQuery } from "@/api/hooks";
import { token } from "@/api/session";
import { messages, setLanguage, useLanguage } from "@/i18n";
import { useCommon } from "@/i18n/common";
import { Form } from "@/ui/Form";
import { confirm } from "@/ui/overlays";
import { Page, Section } from "@/ui/Page";
import { Loaded } from "@/ui/states";
import { LANGUAGES } from "../organisations/languages";
import { ExportSection } from "../privacy/exporting";
import { AccountQuery, ChangePasswordMutation, RevokeMySessionsMutation, UpdateAccountMutation } from "./api.gen";

const useWords = messages({
  en: {
    title: "My account",
    profile: "Profile",
    about: (email: string, role: string, organisation: string) => `${email} · role ${role} in ${organisation}`,
    name: "Name",
    language: "Language",
    password: "Password",
    passwordLead: "Changing it signs you out everywhere else.",
    noPassword: "You have no password here: your organisation signs you in.",
    current: "Current password",
    fresh: "New password",
    freshHint: "At least 8 characters.",
    again: "New password again",
    differs: "The two new passwords differ",
    change: "Change password",
    changed: "Password changed",
    sessions: "Sessions",
    sessionsLead: "If you lost a device or left a session open, end them all. This one ends too.",
    revoke: "Sign out everywhere",
  },
  es: {
    title: "Mi cuenta",
    profile: "Perfil",
    about: (email: string, role: string, organisation: string) => `${email} · rol ${role} en ${organisation}`,
    name: "Nombre",
    language: "Idioma",
    password: "Contraseña",
    passwordLead: "Al cambiarla se cierran tus demás sesiones.",
    noPassword: "No tienes contraseña aquí: entras a través de tu organización.",
    current: "Contraseña actual",
    fresh: "Nueva contraseña",
    freshHint: "Al menos 8 caracteres.",
    again: "Repite la nueva contraseña",
    differs: "Las dos contraseñas nuevas no coinciden",
    change: "Cambiar contraseña",
    changed: "Contraseña cambiada",
    sessions: "Sesiones",
    sessionsLead: "Si perdiste un dispositivo o dejaste una sesión abierta, ciérralas todas. Esta también se cierra.",
    revoke: "Cerrar todas las sesiones",
  },
});

export default function Account() {
  const t = useWords();
  const account = useQuery(AccountQuery, {});
  const revoke = useMutation(RevokeMySessionsMutation, { refreshes: [], onSuccess: () => token.set(null) });
  const signOut = async () => (await confirm({ title: t.revoke, action: t.revoke, danger: true })) && revoke.mutate({});
  return (
    <Page narrow title={t.title}>
      <Loaded query={account}>
        {({ me }) => (
          <>
            <Section title={t.profile} description={t.about(me.email, me.role, me.organisation.name)}>
              <Profile name={me.name} />
            </Section>
            <Section title={t.password} description={me.hasPassword ? t.passwordLead : t.noPassword}>
              {me.hasPassword && <Password />}
            </Section>
            <Section
              title={t.sessions}
              description={t.sessionsLead}
              actions={
                <Button variant="default" loading={revoke.isPending} onClick={signOut}>
                  {t.revoke}
                </Button>
              }
            />
            <ExportSection whose="person" />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Profile({ name }: { name: string }) {
  const t = useWords();
  const form = useForm({ initialValues: { name, language: useLanguage() } });
  const save = useMutation(UpdateAccountMutation, {
    inline: true,
    success: useCommon().saved,
    onSuccess: () => setLanguage(form.getValues().language),
  });
  return (
    <Form action={save} onSubmit={form.onSubmit((values) => save.mutate(values))}>
      <TextInput label={t.name} required autoComplete="name" maxLength={200} {...form.getInputProps("name")} />
      <NativeSelect label={t.language} data={LANGUAGES} {...form.getInputProps("language")} />
    </Form>
  );
}

function Password() {
  const t = useWords();
  const form = useForm({
    initialValues: { current: "", fresh: "", again: "" },
    validate: { again: (again, { fresh }) => (again === fresh ? null : t.differs) },
  });
  const change = useMutation(ChangePasswordMutation, {
    inline: true,
    success: t.changed,
    onSuccess: (data) => {
      token.set(data.changePassword);
      form.reset();
    },
  });
  return (
    <Form
      action={change}
      submit={t.change}
      onSubmit={form.onSubmit(({ current, fresh }) => change.mutate({ current, new: fresh }))}
    >
      <PasswordInput label={t.current} required autoComplete="current-password" {...form.getInputProps("current")} />
      <PasswordInput
        label={t.fresh}
        description={t.freshHint}
        required
        autoComplete="new-password"
        {...form.getInputProps("fresh")}
      />
      <PasswordInput label={t.again} required autoComplete="new-password" {...form.getInputProps("again")} />
    </Form>
  );
}
