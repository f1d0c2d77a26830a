import { Alert, Button, List, Stack, Tabs } from "@mantine/core";
import { Plug } from "lucide-react";
import { useMutation, useQuery } from "@/api/hooks";
import { useCommon } from "@/i18n/common";
import { useFormat } from "@/i18n/format";
import { DataTable } from "@/ui/DataTable";
import { confirm } from "@/ui/overlays";
import { Page, Section } from "@/ui/Page";
import { Empty, Loaded } from "@/ui/states";
import { Copyable } from "../people/SecretDialog";
import { ApiKeys } from "./ApiKeys";
import {
  type ClientFragment,
  ClientsQuery,
  DisconnectMutation,
  PublicUrlQuery,
  ResizeResultsMutation,
} from "./api.gen";
import { Labelled, Named, SizeSelect } from "./parts";
import { useWords } from "./words";

export default function Connections() {
  const t = useWords();
  return (
    <Page narrow title={t.title} description={t.lead}>
      <Loaded query={useQuery(PublicUrlQuery, {})}>
        {({ publicUrl }) => (
          <>
            <HowToConnect url={`${publicUrl}/mcp`} />
            <Clients />
            <ApiKeys url={`${publicUrl}/v1`} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function HowToConnect({ url }: { url: string }) {
  const t = useWords();
  const guides = [
    { name: "Claude", steps: t.claude, isHosted: true },
    { name: "ChatGPT", steps: t.chatGpt, isHosted: true },
    { name: "Claude Code", steps: t.claudeCode, command: `claude mcp add --transport http relevo ${url}` },
    { name: t.others, steps: t.otherClients },
  ];
  return (
    <Section title={t.connect}>
      <Labelled label={t.mcpUrl} text={url} />
      <Tabs defaultValue="0" keepMounted={false}>
        <Tabs.List>
          {guides.map(({ name }, index) => (
            <Tabs.Tab key={name} value={`${index}`} px="xs">
              {name}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        {guides.map(({ name, steps, command, isHosted }, index) => (
          <Tabs.Panel key={name} value={`${index}`}>
            <Stack gap="sm" pt="md">
              {command && <Copyable text={command} />}
              <List type="ordered" size="sm" spacing={4}>
                {[...steps, t.thenAllow].map((step) => (
                  <List.Item key={step}>{step}</List.Item>
                ))}
              </List>
              {isHosted && !url.startsWith("https:") && (
                <Alert color="yellow" role="note" p="sm">
                  {t.needsHttps(name)}
                </Alert>
              )}
            </Stack>
          </Tabs.Panel>
        ))}
      </Tabs>
    </Section>
  );
}

function Clients() {
  const t = useWords();
  const format = useFormat();
  const clients = useQuery(ClientsQuery, {});
  const resize = useMutation(ResizeResultsMutation, { success: useCommon().saved });
  const disconnect = useMutation(DisconnectMutation);
  const end = async ({ id, name }: ClientFragment) =>
    (await confirm({ title: t.disconnectOne(name), message: t.disconnectHint, action: t.disconnect, danger: true })) &&
    disconnect.mutate({ id });
  return (
    <Section plain title={t.clients} description={t.clientsLead}>
      <Loaded query={clients}>
        {({ connectedClients }) => (
          <DataTable
            label={t.clients}
            rows={connectedClients}
            rowKey={({ id }) => id}
            empty={<Empty icon={Plug} title={t.noClients} hint={t.noClientsHint} />}
            columns={[
              { header: t.client, cell: ({ name, host }) => <Named name={name} note={host} /> },
              { header: t.connected, cell: ({ createdAt }) => format.date(createdAt) },
              { header: t.renewed, cell: ({ renewedAt }) => format.ago(renewedAt) },
              {
                header: t.size,
                cell: ({ id, name, resultKb }) => (
                  <SizeSelect
                    aria-label={`${t.size}: ${name}`}
                    size="xs"
                    w={100}
                    kb={resize.isPending && resize.variables.id === id ? resize.variables.resultKb : resultKb}
                    onPick={(resultKb) => resize.mutate({ id, resultKb })}
                  />
                ),
              },
            ]}
            actions={(client) => (
              <Button variant="default" size="xs" aria-label={t.disconnectOne(client.name)} onClick={() => end(client)}>
                {t.disconnect}
              </Button>
            )}
          />
        )}
      </Loaded>
    </Section>
  );
}
