import { Badge, Button, Group, Text } from "@mantine/core";
import { useMutation, useQuery } from "@/api/hooks";
import { useCan } from "@/api/me";
import { confirm } from "@/ui/overlays";
import { Section } from "@/ui/Page";
import { LookAtPatternsMutation, type PatternFragment, PatternsQuery, SwitchPatternsMutation } from "./api.gen";
import classes from "./insights.module.css";
import { Cut } from "./marks";
import type { Whom } from "./whom";
import { useWords } from "./words";

const COLOURS: Record<string, string> = { medium: "yellow", high: "orange" };

/** Others' are fetched only on request, because each look is audited. */
export function Patterns({ whom }: { whom: Whom }) {
  const t = useWords();
  const mayManage = useCan()("timeclock.manage");
  const patterns = useQuery(PatternsQuery, {}).data?.timeclockPatterns;
  const look = useMutation(LookAtPatternsMutation, { refreshes: [] });
  const turn = useMutation(SwitchPatternsMutation, { onSuccess: () => look.reset() });
  if (!patterns || !(patterns.isOn || mayManage)) return null;
  const { isOn, caveat, own } = patterns;
  const others = look.data?.timeclockLookAtPatterns;

  async function toggle() {
    const message = [...t.warnings, t.notAdvice].map((text) => (
      <span key={text} className={classes.warning}>
        {text}
      </span>
    ));
    if (isOn || (await confirm({ title: t.warningTitle, message, action: t.switchOn }))) turn.mutate({ on: !isOn });
  }

  return (
    <Section
      title={t.patterns}
      description={isOn ? caveat : t.patternsOff}
      actions={
        mayManage && (
          <Button variant="default" loading={turn.isPending} onClick={toggle}>
            {isOn ? t.switchOff : t.switchOn}
          </Button>
        )
      }
    >
      {(others?.highest ?? (own ? [own] : [])).map((pattern) => (
        <Pattern key={pattern.employeeId} {...pattern} />
      ))}
      {others && <Cut shown={others.highest.length} total={others.total} />}
      {isOn && whom.staff && !others && (
        <Group gap="sm">
          <Button variant="default" loading={look.isPending} onClick={() => look.mutate({ whom })}>
            {t.look}
          </Button>
          <Text size="sm" c="dimmed">
            {t.lookHint}
          </Text>
        </Group>
      )}
    </Section>
  );
}

function Pattern({ name, score, level, signals }: PatternFragment) {
  const t = useWords();
  return (
    <details className={classes.pattern} open={!!score}>
      <summary>
        <b>{name}</b> {score !== null && `${score} / 95`}{" "}
        <Badge component="span" color={COLOURS[level] ?? "gray"}>
          {t.levels[level]}
        </Badge>
      </summary>
      <dl>
        {signals.map(({ name, points, mostPoints, explanation }) => (
          <div key={name}>
            <dt>
              {points} / {mostPoints}
            </dt>
            <dd>{explanation}</dd>
          </div>
        ))}
      </dl>
    </details>
  );
}
