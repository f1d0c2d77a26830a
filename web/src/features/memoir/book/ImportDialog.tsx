import { Button, Checkbox, FileButton, Group, NativeSelect, Progress, Stack, Text } from "@mantine/core";
import { CircleCheck, Upload } from "lucide-react";
import { useRef, useState } from "react";
import { useAction } from "@/api/hooks";
import { upload } from "@/api/http";
import { useSubscription } from "@/api/subscriptions";
import { messages } from "@/i18n";
import { useCommon } from "@/i18n/common";
import { Dialog } from "@/ui/Dialog";
import { Form } from "@/ui/Form";
import { ErrorNote } from "@/ui/states";
import { IndexingSubscription } from "../api.gen";
import classes from "../memoir.module.css";
import { Note } from "../Note";
import { useWords as useShared } from "../words";

const useWords = messages({
  en: {
    formats:
      "JSON Lines, Markdown, a Day One export, or a zip of several files. Entries are private unless they say otherwise, and importing twice repeats nothing.",
    choose: "Choose a file",
    dates: "A date like 01/02/1996 is",
    orders: { "": "Whatever the other dates show", "day-first": "1 February", "month-first": "2 January" },
    skip: "Skip faulty entries and import the rest",
    sending: "Sending the file",
    reading: "Reading the entries",
    added: "Added",
    repeated: "Already in the book",
    skipped: "Skipped",
    words: "Searchable by words",
    meaning: "Searchable by meaning",
    carriesOn: "You can read them already. If you close this, the rest carries on.",
  },
  es: {
    formats:
      "JSON Lines, Markdown, una exportación de Day One o un zip con varios archivos. Las entradas son privadas salvo que digan otra cosa, e importar dos veces no repite nada.",
    choose: "Elegir un archivo",
    dates: "Una fecha como 01/02/1996 es",
    orders: { "": "Lo que indiquen las demás fechas", "day-first": "El 1 de febrero", "month-first": "El 2 de enero" },
    skip: "Saltar las entradas con errores e importar el resto",
    sending: "Enviando el archivo",
    reading: "Leyendo las entradas",
    added: "Añadido",
    repeated: "Ya en el libro",
    skipped: "Saltado",
    words: "Se encuentran por sus palabras",
    meaning: "Se encuentran por su sentido",
    carriesOn: "Ya puedes leerlas. Si cierras esto, lo demás continúa.",
  },
});

type Imported = { added: number; repeated: number; skipped: string[]; notes: string[] };

function Bar({ label, share, busy }: { label: string; share: number; busy?: boolean }) {
  const percent = Math.floor(100 * share);
  return (
    <div>
      <Group justify="space-between" fz="sm" mb={4}>
        <span>{label}</span>
        {!busy && <span>{percent} %</span>}
      </Group>
      <Progress aria-label={label} value={percent} animated={busy} />
    </div>
  );
}

function Result({ bookId, imported, onClose }: { bookId: string; imported: Imported; onClose: () => void }) {
  const t = { ...useShared(), ...useWords(), ...useCommon() };
  const { data, error } = useSubscription(IndexingSubscription, imported.added ? { bookId } : null);
  const { entries = 0, searchable = 0, finished = 0, done = false } = data?.memoirImportProgress ?? {};
  const counts = [
    `${t.added}: ${t.entries(imported.added)}.`,
    imported.repeated > 0 && `${t.repeated}: ${t.entries(imported.repeated)}.`,
  ];
  const remarks = [...imported.skipped.map((line) => `${t.skipped}: ${line}`), ...imported.notes];
  return (
    <Stack>
      <div role="status">
        <Note icon={CircleCheck} text={counts.filter(Boolean).join(" ")} />
      </div>
      {remarks.length > 0 && (
        <Text size="sm" className={classes.lines} mah={200} style={{ overflowY: "auto" }} tabIndex={0}>
          {remarks.join("\n")}
        </Text>
      )}
      {imported.added > 0 && (
        <>
          <Bar label={t.words} share={searchable / (entries || 1)} />
          <Bar label={t.meaning} share={finished / (entries || 1)} />
          {!done && <p className={classes.quiet}>{t.carriesOn}</p>}
        </>
      )}
      <ErrorNote error={error} />
      <Button ml="auto" autoFocus onClick={onClose}>
        {t.next}
      </Button>
    </Stack>
  );
}

export function ImportDialog({ bookId, onClose }: { bookId: string; onClose: () => void }) {
  const t = { ...useShared(), ...useWords() };
  const [file, setFile] = useState<File | null>(null);
  const [sent, setSent] = useState(0);
  // Otherwise choosing the same file again, once corrected, would go unnoticed.
  const forget = useRef<() => void>(null);
  const importing = useAction(
    async (form: FormData) => {
      if (!file) throw new Error(t.choose);
      setSent(0);
      form.set("book_id", bookId);
      form.set("file", file);
      return upload<Imported>("/memoir/import", form, { onProgress: setSent });
    },
    { inline: true },
  );
  function choose(chosen: File | null) {
    setFile(chosen);
    importing.reset();
    forget.current?.();
  }
  return (
    <Dialog title={t.importing} onClose={onClose} className={classes.lines}>
      {importing.data ? (
        <Result bookId={bookId} imported={importing.data} onClose={onClose} />
      ) : (
        <Form
          action={importing}
          submit={t.importing}
          onSubmit={(event) => importing.mutate(new FormData(event.currentTarget))}
          onCancel={importing.isPending ? undefined : onClose}
        >
          <p className={classes.quiet}>{t.formats}</p>
          <FileButton resetRef={forget} onChange={choose} inputProps={{ "aria-label": t.choose }}>
            {(props) => (
              <Button
                {...props}
                variant="default"
                h={64}
                disabled={importing.isPending}
                leftSection={<Upload size={16} />}
              >
                {file?.name ?? t.choose}
              </Button>
            )}
          </FileButton>
          <NativeSelect
            name="dates"
            label={t.dates}
            data={Object.entries(t.orders).map(([value, label]) => ({ value, label }))}
          />
          <Checkbox name="skip_faulty" value="true" label={t.skip} />
          {importing.isPending && <Bar label={sent < 1 ? t.sending : t.reading} share={sent} busy={sent >= 1} />}
        </Form>
      )}
    </Dialog>
  );
}
