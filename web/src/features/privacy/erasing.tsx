import { Alert, Text, TextInput } from "@mantine/core";
import { Download, Trash2 } from "lucide-react";
import { useState } from "react";
import { useMutation, useQuery } from "@/api/hooks";
import type { MenuAction } from "@/ui/buttons";
import { Dialog } from "@/ui/Dialog";
import { Form } from "@/ui/Form";
import { notify } from "@/ui/overlays";
import { Loaded } from "@/ui/states";
import {
  EraseOrganisationMutation,
  ErasePersonMutation,
  OrganisationErasureQuery,
  PersonErasureQuery,
} from "./api.gen";
import { useExport, type Whose } from "./exporting";
import { useWords } from "./words";

type Row = { id: string; name: string };

/** Two entries for a row's menu, and the dialog that the second one opens. */
export function useDataActions(whose: Whose) {
  const t = useWords();
  const [erasing, setErasing] = useState<Row>();
  const save = useExport(whose);
  return {
    export: ({ id }: Row): MenuAction => ({
      label: t.export,
      icon: Download,
      onClick: () => {
        notify(t.preparing);
        save.mutate(id);
      },
    }),
    erase: (row: Row): MenuAction => ({ label: t.erase, icon: Trash2, danger: true, onClick: () => setErasing(row) }),
    dialog: erasing && <EraseDialog whose={whose} row={erasing} onClose={() => setErasing(undefined)} />,
  };
}

function EraseDialog({ whose, row: { id, name }, onClose }: { whose: Whose; row: Row; onClose: () => void }) {
  const t = useWords();
  const isPerson = whose === "person";
  const [confirmation, setConfirmation] = useState("");
  const plan = useQuery(isPerson ? PersonErasureQuery : OrganisationErasureQuery, { id });
  const erase = useMutation(isPerson ? ErasePersonMutation : EraseOrganisationMutation, {
    inline: true,
    success: t.erased,
    onSuccess: onClose,
  });
  return (
    <Dialog title={t.eraseTitle(name)} onClose={onClose}>
      <Loaded query={plan}>
        {({ erasure }) => (
          <Form
            danger
            action={erase}
            submit={t.erase}
            onCancel={onClose}
            onSubmit={() => erase.mutate({ id, confirmation })}
          >
            <Text size="sm">
              {isPerson ? t.personGoes : t.organisationGoes} <strong>{t.forGood}</strong>
            </Text>
            {erasure.notes.map((note) => (
              <Alert key={note} color="gray" role="note">
                {note}
              </Alert>
            ))}
            <TextInput
              label={t.type(erasure.name)}
              required
              autoFocus
              autoComplete="off"
              autoCapitalize="none"
              value={confirmation}
              onChange={(event) => setConfirmation(event.currentTarget.value)}
            />
          </Form>
        )}
      </Loaded>
    </Dialog>
  );
}
