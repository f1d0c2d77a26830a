import { request } from "@/api/graphql";
import { browserSubscription } from "@/api/session";
import { IsPushSubscribedQuery } from "./shell.gen";

/** This browser's subscription, if it is the signed-in person's. One that somebody else left behind is ended. */
export async function ownSubscription() {
  const subscription = await browserSubscription();
  if (!subscription) return null;
  if ((await request(IsPushSubscribedQuery, { endpoint: subscription.endpoint })).isPushSubscribed) return subscription;
  await subscription.unsubscribe();
  return null;
}
