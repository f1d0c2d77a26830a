import { Badge, Group, NumberInput, Text } from "@mantine/core";
import { CalendarDays, ChevronLeft, ChevronRight, Pencil, Undo2 } from "lucide-react";
import { useState } from "react";
import { request } from "@/api/graphql";
import { useMutation, usePages } from "@/api/hooks";
import { useCommon } from "@/i18n/common";
import { useFormat } from "@/i18n/format";
import { IconButton, RowMenu } from "@/ui/buttons";
import { PagedTable } from "@/ui/DataTable";
import { SearchBox } from "@/ui/SearchBox";
import { Empty } from "@/ui/states";
import { EditDialog } from "../EditDialog";
import { addDays, duration, mondayOf, today, weekFrom } from "../time";
import { type RotaFragment, RotasQuery, SetRotaMutation } from "./api.gen";
import { Lead, Pair, useSpan, WeekFields } from "./parts";
import { useWords } from "./words";

export default function Rotas() {
  const t = useWords();
  const common = useCommon();
  const span = useSpan();
  const [firstDay, setFirstDay] = useState(() => mondayOf(today()));
  const [search, setSearch] = useState("");
  const [editing, setEditing] = useState<RotaFragment>();
  const week = { firstDay, lastDay: addDays(firstDay, 6) };
  const rotas = usePages(RotasQuery, { ...week, search }, (data) => data.timeclockRotas);
  const reset = useMutation(SetRotaMutation, { success: common.saved });
  return (
    <>
      <Lead text={t.rotasLead} />
      <Group gap="xs">
        <Group gap={4} wrap="nowrap">
          <IconButton icon={ChevronLeft} label={t.weekBefore} onClick={() => setFirstDay(addDays(firstDay, -7))} />
          <Text size="sm" fw={500} aria-live="polite">
            {span(week)}
          </Text>
          <IconButton icon={ChevronRight} label={t.weekAfter} onClick={() => setFirstDay(addDays(firstDay, 7))} />
        </Group>
        <SearchBox flex="1 1 200px" onSearch={setSearch} />
      </Group>
      <PagedTable
        label={t.rotas}
        pages={rotas}
        rowKey={({ employee }) => employee.id}
        empty={search ? <Empty title={common.noMatches} /> : <Empty icon={CalendarDays} hint={t.noStaff} />}
        columns={[
          {
            header: t.name,
            cell: ({ employee, expectedSeconds }) => (
              <>
                {employee.name}
                <Text size="xs" c="dimmed">
                  {expectedSeconds === null ? t.noContract : duration(Math.round(expectedSeconds / 60))}
                </Text>
              </>
            ),
          },
          ...weekFrom(firstDay).map((day, index) => ({
            header: `${t.weekdays[index]?.slice(0, 3)} ${Number(day.slice(8))}`,
            cell: ({ days }: RotaFragment) => days[index] && <Day {...days[index]} />,
          })),
        ]}
        actions={(rota) => (
          <RowMenu
            name={rota.employee.name}
            actions={[
              { label: common.edit, icon: Pencil, onClick: () => setEditing(rota) },
              rota.days.some((day) => day.fromRota) && {
                label: t.backToContract,
                icon: Undo2,
                onClick: () =>
                  reset.mutate({ employeeId: rota.employee.id, days: rota.days.map(({ day }) => ({ day })) }),
              },
            ]}
          />
        )}
      />
      {editing && <RotaDialog rota={editing} onClose={() => setEditing(undefined)} />}
    </>
  );
}

function Day({ hours, fromRota, off }: RotaFragment["days"][number]) {
  const t = useWords();
  if (off)
    return (
      <Badge miw="max-content" px={6} color={off === "leave" ? "blue" : "gray"}>
        {off === "leave" ? t.onLeave : t.holiday}
      </Badge>
    );
  return (hours?.match(/\d\d:\d\d-\d\d:\d\d/g) ?? [fromRota ? t.dayOff : "–"]).map((stretch) => (
    <Text key={stretch} size="xs" textWrap="nowrap" {...(fromRota && { fw: 700, c: "var(--accent)" })}>
      {stretch}
    </Text>
  ));
}

function RotaDialog({ rota: { employee, days }, onClose }: { rota: RotaFragment; onClose: () => void }) {
  const t = useWords();
  const format = useFormat();
  const before = days.map(({ hours }) => hours ?? "");
  return (
    <EditDialog
      title={employee.name}
      size="lg"
      initial={{ week: before, times: 1, every: 1 }}
      onClose={onClose}
      save={({ week, times, every }) => {
        const entries = days.flatMap(({ day, fromRota }, index) => {
          // A day that is as the contract has it stays the contract's, and so goes on yielding to holidays and leave.
          const hours = fromRota || week[index] !== before[index] ? week[index] : null;
          return Array.from({ length: hours === null ? 1 : times }, (_, turn) => ({
            day: addDays(day, turn * every * 7),
            hours,
          }));
        });
        return request(SetRotaMutation, { employeeId: employee.id, days: entries });
      }}
    >
      {(form) => (
        <>
          <WeekFields
            labels={days.map(({ day }, index) => `${t.weekdays[index]}, ${format.day(day)}`)}
            value={form.values.week}
            onChange={(week) => form.setFieldValue("week", week)}
          />
          <Pair>
            {(["times", "every"] as const).map((name) => (
              <NumberInput
                key={name}
                label={t[name]}
                required
                min={1}
                max={53}
                allowDecimal={false}
                {...form.getInputProps(name)}
              />
            ))}
          </Pair>
        </>
      )}
    </EditDialog>
  );
}
