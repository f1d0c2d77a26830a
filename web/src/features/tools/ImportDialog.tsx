import { Button, FileButton, Group, Stack, Text } from "@mantine/core";
import { FileText } from "lucide-react";
import { useRef, useState } from "react";
import { useAction, useMutation } from "@/api/hooks";
import { useCommon } from "@/i18n/common";
import { Dialog } from "@/ui/Dialog";
import { Form } from "@/ui/Form";
import { ErrorNote } from "@/ui/states";
import { ApplyMutation } from "./api.gen";
import { CodeInput } from "./CodeInput";
import { type Definition, headingOf } from "./definition";
import { useTool } from "./tool";
import { VersionStatus } from "./Versions";
import { useWords } from "./words";

const MOST_BYTES = 1_000_000;

function Outcome({ definition }: { definition: Definition }) {
  const { data, error, refetch } = useTool(definition.name ?? "");
  const [version] = data?.toolVersions.nodes ?? [];
  const inUse = data?.sqlTool.published?.number;
  // Applying what is already in use makes no version, so the newest may be an older failure.
  const applied = data && !data.sqlTool.hasChanges && !data.sqlTool.pending && !data.sqlTool.problem;
  return (
    <Stack gap={6}>
      <Group justify="space-between" wrap="nowrap">
        <Text size="sm" fw={500}>
          {headingOf(definition)}
        </Text>
        {version && <VersionStatus status={version.status} inUse={applied || version.number === inUse} />}
      </Group>
      <ErrorNote error={error ?? (applied ? null : version?.failure)} retry={error ? refetch : undefined} />
    </Stack>
  );
}

export function ImportDialog({ onClose }: { onClose: () => void }) {
  const t = useWords();
  const common = useCommon();
  const [text, setText] = useState("");
  const forget = useRef<() => void>(null);
  const apply = useMutation(ApplyMutation, { inline: true });
  const read = useAction(
    async (file: File) => {
      // So that the same file can be chosen again once it is mended.
      forget.current?.();
      if (file.size > MOST_BYTES) throw new Error(t.notText);
      const bytes = new Uint8Array(await file.arrayBuffer());
      try {
        setText(new TextDecoder(bytes[0] === 0xff ? "utf-16" : "utf-8", { fatal: true }).decode(bytes));
      } catch {
        throw new Error(t.notText);
      }
    },
    { refreshes: [] },
  );
  const applied = apply.data?.applyTools.map(({ definition }) => definition as Definition);
  return (
    <Dialog title={t.importTitle} size="lg" onClose={onClose}>
      {applied ? (
        <Stack aria-live="polite">
          {applied.map((definition) => (
            <Outcome key={definition.name} definition={definition} />
          ))}
          <Group gap="xs" justify="flex-end">
            <Button variant="default" onClick={apply.reset}>
              {common.back}
            </Button>
            <Button onClick={onClose}>{t.done}</Button>
          </Group>
        </Stack>
      ) : (
        <Form action={apply} submit={t.importNow} onSubmit={() => apply.mutate({ text })} onCancel={onClose}>
          <Text size="sm" c="dimmed">
            {t.importLead}
          </Text>
          <FileButton accept=".yaml,.yml,.json" resetRef={forget} onChange={(file) => file && read.mutate(file)}>
            {(props) => (
              <Button variant="default" mr="auto" leftSection={<FileText size={16} />} {...props}>
                {t.file}
              </Button>
            )}
          </FileButton>
          <CodeInput label={t.yaml} rows={10} value={text} onChange={setText} />
        </Form>
      )}
    </Dialog>
  );
}
