import { Info, Sparkles } from "lucide-react";
import { Link } from "react-router";
import { useCan, useMe } from "@/api/me";
import { useLanguage } from "@/i18n";
import { Addons, features } from "@/shell/features";
import { Mark } from "@/shell/Logo";
import type { AssistantsQuery } from "./api.gen";
import classes from "./chat.module.css";
import { useWords } from "./words";

type Assistant = AssistantsQuery["assistants"][number];
type QuickAction = Assistant["quickActions"][number];

const assistantLabels = new Map(features.flatMap((feature) => Object.entries(feature.assistantLabels ?? {})));
const addons = features.flatMap((feature) => feature.welcomeAddons ?? []);

export function Welcome(props: { assistants: Assistant[]; chosen: string; onChoose: (name: string) => void }) {
  const t = useWords();
  const language = useLanguage();
  const [firstName = ""] = useMe().name.split(" ");
  return (
    <div className={classes.welcome}>
      <Mark size={44} />
      <h1>{t.greeting(firstName)}</h1>
      <p>{t.invitation}</p>
      {props.assistants.length > 1 && (
        <fieldset className={classes.chips} aria-label={t.assistant}>
          {props.assistants.map(({ name }) => (
            <button key={name} type="button" aria-pressed={name === props.chosen} onClick={() => props.onChoose(name)}>
              {assistantLabels.get(name)?.[language] ?? name}
            </button>
          ))}
        </fieldset>
      )}
      <Addons of={addons.filter(({ assistant }) => assistant === props.chosen)} props={{}} />
    </div>
  );
}

export function QuickActions(props: {
  actions: QuickAction[];
  disabled: boolean;
  onChoose: (action: QuickAction) => void;
}) {
  const t = useWords();
  if (!props.actions.length) return null;
  return (
    <fieldset className={classes.chips} aria-label={t.suggestions} disabled={props.disabled}>
      {props.actions.map((action) => (
        <button key={action.id} type="button" title={action.message} onClick={() => props.onChoose(action)}>
          <Sparkles size={14} />
          <span>{action.label}</span>
        </button>
      ))}
    </fieldset>
  );
}

export function ModelNotice() {
  const t = useWords();
  const can = useCan();
  return (
    <p className={classes.notice}>
      <Info size={14} /> {t.noModel} {can("settings.manage") && <Link to="/welcome">{t.connect}</Link>}
    </p>
  );
}
