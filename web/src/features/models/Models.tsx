import { Badge, Button, Group, Text } from "@mantine/core";
import { Pencil, Plug, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { useMutation, useQuery } from "@/api/hooks";
import { useCommon } from "@/i18n/common";
import { useFormat } from "@/i18n/format";
import { RowMenu } from "@/ui/buttons";
import { DataTable } from "@/ui/DataTable";
import { Dialog } from "@/ui/Dialog";
import { confirm, notify } from "@/ui/overlays";
import { Page, Section, Tiles } from "@/ui/Page";
import { Empty, Loaded } from "@/ui/states";
import {
  ClearMutation,
  DeleteProviderMutation,
  type ModelPurpose,
  ModelsQuery,
  type ProviderFragment,
} from "./api.gen";
import { ModelForm } from "./ModelForm";
import { Prices } from "./Prices";
import { ProviderForm } from "./ProviderForm";
import { useWords } from "./words";

const choices = (data: ModelsQuery) => ({
  CHAT: data.chat,
  FALLBACK: data.fallback,
  SECOND_FALLBACK: data.secondFallback,
  VISION: data.vision,
  TRANSCRIPTION: data.transcription,
});

function Choice({ purpose, data }: { purpose: ModelPurpose; data: ModelsQuery }) {
  const t = useWords();
  const format = useFormat();
  const [open, setOpen] = useState(false);
  const clear = useMutation(ClearMutation);
  const chosen = choices(data)[purpose];
  const provider = data.providers.find(({ id }) => id === chosen?.providerId);
  const close = () => setOpen(false);
  const done = () => {
    close();
    notify(t.inUse);
  };
  return (
    <Section title={t.purposes[purpose]} description={t.purposeHints[purpose]}>
      <div>
        <Text fz="xl" fw={600} c={chosen ? undefined : "dimmed"} style={{ overflowWrap: "anywhere" }}>
          {chosen?.model ?? t.none}
        </Text>
        <Text size="sm" c="dimmed">
          {chosen ? (provider?.name ?? t.byOperator) : t.without[purpose]}
          {chosen &&
            purpose !== "TRANSCRIPTION" &&
            ` · ${t.tokens(format.number(chosen.window))}${chosen.callsTools ? "" : ` · ${t.passagesOnly}`}`}
        </Text>
      </div>
      <Group gap="xs" mt="auto">
        <Button variant={chosen || purpose !== "CHAT" ? "default" : "filled"} onClick={() => setOpen(true)}>
          {chosen ? t.change : t.choose}
        </Button>
        {provider && (
          <Button variant="subtle" color="gray" loading={clear.isPending} onClick={() => clear.mutate({ purpose })}>
            {t.stopUsing}
          </Button>
        )}
      </Group>
      {open && (
        <Dialog size="lg" title={data.providers.length ? t.purposes[purpose] : t.addProvider} onClose={close}>
          {data.providers.length ? (
            <ModelForm purpose={purpose} providers={data.providers} chosen={chosen} onChosen={done} onCancel={close} />
          ) : (
            <ProviderForm profiles={data.providerProfiles} onSaved={() => {}} onCancel={close} />
          )}
        </Dialog>
      )}
    </Section>
  );
}

function Providers({ data }: { data: ModelsQuery }) {
  const t = useWords();
  const common = useCommon();
  const [editing, setEditing] = useState<{ provider?: ProviderFragment } | null>(null);
  const remove = useMutation(DeleteProviderMutation);
  const close = () => setEditing(null);
  async function askToRemove({ id, name }: ProviderFragment) {
    const question = { title: t.deleteProvider(name), message: t.deleteProviderHint, action: common.remove };
    if (await confirm({ ...question, danger: true })) remove.mutate({ id });
  }
  const add = (
    <Button variant="default" leftSection={<Plus size={16} />} onClick={() => setEditing({})}>
      {t.addProvider}
    </Button>
  );
  return (
    <Section plain title={t.providers} description={t.providersHint} actions={add}>
      <DataTable
        label={t.providers}
        rows={data.providers}
        rowKey={({ id }) => id}
        empty={<Empty icon={Plug} title={t.noProviders} />}
        columns={[
          { header: t.name, cell: ({ name }) => name },
          { header: t.address, cell: ({ url }) => url },
          {
            header: t.key,
            cell: ({ hasKey }) => <Badge color={hasKey ? "green" : "gray"}>{hasKey ? t.keyStored : t.keyAbsent}</Badge>,
          },
        ]}
        actions={(provider) => (
          <RowMenu
            name={provider.name}
            actions={[
              { label: common.edit, icon: Pencil, onClick: () => setEditing({ provider }) },
              { label: common.remove, icon: Trash2, danger: true, onClick: () => askToRemove(provider) },
            ]}
          />
        )}
      />
      {editing && (
        <Dialog size="lg" title={editing.provider?.name ?? t.addProvider} onClose={close}>
          <ProviderForm profiles={data.providerProfiles} provider={editing.provider} onSaved={close} onCancel={close} />
        </Dialog>
      )}
    </Section>
  );
}

export default function Models() {
  const t = useWords();
  return (
    <Page title={t.title} description={t.lead}>
      <Loaded query={useQuery(ModelsQuery, {})}>
        {(data) => (
          <>
            <Tiles min={280}>
              <Choice purpose="CHAT" data={data} />
              {(data.chat || data.fallback) && <Choice purpose="FALLBACK" data={data} />}
              {(data.fallback || data.secondFallback) && <Choice purpose="SECOND_FALLBACK" data={data} />}
              <Choice purpose="VISION" data={data} />
              <Choice purpose="TRANSCRIPTION" data={data} />
            </Tiles>
            <Providers data={data} />
            <Prices
              prices={data.prices}
              inUse={[...new Set(Object.values(choices(data)).flatMap((chosen) => chosen?.model ?? []))]}
            />
          </>
        )}
      </Loaded>
    </Page>
  );
}
