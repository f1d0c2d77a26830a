import { useSyncExternalStore } from "react";

/** A text in localStorage that components can watch, and that every tab shares. */
export function stored(name: string) {
  const key = `relevo.${name}`;
  const get = () => localStorage.getItem(key);
  const watch = (changed: () => void) => {
    addEventListener("storage", changed);
    return () => removeEventListener("storage", changed);
  };
  return {
    get,
    set(value: string | null) {
      if (value === null) localStorage.removeItem(key);
      else localStorage.setItem(key, value);
      // The browser tells only the other tabs.
      dispatchEvent(new StorageEvent("storage", { key }));
    },
    useValue: <T>(read: (value: string | null) => T) => useSyncExternalStore(watch, () => read(get())),
  };
}
