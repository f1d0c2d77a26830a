import { Button, Text, Textarea, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { Plus, Server, Trash2 } from "lucide-react";
import { useState } from "react";
import { useMutation } from "@/api/hooks";
import { useCommon } from "@/i18n/common";
import { useFormat } from "@/i18n/format";
import { IconButton } from "@/ui/buttons";
import { DataTable } from "@/ui/DataTable";
import { Dialog } from "@/ui/Dialog";
import { Form } from "@/ui/Form";
import { confirm } from "@/ui/overlays";
import { Section } from "@/ui/Page";
import { Empty } from "@/ui/states";
import { SecretDialog } from "../people/SecretDialog";
import { CreateTrustedSystemMutation, DeleteTrustedSystemMutation, type SignOnQuery } from "./api.gen";
import { useWords } from "./words";

export function Systems({ setup }: { setup: SignOnQuery["signOn"] }) {
  const t = useWords();
  const common = useCommon();
  const format = useFormat();
  const [adding, setAdding] = useState(false);
  const remove = useMutation(DeleteTrustedSystemMutation);
  return (
    <Section
      plain
      title={t.systems}
      description={t.systemsLead(setup.systemAudience)}
      actions={
        <Button variant="default" leftSection={<Plus size={16} />} onClick={() => setAdding(true)}>
          {t.addSystem}
        </Button>
      }
    >
      <DataTable
        label={t.systems}
        rows={setup.systems}
        rowKey={({ id }) => id}
        empty={<Empty icon={Server} title={t.noSystems} />}
        columns={[
          {
            header: t.id,
            cell: ({ id }) => (
              <Text size="sm" fw={600}>
                {id}
              </Text>
            ),
          },
          { header: t.algorithm, cell: ({ algorithm }) => algorithm },
          { header: t.added, cell: ({ createdAt }) => format.date(createdAt) },
        ]}
        actions={({ id }) => (
          <IconButton
            icon={Trash2}
            label={`${common.remove} ${id}`}
            onClick={async () =>
              (await confirm({ title: t.remove(id), message: t.removeHint, action: common.remove, danger: true })) &&
              remove.mutate({ id })
            }
          />
        )}
      />
      {adding && <SystemDialog onClose={() => setAdding(false)} />}
    </Section>
  );
}

function SystemDialog({ onClose }: { onClose: () => void }) {
  const t = useWords();
  const form = useForm({ initialValues: { id: "", publicKey: "" } });
  const save = useMutation(CreateTrustedSystemMutation, {
    inline: true,
    onSuccess: (data) => data.createTrustedSystem || onClose(),
  });
  const secret = save.data?.createTrustedSystem;
  if (secret) return <SecretDialog title={t.systemSecret} secret={secret} onClose={onClose} />;
  return (
    <Dialog title={t.addSystem} onClose={onClose}>
      <Form
        action={save}
        onCancel={onClose}
        onSubmit={form.onSubmit(({ id, publicKey }) => save.mutate({ id, publicKey: publicKey.trim() || null }))}
      >
        <TextInput
          label={t.id}
          description={t.idHint}
          required
          data-autofocus
          autoCapitalize="none"
          {...form.getInputProps("id")}
        />
        <Textarea
          label={t.publicKey}
          description={t.publicKeyHint}
          rows={5}
          spellCheck={false}
          placeholder="-----BEGIN PUBLIC KEY-----"
          {...form.getInputProps("publicKey")}
        />
      </Form>
    </Dialog>
  );
}
