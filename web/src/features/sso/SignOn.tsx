import { Badge, Button, Group, Text } from "@mantine/core";
import { KeyRound, Pencil, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { useMutation, useQuery } from "@/api/hooks";
import { useCommon } from "@/i18n/common";
import { CopyButton, RowMenu } from "@/ui/buttons";
import { DataTable } from "@/ui/DataTable";
import { confirm } from "@/ui/overlays";
import { Page } from "@/ui/Page";
import { Empty, Loaded } from "@/ui/states";
import { DeleteSsoProviderMutation, type IdentityProviderFragment, SignOnQuery } from "./api.gen";
import { ProviderDialog } from "./ProviderDialog";
import { Systems } from "./Systems";
import { useWords } from "./words";

export default function SignOn() {
  const t = useWords();
  const common = useCommon();
  const setup = useQuery(SignOnQuery, {});
  const remove = useMutation(DeleteSsoProviderMutation);
  const [editing, setEditing] = useState<{ provider?: IdentityProviderFragment }>();

  const actions = (provider: IdentityProviderFragment) => [
    { label: common.edit, icon: Pencil, onClick: () => setEditing({ provider }) },
    {
      label: common.remove,
      icon: Trash2,
      danger: true,
      onClick: async () =>
        (await confirm({
          title: t.remove(provider.name),
          message: t.removeHint,
          action: common.remove,
          danger: true,
        })) && remove.mutate({ id: provider.id }),
    },
  ];

  return (
    <Page
      title={t.title}
      description={t.lead}
      actions={
        <Button leftSection={<Plus size={16} />} onClick={() => setEditing({})}>
          {t.add}
        </Button>
      }
    >
      <Loaded query={setup}>
        {({ signOn }) => (
          <>
            <DataTable
              label={t.title}
              rows={signOn.providers}
              rowKey={({ id }) => id}
              empty={<Empty icon={KeyRound} title={t.none} hint={t.noneHint} />}
              columns={[
                {
                  header: t.provider,
                  cell: ({ name, issuer }) => (
                    <>
                      <Text size="sm" fw={600}>
                        {name}
                      </Text>
                      <Text size="xs" c="dimmed" style={{ overflowWrap: "anywhere" }}>
                        {issuer}
                      </Text>
                    </>
                  ),
                },
                {
                  header: t.status,
                  cell: ({ isEnabled, isListed }) =>
                    isEnabled ? (
                      <Badge color="green">{isListed ? t.listed : t.unlisted}</Badge>
                    ) : (
                      <Badge color="gray">{t.off}</Badge>
                    ),
                },
                {
                  header: t.link,
                  cell: ({ signInUrl }) => (
                    <Group gap={4} wrap="nowrap">
                      <Text size="xs" style={{ overflowWrap: "anywhere" }}>
                        {signInUrl}
                      </Text>
                      <CopyButton text={signInUrl} />
                    </Group>
                  ),
                },
              ]}
              actions={(provider) =>
                provider.isWithinReach && <RowMenu name={provider.name} actions={actions(provider)} />
              }
            />
            <Systems setup={signOn} />
            {editing && (
              <ProviderDialog provider={editing.provider} setup={signOn} onClose={() => setEditing(undefined)} />
            )}
          </>
        )}
      </Loaded>
    </Page>
  );
}
