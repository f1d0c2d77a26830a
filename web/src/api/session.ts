import { stored } from "@/stored";

export const token = stored("token");

/** Whose token this is. It stays the same when the token is renewed. */
export function subject(value: string | null): string | null {
  try {
    const claims = value?.split(".")[1];
    return claims ? JSON.parse(atob(claims.replaceAll("-", "+").replaceAll("_", "/"))).sub : null;
  } catch {
    return null;
  }
}

/** Replaces or drops the token that a request used, unless someone has signed out or in since. */
export function replaceToken(used: string | null, next: string | null) {
  const current = token.get();
  if (used && (next ? subject(current) === subject(used) : current === used)) token.set(next);
}

/** Private text, such as a draft. It outlasts an expired session, but not signing out. */
export const personal = (personId: string, name: string) => stored(`personal.${personId}.${name}`);

/** This browser's push subscription. Only a secure context has service workers. */
export async function browserSubscription() {
  return (await navigator.serviceWorker?.getRegistration("/panel/"))?.pushManager?.getSubscription();
}

export function signOut() {
  // The next person at this device must not be shown this one's notices.
  browserSubscription()
    .then((subscription) => subscription?.unsubscribe())
    .catch(() => {});
  for (const key of Object.keys(localStorage)) if (key.startsWith("relevo.personal.")) localStorage.removeItem(key);
  token.set(null);
}
