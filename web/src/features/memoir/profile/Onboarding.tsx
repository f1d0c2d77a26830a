import { Button, Group, Progress, Stack } from "@mantine/core";
import { useState } from "react";
import { useNavigate } from "react-router";
import { request } from "@/api/graphql";
import { cache, useAction } from "@/api/hooks";
import { setLanguage, useLanguage } from "@/i18n";
import { useCommon } from "@/i18n/common";
import { Form } from "@/ui/Form";
import { type ProfileFragment, ProfileQuery, UpdateProfileMutation } from "../api.gen";
import { Frame } from "../Frame";
import { Choices } from "../fields/Choices";
import classes from "../memoir.module.css";
import { bookPath } from "../paths";
import { makeFirstBook, useAims } from "./aims";
import {
  AimChoice,
  Birth,
  BirthPlace,
  blankKeyDate,
  changesOf,
  type Field,
  KeyDates,
  Name,
  Pronouns,
  type Values,
  valuesOf,
} from "./fields";
import { useWords } from "./words";

const Address: Field = (props) => (
  <>
    <Pronouns {...props} />
    <Choices
      label={useWords().language}
      names={{ es: "Español", en: "English" }}
      value={useLanguage()}
      onChange={setLanguage}
    />
  </>
);

const STEPS = [
  { id: "name", saves: "name", Fields: Name },
  { id: "birth", saves: "birth", Fields: Birth },
  { id: "birthPlace", saves: "birthPlace", Fields: BirthPlace },
  { id: "address", saves: "pronouns", Fields: Address },
  { id: "keyDates", saves: "keyDates", Fields: KeyDates },
  { id: "aim", saves: "aim", Fields: AimChoice },
] as const;

const announce = (heading: HTMLElement | null) => heading?.focus();

/** Each step is saved as it is left, so closing the tab halfway loses nothing. A skipped one saves nothing. */
export function Onboarding({ profile }: { profile: ProfileFragment }) {
  const t = { ...useWords(), ...useCommon() };
  const aims = useAims();
  const navigate = useNavigate();
  const [index, setIndex] = useState(0);
  const [values, setValues] = useState<Values>(() => {
    const saved = valuesOf(profile);
    return saved.keyDates.length ? saved : { ...saved, keyDates: [blankKeyDate()] };
  });
  const { id, saves, Fields } = STEPS[index] ?? STEPS[0];
  const last = index === STEPS.length - 1;
  const [title, hint] = t.steps[id];

  const going = useAction(
    async (how: "save" | "skip" | "leave") => {
      const changes = how === "save" ? { [saves]: changesOf(values)[saves] } : {};
      const onboarded = last || how === "leave";
      const bookId = last && how === "save" && values.aim && (await makeFirstBook(values.aim, profile.birth, aims));
      const saved = await request(UpdateProfileMutation, { changes: { ...changes, onboarded } });
      if (bookId) navigate(bookPath(bookId), { replace: true });
      cache.setQueryData([ProfileQuery, {}], { memoirProfile: saved.updateMemoirProfile });
      if (!onboarded) setIndex(index + 1);
    },
    { inline: true, refreshes: [] },
  );
  const quiet = { variant: "subtle", color: "gray", disabled: going.isPending };
  const step = t.step(index + 1, STEPS.length);
  return (
    <Frame narrow>
      <Stack gap="lg" w="100%" maw={540} mx="auto" mt="6vh">
        <div>
          <Group justify="space-between" h={30} mb={4}>
            <p className={classes.quiet}>{step}</p>
            {index > 0 && !last && (
              <Button {...quiet} size="xs" onClick={() => going.mutate("leave")}>
                {t.skipRest}
              </Button>
            )}
          </Group>
          <Progress aria-label={step} size="sm" color="orange" value={(100 * (index + 1)) / STEPS.length} />
        </div>
        <div>
          <h1 key={id} ref={announce} tabIndex={-1} className={classes.title} style={{ outline: "none" }}>
            {title}
          </h1>
          <p className={classes.quiet}>{hint}</p>
        </div>
        <Form
          action={going}
          submit={last ? t.finish : t.next}
          onSubmit={() => going.mutate("save")}
          cancel={t.skip}
          onCancel={index > 0 ? () => going.isPending || going.mutate("skip") : undefined}
          extra={
            index > 0 && (
              <Button {...quiet} onClick={() => setIndex(index - 1)}>
                {t.back}
              </Button>
            )
          }
        >
          <Fields values={values} set={(changes) => setValues({ ...values, ...changes })} />
        </Form>
      </Stack>
    </Frame>
  );
}
