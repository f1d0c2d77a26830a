import { NativeSelect, SimpleGrid, Text, Textarea, TextInput } from "@mantine/core";
import { request } from "@/api/graphql";
import { AskCorrectionMutation, type ClockingFragment } from "./api.gen";
import { EditDialog } from "./EditDialog";
import { comesTwice, useZoned, wallTime } from "./time";
import { useWords } from "./words";

export type Asking = {
  day: string;
  kind: ClockingFragment["kind"];
  clocking?: ClockingFragment;
  action?: "change" | "void";
};

type Props = Asking & { employeeId: string | null; timeZone: string; onClose: () => void };

export function CorrectionDialog({ day, kind, clocking, action, employeeId, timeZone, onClose }: Props) {
  const t = useWords();
  const zoned = useZoned(timeZone);
  const voids = action === "void";
  const time = clocking ? wallTime(clocking.at, timeZone).slice(11) : "";
  return (
    <EditDialog
      title={action ? t[action] : t.addMissing}
      initial={{ day, time, kind, reason: "", turn: "first" }}
      submit={t.ask}
      success={t.asked}
      onClose={onClose}
      save={({ day, time, kind, reason, turn }) => {
        const right = !voids && { at: `${day}T${time}:00`, kind, secondTime: turn === "second" };
        return request(AskCorrectionMutation, {
          correction: { employeeId, clockingId: clocking?.id, reason, ...right },
        });
      }}
    >
      {(form) => (
        <>
          {clocking && <Text fw={500}>{`${t.kinds[clocking.kind]} · ${zoned.moment(clocking.at)}`}</Text>}
          {!voids && (
            <>
              <NativeSelect
                label={t.kind}
                data={Object.entries(t.kinds).map(([value, label]) => ({ value, label }))}
                {...form.getInputProps("kind")}
              />
              <SimpleGrid cols={2}>
                <TextInput type="date" label={t.day} required {...form.getInputProps("day")} />
                <TextInput type="time" label={t.time} required data-autofocus {...form.getInputProps("time")} />
              </SimpleGrid>
            </>
          )}
          {!voids && comesTwice(`${form.values.day}T${form.values.time}`, timeZone) && (
            <NativeSelect
              label={t.cameTwice}
              data={Object.entries(t.turns).map(([value, label]) => ({ value, label }))}
              {...form.getInputProps("turn")}
            />
          )}
          <Textarea
            label={t.reason}
            description={t.reasonHint}
            required
            maxLength={500}
            {...form.getInputProps("reason")}
          />
        </>
      )}
    </EditDialog>
  );
}
