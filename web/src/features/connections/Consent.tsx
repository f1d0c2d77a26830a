import { Anchor, Button, Group, List, Stack, Text } from "@mantine/core";
import { Check } from "lucide-react";
import { useLocation } from "react-router";
import { useMutation, useQuery } from "@/api/hooks";
import { useMe } from "@/api/me";
import { signOut } from "@/api/session";
import { messages } from "@/i18n";
import { Entrance } from "@/shell/Entrance";
import { ErrorNote, Loaded } from "@/ui/states";
import { AnswerConsentMutation, ConsentQuery } from "./api.gen";

const useWords = messages({
  en: {
    title: "Connect a client to Relevo?",
    lead: "Allow it only if you have just started this yourself.",
    name: "It calls itself",
    claim: "That is the client's own claim. Relevo has not checked it.",
    publisher: (host: string) => `Its description was read from ${host}.`,
    host: "Access goes to",
    local: "A program on this computer. Any program here could be the one asking.",
    remote: "Check that this is the site that you expect.",
    may: "In your name, it will be able to:",
    rights: [
      "Search and read the documents that you can read",
      "Run the database tools that you can use",
      "Pass your questions to your organisation's tool builders, without your name",
    ],
    ends: "You can disconnect it at any time, under Connections.",
    allow: "Allow",
    deny: "Deny",
    back: (host: string) => `Return to ${host}`,
    as: (email: string) => `Signed in as ${email}.`,
    change: "Use another account",
  },
  es: {
    title: "¿Conectar un cliente a Relevo?",
    lead: "Permítelo solo si acabas de iniciarlo tú.",
    name: "Dice llamarse",
    claim: "Lo afirma el propio cliente. Relevo no lo ha comprobado.",
    publisher: (host: string) => `Su descripción se ha leído de ${host}.`,
    host: "El acceso se entrega a",
    local: "Un programa de este equipo. Podría estar pidiéndolo cualquiera de ellos.",
    remote: "Comprueba que es el sitio que esperas.",
    may: "En tu nombre, podrá:",
    rights: [
      "Buscar y leer los documentos que tú puedes leer",
      "Usar las herramientas de datos que tú puedes usar",
      "Pasar tus preguntas, sin tu nombre, a quienes crean las herramientas de tu organización",
    ],
    ends: "Puedes desconectarlo cuando quieras, en Conexiones.",
    allow: "Permitir",
    deny: "Rechazar",
    back: (host: string) => `Volver a ${host}`,
    as: (email: string) => `Has entrado como ${email}.`,
    change: "Usar otra cuenta",
  },
});

function Fact({ label, value, note }: { label: string; value: string; note: string }) {
  return (
    <div style={{ overflowWrap: "anywhere" }}>
      <Text size="xs" c="dimmed">
        {label}
      </Text>
      <Text size="lg" fw={600}>
        <bdi>{value}</bdi>
      </Text>
      <Text size="sm" c="dimmed">
        {note}
      </Text>
    </div>
  );
}

export default function Consent() {
  const t = useWords();
  const request = useLocation().search.slice(1);
  const asking = useQuery(ConsentQuery, { request });
  const answer = useMutation(AnswerConsentMutation, {
    inline: true,
    refreshes: [],
    onSuccess: (data) => location.replace(data.answerConsentRequest),
  });
  const busy = answer.isPending || answer.isSuccess;
  const choice = (allow: boolean, label: string) => (
    <Button
      variant={allow ? "filled" : "default"}
      disabled={busy}
      loading={busy && answer.variables?.allow === allow}
      onClick={() => answer.mutate({ request, allow })}
    >
      {label}
    </Button>
  );
  const footer = (
    <Text size="sm" c="dimmed" ta="center" style={{ overflowWrap: "anywhere" }}>
      {t.as(useMe().email)}{" "}
      <Anchor component="button" inherit onClick={signOut}>
        {t.change}
      </Anchor>
    </Text>
  );
  return (
    <Entrance title={t.title} lead={t.lead} width={460} footer={footer}>
      <Loaded query={asking}>
        {({ consentRequest: { name, host, isLocal, publisher, problem } }) => (
          <Stack>
            <Fact label={t.name} value={name} note={publisher ? `${t.claim} ${t.publisher(publisher)}` : t.claim} />
            <Fact label={t.host} value={host} note={isLocal ? t.local : t.remote} />
            {!problem && (
              <Stack gap={6}>
                <Text size="sm" fw={500}>
                  {t.may}
                </Text>
                <List size="sm" spacing={4} p={0} icon={<Check size={16} color="var(--accent)" display="block" />}>
                  {t.rights.map((right) => (
                    <List.Item key={right}>{right}</List.Item>
                  ))}
                </List>
                <Text size="sm" c="dimmed">
                  {t.ends}
                </Text>
              </Stack>
            )}
            <ErrorNote error={problem ?? answer.error} />
            <Group grow>
              {choice(false, problem ? t.back(host) : t.deny)}
              {!problem && choice(true, t.allow)}
            </Group>
          </Stack>
        )}
      </Loaded>
    </Entrance>
  );
}
