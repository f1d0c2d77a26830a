import { Anchor, Stack, Text, VisuallyHidden } from "@mantine/core";
import { useViewportSize } from "@mantine/hooks";
import { useEffect, useRef } from "react";
import { type Problem, STEPS, type Step, stepOf } from "./steps";
import classes from "./wizard.module.css";
import { useWords } from "./words";

type Go = { go: (step: Step) => void };
type Props = Go & { current: Step; open: readonly Step[]; wrong: (Step | undefined)[] };

export function StepNav({ current, open, wrong, go }: Props) {
  const t = useWords();
  const list = useRef<HTMLOListElement>(null);
  const { width } = useViewportSize();
  useEffect(() => {
    const item = list.current?.children[STEPS.indexOf(current)] as HTMLElement | undefined;
    list.current?.scrollTo({ left: (item?.offsetLeft ?? 0) - width / 3 });
  }, [current, width]);
  return (
    <nav aria-label={t.stepList}>
      <ol ref={list} className={classes.steps}>
        {STEPS.map((step, index) => (
          <li key={step}>
            <button
              type="button"
              aria-current={step === current ? "step" : undefined}
              data-wrong={wrong.includes(step) || undefined}
              data-past={index < STEPS.indexOf(current) || undefined}
              disabled={!open.includes(step)}
              onClick={() => go(step)}
            >
              <i aria-hidden>{wrong.includes(step) ? "!" : index + 1}</i>
              {t.steps[step].name}
              {wrong.includes(step) && <VisuallyHidden>({t.hasProblem})</VisuallyHidden>}
            </button>
          </li>
        ))}
      </ol>
    </nav>
  );
}

/** Each problem, with a way to the step where it is mended. */
export function ProblemList({ problems, go }: Go & { problems: Problem[] }) {
  const t = useWords();
  return (
    <Stack gap={6} className={classes.problems}>
      <Text size="sm" fw={500}>
        {t.mendFirst}
      </Text>
      {problems.map((problem) => {
        const step = stepOf(problem);
        return (
          <Text key={problem.path + problem.message} size="sm">
            {step && (
              <Anchor component="button" type="button" inherit underline="always" mr={6} onClick={() => go(step)}>
                {t.steps[step].name}:
              </Anchor>
            )}
            {problem.message}
          </Text>
        );
      })}
    </Stack>
  );
}
