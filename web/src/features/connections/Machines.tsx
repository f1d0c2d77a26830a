import { Button, Code, TextInput } from "@mantine/core";
import { Plus, Server } from "lucide-react";
import { useState } from "react";
import { useMutation, useQuery } from "@/api/hooks";
import { useCommon } from "@/i18n/common";
import { useFormat } from "@/i18n/format";
import { DataTable } from "@/ui/DataTable";
import { Dialog } from "@/ui/Dialog";
import { Form } from "@/ui/Form";
import { confirm } from "@/ui/overlays";
import { Page } from "@/ui/Page";
import { Empty, Loaded } from "@/ui/states";
import { CreateMachineMutation, DeleteMachineMutation, MachinesQuery, PublicUrlQuery } from "./api.gen";
import { Labelled, Named, ShownOnce } from "./parts";
import { useWords } from "./words";

export default function Machines() {
  const t = useWords();
  const common = useCommon();
  const format = useFormat();
  const machines = useQuery(MachinesQuery, {});
  const remove = useMutation(DeleteMachineMutation);
  const [isAdding, setAdding] = useState(false);
  const end = async (name: string) =>
    (await confirm({ title: t.deleteOne(name), message: t.deleteHint, action: common.remove, danger: true })) &&
    remove.mutate({ name });
  return (
    <Page
      title={t.machines}
      description={t.machinesLead}
      actions={
        <Button leftSection={<Plus size={16} />} onClick={() => setAdding(true)}>
          {t.addMachine}
        </Button>
      }
    >
      <Loaded query={machines}>
        {({ machineClients }) => (
          <DataTable
            label={t.machines}
            rows={machineClients}
            rowKey={({ id }) => id}
            empty={<Empty icon={Server} title={t.noMachines} hint={t.noMachinesHint} />}
            columns={[
              { header: t.name, cell: ({ name }) => <Named name={name} /> },
              { header: t.clientId, cell: ({ id }) => <Code>{id}</Code> },
              { header: t.created, cell: ({ createdAt }) => format.date(createdAt) },
            ]}
            actions={({ name }) => (
              <Button variant="default" size="xs" aria-label={t.deleteOne(name)} onClick={() => end(name)}>
                {common.remove}
              </Button>
            )}
          />
        )}
      </Loaded>
      {isAdding && <NewMachine onClose={() => setAdding(false)} />}
    </Page>
  );
}

function NewMachine({ onClose }: { onClose: () => void }) {
  const t = useWords();
  const [name, setName] = useState("");
  const publicUrl = useQuery(PublicUrlQuery, {}).data?.publicUrl;
  const create = useMutation(CreateMachineMutation, { inline: true });
  if (create.data) {
    const { clientId, secret } = create.data.createMachineClient;
    return (
      <ShownOnce title={t.newMachine} onClose={onClose}>
        <Labelled label={t.clientId} text={clientId} />
        <Labelled label={t.secret} text={secret} />
        {publicUrl && <Labelled label={t.tokensUrl} text={`${publicUrl}/runs/tokens`} />}
      </ShownOnce>
    );
  }
  return (
    <Dialog title={t.addMachine} onClose={onClose}>
      <Form action={create} submit={t.create} onCancel={onClose} onSubmit={() => create.mutate({ name })}>
        <TextInput
          label={t.name}
          description={t.machineNameHint}
          placeholder="agent-factory"
          required
          data-autofocus
          autoCapitalize="none"
          maxLength={60}
          value={name}
          onChange={(event) => setName(event.currentTarget.value)}
        />
      </Form>
    </Dialog>
  );
}
