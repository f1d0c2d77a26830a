import { useEffect, useState } from "react";
import { token } from "@/api/session";
import { subscribe } from "@/api/subscriptions";
import { UnreadSubscription } from "./shell.gen";

/** Live. The server ends it with the session, so a new token starts it again. */
export function useUnreadCount() {
  const session = token.useValue((value) => value);
  const [count, setCount] = useState<number>();
  useEffect(() => {
    if (!session) return;
    const stop = new AbortController();
    subscribe(UnreadSubscription, () => ({}), { signal: stop.signal, onData: (data) => setCount(data.unreadNotices) })
      // A count that can't be had is not worth an error on every screen.
      .catch(() => setCount(undefined));
    return () => stop.abort();
  }, [session]);
  return count;
}
