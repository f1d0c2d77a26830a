import { Button, Divider, PasswordInput, Stack, Text, TextInput, Title } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { KeyRound, Languages } from "lucide-react";
import { useEffect, useState } from "react";
import { Navigate, useSearchParams } from "react-router";
import { useAction } from "@/api/hooks";
import { http } from "@/api/http";
import { subject, token } from "@/api/session";
import { messages, setLanguage, useLanguage } from "@/i18n";
import { useTitle } from "@/ui/Page";
import { ErrorNote } from "@/ui/states";
import { Mark } from "./Logo";
import classes from "./shell.module.css";

const useWords = messages({
  en: {
    title: "Sign in to Relevo",
    lead: "Answers from your organisation's documents and data.",
    email: "Email",
    password: "Password",
    submit: "Sign in",
    or: "or",
    with: (name: string) => `Continue with ${name}`,
    refused: "Single sign-on did not let you in. Try again, or ask an administrator for access.",
  },
  es: {
    title: "Entra en Relevo",
    lead: "Respuestas a partir de los documentos y datos de tu organización.",
    email: "Correo",
    password: "Contraseña",
    submit: "Entrar",
    or: "o",
    with: (name: string) => `Continuar con ${name}`,
    refused: "El inicio de sesión único no te ha dejado entrar. Reinténtalo o pide acceso a un administrador.",
  },
});

const insidePanel = (path: string | null | undefined) =>
  path && /^\/(?![/\\])/.test(path) ? path.replace(/^\/panel(?=\/|$)/, "") || "/" : "/";

export default function SignIn() {
  const t = useWords();
  const other = useLanguage() === "es" ? "en" : "es";
  const [next, setNext] = useState(insidePanel(useSearchParams()[0].get("next")));
  const [returned] = useState(() => new URLSearchParams(location.hash.slice(1)));
  const signedIn = token.useValue(subject);
  useTitle(t.submit);

  const sso = useQuery({
    queryKey: ["sso"],
    queryFn: () => http<{ providers: { id: string; name: string }[] }>("/auth/sso"),
  });
  const enter = useAction(
    ({ path, body }: { path: string; body: object }) => http<{ token: string; next?: string }>(path, body),
    {
      inline: true,
      refreshes: [],
      onSuccess: (data) => {
        if (data.next) setNext(insidePanel(data.next));
        token.set(data.token);
      },
    },
  );

  const code = returned.get("code");
  const { mutate } = enter;
  useEffect(() => {
    history.replaceState(history.state, "", location.pathname + location.search);
    if (code) mutate({ path: "/auth/sso/exchange", body: { code } });
  }, [code, mutate]);

  if (signedIn && (!code || enter.isSuccess)) return <Navigate replace to={next} />;
  const providers = sso.data?.providers ?? [];
  return (
    <main className={classes.entrance}>
      <Stack w="100%" maw={400} gap="lg">
        <Stack align="center" gap={6} ta="center">
          <Mark size={48} />
          <Title mt="sm">{t.title}</Title>
          <Text c="dimmed" size="sm">
            {t.lead}
          </Text>
        </Stack>
        <form
          className={classes.door}
          onSubmit={(event) => {
            event.preventDefault();
            mutate({ path: "/auth/login", body: Object.fromEntries(new FormData(event.currentTarget)) });
          }}
        >
          <Stack>
            <ErrorNote error={enter.error ?? (enter.isIdle && returned.has("error") ? t.refused : null)} />
            <TextInput
              name="email"
              label={t.email}
              inputMode="email"
              autoComplete="username"
              autoCapitalize="none"
              required
              withAsterisk={false}
              autoFocus
            />
            <PasswordInput
              name="password"
              label={t.password}
              autoComplete="current-password"
              required
              withAsterisk={false}
            />
            <Button type="submit" mt={4} loading={enter.isPending}>
              {t.submit}
            </Button>
            {providers.length > 0 && <Divider label={t.or} />}
            {providers.map(({ id, name }) => (
              <Button
                key={id}
                component="a"
                href={`/auth/sso/${id}/start?next=${encodeURIComponent(`/panel${next}`)}`}
                variant="default"
                leftSection={<KeyRound size={16} />}
              >
                {t.with(name)}
              </Button>
            ))}
          </Stack>
        </form>
        <Button
          lang={other}
          variant="subtle"
          color="gray"
          mx="auto"
          leftSection={<Languages size={16} />}
          onClick={() => setLanguage(other)}
        >
          {{ es: "Español", en: "English" }[other]}
        </Button>
      </Stack>
    </main>
  );
}
