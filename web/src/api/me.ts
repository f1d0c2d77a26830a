import { createContext, use } from "react";
import type { MeQuery } from "./me.gen";

export type Me = MeQuery["me"];

/** A permission's code, "operator", or several of which any one is enough. */
export type Need = string | string[] | undefined;

export const MeContext = createContext<Me | null>(null);

export function useMe(): Me {
  const me = use(MeContext);
  if (!me) throw new Error("Only a signed-in screen has a person.");
  return me;
}

/** For hiding what the server would refuse anyway. */
export function useCan(): (need: Need) => boolean {
  const me = useMe();
  const held = [...me.permissions, me.isOperator && "operator", me.isAdministrator && "administrator"];
  return (need) => !need || [need].flat().some((code) => held.includes(code));
}
