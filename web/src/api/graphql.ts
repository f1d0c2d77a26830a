import { ApiError, send } from "./http";
import { replaceToken, token } from "./session";

/** An operation's text, as generated from a .graphql file, with the types of its result and variables. */
export type Operation<Data, Variables> = string & { readonly types: (variables: Variables) => Data };

export type Problem = { message: string; extensions?: { code?: unknown } };

export const failure = (problem: Problem) =>
  new ApiError(String(problem.extensions?.code ?? "internal"), problem.message);

export async function request<Data, Variables>(
  query: Operation<Data, Variables>,
  variables: NoInfer<Variables>,
): Promise<Data> {
  const used = token.get();
  const { data, errors } = await (await send("/graphql", { query, variables })).json();
  if (!errors?.length) return data;
  const error = failure(errors[0]);
  if (error.code === "unauthenticated") replaceToken(used, null);
  throw error;
}
