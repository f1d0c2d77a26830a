import { Badge, Button, Group, Stack, Text, Textarea } from "@mantine/core";
import { CircleCheck } from "lucide-react";
import { type ReactNode, useState } from "react";
import { request } from "@/api/graphql";
import { useMutation, usePages, useQuery } from "@/api/hooks";
import { useFormat } from "@/i18n/format";
import { Paged } from "@/ui/DataTable";
import { Section } from "@/ui/Page";
import { Empty } from "@/ui/states";
import {
  type ChoiceFragment,
  type CorrectionFragment,
  CorrectionsQuery,
  DecideCorrectionMutation,
  StandingQuery,
  WithdrawCorrectionMutation,
} from "./api.gen";
import { DayRecord } from "./DayRecord";
import { EditDialog } from "./EditDialog";
import { EmployeeSelect } from "./EmployeeSelect";
import { useZoned } from "./time";
import classes from "./timeclock.module.css";
import { useWords } from "./words";

const COLORS = { PENDING: "yellow", APPROVED: "green", REJECTED: "red", WITHDRAWN: "gray" };

export default function Corrections() {
  const t = useWords();
  const manages = useQuery(StandingQuery, {}).data?.timeclockStanding.managesOthers;
  const [employee, setEmployee] = useState<ChoiceFragment | null>(null);
  return (
    <>
      <Cases pending title={t.waiting}>
        <Empty icon={CircleCheck} title={t.noneWaiting} hint={t.noneWaitingHint} />
      </Cases>
      {manages && (
        <Section title={t.mendOther} description={t.mendOtherHint}>
          <EmployeeSelect maw={360} value={employee} onChange={setEmployee} />
          {employee && <DayRecord key={employee.id} employeeId={employee.id} timeZone={employee.placement.timeZone} />}
        </Section>
      )}
      <Cases pending={false} title={t.closed}>
        <Text size="sm" c="dimmed">
          {t.noneClosed}
        </Text>
      </Cases>
    </>
  );
}

function Cases({ pending, title, children }: { pending: boolean; title: string; children: ReactNode }) {
  const cases = usePages(CorrectionsQuery, { pending }, (data) => data.timeclockCorrections);
  return (
    <Section plain title={title}>
      <Paged pages={cases}>
        {(rows) => (rows.length ? rows.map((row) => <Case key={row.id} correction={row} />) : children)}
      </Paged>
    </Section>
  );
}

function Case({ correction }: { correction: CorrectionFragment }) {
  const { id, employee, original, at, kind, status, deciderName, decidedAt, answer } = correction;
  const t = useWords();
  const format = useFormat();
  const zoned = useZoned(employee.placement.timeZone);
  const [rejecting, setRejecting] = useState(false);
  const approve = useMutation(DecideCorrectionMutation, { success: t.statuses.APPROVED });
  const withdraw = useMutation(WithdrawCorrectionMutation, { success: t.statuses.WITHDRAWN });
  return (
    <article className={classes.case} aria-label={employee.name}>
      <Stack gap={2}>
        <Group gap="xs">
          <Text fw={600}>{employee.name}</Text>
          <Badge color="gray">{t.actions[correction.action]}</Badge>
          <Badge color={COLORS[status]}>{t.statuses[status]}</Badge>
        </Group>
        <Text size="sm">
          {original && <del>{`${t.kinds[original.kind]} · ${zoned.moment(original.at)}`}</del>}
          {original && at && " → "}
          {at && kind && `${t.kinds[kind]} · ${zoned.moment(at)}`}
        </Text>
        <Text size="sm" c="dimmed">
          {`${correction.authorName}, ${format.ago(correction.createdAt)}: ${correction.reason}`}
        </Text>
        {decidedAt && (
          <Text size="sm" c="dimmed">
            {`${t.closedBy(deciderName ?? "")}, ${format.ago(decidedAt)}${answer ? `: ${answer}` : ""}`}
          </Text>
        )}
      </Stack>
      {status === "PENDING" && (
        <Group gap="xs">
          {correction.mayWithdraw ? (
            <Button variant="default" loading={withdraw.isPending} onClick={() => withdraw.mutate({ id })}>
              {t.withdraw}
            </Button>
          ) : (
            <Button variant="default" onClick={() => setRejecting(true)}>
              {t.reject}
            </Button>
          )}
          {correction.mayDecide && (
            <Button loading={approve.isPending} onClick={() => approve.mutate({ id, approve: true })}>
              {t.approve}
            </Button>
          )}
        </Group>
      )}
      {rejecting && (
        <EditDialog
          title={t.reject}
          submit={t.reject}
          success={t.statuses.REJECTED}
          initial={{ answer: "" }}
          save={({ answer }) => request(DecideCorrectionMutation, { id, approve: false, answer })}
          onClose={() => setRejecting(false)}
        >
          {(form) => <Textarea label={t.reason} maxLength={500} data-autofocus {...form.getInputProps("answer")} />}
        </EditDialog>
      )}
    </article>
  );
}
