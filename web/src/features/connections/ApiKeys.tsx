import { Button, Text, TextInput } from "@mantine/core";
import { KeyRound, Plus } from "lucide-react";
import { useState } from "react";
import { useMutation, useQuery } from "@/api/hooks";
import { useFormat } from "@/i18n/format";
import { DataTable } from "@/ui/DataTable";
import { Dialog } from "@/ui/Dialog";
import { Form } from "@/ui/Form";
import { confirm } from "@/ui/overlays";
import { Section } from "@/ui/Page";
import { Empty, Loaded } from "@/ui/states";
import { ApiKeysQuery, CreateApiKeyMutation, RevokeApiKeyMutation } from "./api.gen";
import { LARGEST_KB, Labelled, Named, ShownOnce, SizeSelect } from "./parts";
import { useWords } from "./words";

export function ApiKeys({ url }: { url: string }) {
  const t = useWords();
  const format = useFormat();
  const keys = useQuery(ApiKeysQuery, {});
  const revoke = useMutation(RevokeApiKeyMutation);
  const [isAdding, setAdding] = useState(false);
  const end = async (id: string, name: string) =>
    (await confirm({ title: t.revokeOne(name), message: t.revokeHint, action: t.revoke, danger: true })) &&
    revoke.mutate({ id });
  return (
    <Section
      plain
      title={t.keys}
      description={t.keysLead}
      actions={
        <Button variant="default" leftSection={<Plus size={16} />} onClick={() => setAdding(true)}>
          {t.addKey}
        </Button>
      }
    >
      <Labelled label={t.baseUrl} text={url} />
      <Loaded query={keys}>
        {({ apiKeys }) => (
          <DataTable
            label={t.keys}
            rows={apiKeys}
            rowKey={({ id }) => id}
            empty={<Empty icon={KeyRound} title={t.noKeys} />}
            columns={[
              { header: t.name, cell: (key) => <Named name={key.name} note={`…${key.lastCharacters}`} /> },
              { header: t.created, cell: ({ createdAt }) => format.date(createdAt) },
              { header: t.size, cell: ({ resultKb }) => `${resultKb} KB` },
            ]}
            actions={({ id, name }) => (
              <Button variant="default" size="xs" aria-label={t.revokeOne(name)} onClick={() => end(id, name)}>
                {t.revoke}
              </Button>
            )}
          />
        )}
      </Loaded>
      {isAdding && <NewKey url={url} onClose={() => setAdding(false)} />}
    </Section>
  );
}

function NewKey({ url, onClose }: { url: string; onClose: () => void }) {
  const t = useWords();
  const [name, setName] = useState("");
  const [resultKb, setResultKb] = useState(LARGEST_KB);
  const create = useMutation(CreateApiKeyMutation, { inline: true });
  if (create.data) {
    const key = create.data.createApiKey;
    const body = JSON.stringify({ model: "general", messages: [{ role: "user", content: t.hello }] });
    const headers = `-H "Authorization: Bearer ${key}" -H "Content-Type: application/json"`;
    return (
      <ShownOnce title={t.newKey} onClose={onClose}>
        <Labelled label={t.key} text={key} />
        <Labelled label={t.baseUrl} text={url} />
        <Text size="sm">{t.keyUse}</Text>
        <Labelled label={t.tryIt} text={`curl ${url}/chat/completions ${headers} -d '${body}'`} />
      </ShownOnce>
    );
  }
  return (
    <Dialog title={t.addKey} onClose={onClose}>
      <Form action={create} submit={t.create} onCancel={onClose} onSubmit={() => create.mutate({ name, resultKb })}>
        <TextInput
          label={t.name}
          description={t.keyNameHint}
          required
          data-autofocus
          maxLength={80}
          value={name}
          onChange={(event) => setName(event.currentTarget.value)}
        />
        <SizeSelect label={t.size} description={t.sizeHint} kb={resultKb} onPick={setResultKb} />
      </Form>
    </Dialog>
  );
}
