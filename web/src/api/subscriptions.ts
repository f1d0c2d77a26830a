import { useEffect, useEffectEvent, useState } from "react";
import { failure, type Operation, type Problem } from "./graphql";
import { ApiError, credentials } from "./http";
import { replaceToken, token } from "./session";

const LONGEST_PAUSE_MS = 5000;

type Listener<Data> = { signal: AbortSignal; onData: (data: Data) => void; onConnection?: (up: boolean) => void };

// A socket of its own for each try, because a socket keeps the token that it was opened with.
async function listen<Data>(query: string, variables: unknown, { signal, onData, onConnection }: Listener<Data>) {
  const { createClient } = await import("graphql-ws");
  if (signal.aborted) return;
  const url = `${location.origin.replace("http", "ws")}/graphql`;
  const client = createClient({ url, connectionParams: credentials, retryAttempts: 0, keepAlive: 20_000 });
  client.on("connected", () => onConnection?.(true));
  const results = client.iterate<Data>({ query, variables: variables as Record<string, unknown> });
  const stop = () => results.return?.();
  signal.addEventListener("abort", stop);
  try {
    for await (const { data, errors } of results) {
      if (errors?.length) throw errors;
      if (data && !signal.aborted) onData(data);
    }
  } catch (error) {
    throw Array.isArray(error) ? failure(error[0] as Problem) : error;
  } finally {
    signal.removeEventListener("abort", stop);
  }
}

/** Resolves when the server ends it. After a drop it subscribes again, asking `variables` where to go on from. */
export async function subscribe<Data, Variables>(
  subscription: Operation<Data, Variables>,
  variables: () => NoInfer<Variables>,
  listener: Listener<Data>,
) {
  for (let pause = 250; !listener.signal.aborted; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
    const used = token.get();
    try {
      return await listen(subscription, variables(), listener);
    } catch (error) {
      if (error instanceof ApiError && error.code !== "unavailable") {
        if (error.code !== "unauthenticated") throw error;
        replaceToken(used, null);
        if (!token.get()) throw error;
      }
      listener.onConnection?.(false);
      await new Promise((resume) => setTimeout(resume, pause));
    }
  }
}

/** The latest value. With `null` for variables it does not subscribe. */
export function useSubscription<Data, Variables>(
  subscription: Operation<Data, Variables>,
  variables: NoInfer<Variables> | null,
  onEnd?: () => void,
) {
  const key = JSON.stringify(variables);
  const [state, setState] = useState<{ key?: string; data?: Data; error?: Error }>({});
  const ended = useEffectEvent(() => onEnd?.());
  useEffect(() => {
    if (key === "null") return;
    const stop = new AbortController();
    subscribe(subscription, () => JSON.parse(key), { signal: stop.signal, onData: (data) => setState({ key, data }) })
      .then(() => stop.signal.aborted || ended())
      .catch((error) => setState({ key, error }));
    return () => stop.abort();
  }, [subscription, key]);
  return state.key === key ? state : {};
}
