import { Button, Code, Group, Stack, Text } from "@mantine/core";
import { Bot, KeyRound, Pencil, Plus, X } from "lucide-react";
import { useState } from "react";
import { useMutation, usePages } from "@/api/hooks";
import { useCommon } from "@/i18n/common";
import { useFormat } from "@/i18n/format";
import { IconButton, RowMenu } from "@/ui/buttons";
import { PagedTable } from "@/ui/DataTable";
import { confirm } from "@/ui/overlays";
import { Page } from "@/ui/Page";
import { Empty } from "@/ui/states";
import { CreateServiceKeyMutation, PeopleQuery, type PersonFragment, RevokeServiceKeyMutation } from "./api.gen";
import { PersonDialog } from "./PersonDialog";
import { RoleOf, Status, useActivation } from "./parts";
import { SecretDialog } from "./SecretDialog";
import { useWords } from "./words";

export default function ServiceAccounts() {
  const t = useWords();
  const common = useCommon();
  const accounts = usePages(PeopleQuery, { search: "", isService: true }, (data) => data.people);
  const createKey = useMutation(CreateServiceKeyMutation);
  const activation = useActivation();
  const [editing, setEditing] = useState<{ account?: PersonFragment }>();
  return (
    <Page
      title={t.services}
      description={t.servicesLead}
      actions={
        <Button leftSection={<Plus size={16} />} onClick={() => setEditing({})}>
          {t.addService}
        </Button>
      }
    >
      <PagedTable
        label={t.services}
        pages={accounts}
        rowKey={(account) => account.id}
        empty={<Empty icon={Bot} title={t.noServices} hint={t.noServicesHint} />}
        columns={[
          {
            header: t.name,
            cell: ({ name }) => (
              <Text size="sm" fw={600}>
                {name}
              </Text>
            ),
          },
          { header: t.role, cell: (account) => <RoleOf person={account} /> },
          { header: t.status, cell: (account) => <Status person={account} /> },
          { header: t.keys, cell: (account) => <Keys account={account} /> },
        ]}
        actions={(account) =>
          account.isWithinReach && (
            <RowMenu
              name={account.name}
              actions={[
                { label: t.addKey, icon: KeyRound, onClick: () => createKey.mutate({ id: account.id }) },
                { label: common.edit, icon: Pencil, onClick: () => setEditing({ account }) },
                activation(account),
              ]}
            />
          )
        }
      />
      {editing && <PersonDialog isService person={editing.account} onClose={() => setEditing(undefined)} />}
      {createKey.data && (
        <SecretDialog title={t.newKey} secret={createKey.data.createServiceKey} onClose={createKey.reset} />
      )}
    </Page>
  );
}

function Keys({ account }: { account: PersonFragment }) {
  const t = useWords();
  const format = useFormat();
  const revoke = useMutation(RevokeServiceKeyMutation);
  if (!account.keys.length) return t.noKeys;
  return (
    <Stack gap={2}>
      {account.keys.map(({ id, ending, createdAt }) => (
        <Group key={id} gap="xs" wrap="nowrap">
          <Code>…{ending}</Code>
          <Text span size="xs" c="dimmed">
            {format.date(createdAt)}
          </Text>
          {account.isWithinReach && (
            <IconButton
              icon={X}
              label={t.revokeKey(ending)}
              onClick={async () =>
                (await confirm({
                  title: t.revokeKey(ending),
                  message: t.revokeHint,
                  action: t.revoke,
                  danger: true,
                })) && revoke.mutate({ id })
              }
            />
          )}
        </Group>
      ))}
    </Stack>
  );
}
