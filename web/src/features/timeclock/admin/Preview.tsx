import { Alert, Badge, Group, Text } from "@mantine/core";
import { useFormat } from "@/i18n/format";
import { DataTable } from "@/ui/DataTable";
import { Stat, Tiles } from "@/ui/Page";
import type { PreviewFragment } from "./api.gen";
import { useWords } from "./words";

const SHOWN = 100;

/** What an import would do. Those who are new or get an account come first, since they most need a look. */
export function Preview({ preview: { added, known, notes, employees } }: { preview: PreviewFragment }) {
  const t = useWords();
  const format = useFormat();
  // Without its offset, a time reads as it did on the workplace's clock.
  const when = (at: string | null) => (at ? format.dateTime(at.slice(0, 19)) : "–");
  const weight = (line: PreviewFragment["employees"][number]) => Number(!!line.linked) * 2 + Number(line.is_new);
  return (
    <>
      <Tiles min={130}>
        <Stat label={t.toAdd} value={format.number(added)} />
        <Stat label={t.known} value={format.number(known)} />
        <Stat label={t.newStaff} value={format.number(employees.filter((line) => line.is_new).length)} />
      </Tiles>
      {notes.map((note) => (
        <Alert key={note} color="yellow" role="note" py="xs">
          {note}
        </Alert>
      ))}
      <DataTable
        label={t.preview}
        rows={employees.toSorted((a, b) => weight(b) - weight(a)).slice(0, SHOWN)}
        rowKey={(_, index) => index}
        columns={[
          {
            header: t.name,
            cell: ({ name, is_new, linked }) => (
              <>
                <Group gap="xs">
                  {name}
                  {is_new && <Badge color="green">{t.isNew}</Badge>}
                </Group>
                {linked && (
                  <Text size="xs" c="dimmed">
                    {t.linkedTo(linked)}
                  </Text>
                )}
              </>
            ),
          },
          { header: t.firstClocking, cell: ({ first }) => when(first) },
          { header: t.lastClocking, cell: ({ last }) => when(last) },
          { header: t.toAdd, numeric: true, cell: ({ added }) => format.number(added) },
        ]}
      />
      {employees.length > SHOWN && (
        <Text size="xs" c="dimmed">
          {t.firstOf(SHOWN, employees.length)}
        </Text>
      )}
    </>
  );
}
