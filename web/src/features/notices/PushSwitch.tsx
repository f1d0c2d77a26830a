import { Switch } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { request } from "@/api/graphql";
import { useAction } from "@/api/hooks";
import { ErrorNote } from "@/ui/states";
import { PreparePushMutation, SubscribePushMutation, UnsubscribePushMutation } from "./api.gen";
import classes from "./notices.module.css";
import { ownSubscription } from "./subscription";
import { useWords } from "./words";

const IS_SUPPORTED = "serviceWorker" in navigator && "PushManager" in window;

async function switchOn(t: ReturnType<typeof useWords>) {
  // First, because Safari asks only in direct answer to a click.
  if ((await Notification.requestPermission()) !== "granted") throw new Error(t.pushBlocked);
  const { preparePush } = await request(PreparePushMutation, {});
  const subscription = await navigator.serviceWorker
    .register("/panel/service-worker.js")
    .then(() => navigator.serviceWorker.ready)
    .then(({ pushManager }) => pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: preparePush }))
    .catch(() => {
      throw new Error(t.pushFailed);
    });
  const { p256dh = "", auth = "" } = subscription.toJSON().keys ?? {};
  await request(SubscribePushMutation, { endpoint: subscription.endpoint, p256dh, auth });
}

async function switchOff() {
  const subscription = await ownSubscription();
  if (!subscription) return;
  await request(UnsubscribePushMutation, { endpoint: subscription.endpoint });
  await subscription.unsubscribe();
}

export function PushSwitch() {
  const t = useWords();
  const change = useAction((on: boolean) => (on ? switchOn(t) : switchOff()), { inline: true, refreshes: [] });
  const state = useQuery({
    queryKey: ["push", change.submittedAt],
    queryFn: async () => Boolean(await ownSubscription()),
    // Between the browser's subscribing and the server's hearing of it, the subscription would look like a stranger's.
    enabled: !change.isPending,
  });
  const settled = !change.isPending && !state.isPending;
  return (
    <div className={classes.push}>
      <Switch
        label={t.push}
        description={IS_SUPPORTED ? t.pushHint : isSecureContext ? t.pushUnsupported : t.pushInsecure}
        disabled={!IS_SUPPORTED}
        checked={state.data ?? change.variables ?? false}
        onChange={(event) => settled && change.mutate(event.currentTarget.checked)}
      />
      <ErrorNote error={change.error ?? state.error} />
    </div>
  );
}
