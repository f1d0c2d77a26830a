import * as tanstack from "@tanstack/react-query";
import { notify, notifyError } from "@/ui/overlays";
import { type Operation, request } from "./graphql";
import { ApiError } from "./http";

export const cache = new tanstack.QueryClient({
  defaultOptions: {
    queries: {
      networkMode: "always",
      refetchOnReconnect: true,
      retry: (failures, error) => error instanceof ApiError && error.code === "offline" && failures < 2,
    },
    mutations: { networkMode: "always" },
  },
});

/** Fetches again what is on screen: these queries, or with none given, all. */
export async function refresh(...queries: string[]) {
  await cache.invalidateQueries({ predicate: ({ queryKey }) => !queries.length || queries.includes(`${queryKey[0]}`) });
}

type QueryOptions<Data> = {
  enabled?: boolean;
  /** Milliseconds. As a function, it can depend on the latest result. */
  refetchInterval?: number | false | ((data: Data | undefined) => number | false);
  staleTime?: number;
  /** Goes on showing the last result while that of new variables loads. */
  keepPrevious?: boolean;
};

export function useQuery<Data, Variables>(
  query: Operation<Data, Variables>,
  variables: NoInfer<Variables>,
  { keepPrevious, refetchInterval, ...options }: QueryOptions<NoInfer<Data>> = {},
) {
  return tanstack.useQuery<Data>({
    queryKey: [query, variables],
    queryFn: () => request(query, variables),
    refetchInterval:
      typeof refetchInterval === "function" ? ({ state }) => refetchInterval(state.data) : refetchInterval,
    ...(keepPrevious && { placeholderData: tanstack.keepPreviousData }),
    ...options,
  });
}

type Connection<Node> = { nodes: Node[]; pageInfo: { hasNextPage: boolean; endCursor: string | null } };

export type Pages<Node> = {
  /** Every node loaded so far. */
  data: Node[] | undefined;
  error: Error | null;
  refetch: () => unknown;
  hasMore: boolean;
  loadingMore: boolean;
  loadMore: () => unknown;
};

/** A cursor connection. The query takes `$after`, and selects `nodes` and `pageInfo { hasNextPage endCursor }`. */
export function usePages<Data, Variables, Node>(
  query: Operation<Data, Variables>,
  variables: NoInfer<Omit<Variables, "after">>,
  connection: (data: Data) => Connection<Node>,
  options: { enabled?: boolean; refetchInterval?: number | false; staleTime?: number } = {},
): Pages<Node> {
  const pages = tanstack.useInfiniteQuery({
    queryKey: [query, variables, "pages"],
    queryFn: async ({ pageParam }) => connection(await request(query, { ...variables, after: pageParam } as Variables)),
    initialPageParam: null as string | null,
    getNextPageParam: ({ pageInfo }) => (pageInfo.hasNextPage ? pageInfo.endCursor : null),
    placeholderData: tanstack.keepPreviousData,
    ...options,
  });
  return {
    data: pages.data?.pages.flatMap((page) => page.nodes),
    error: pages.error,
    refetch: pages.refetch,
    hasMore: pages.hasNextPage,
    loadingMore: pages.isFetchingNextPage,
    loadMore: () => pages.fetchNextPage(),
  };
}

type ActionOptions<Data, Input> = {
  /** Announced when it has worked. */
  success?: string;
  onSuccess?: (data: Data, input: Input) => void;
  /** The screen shows `error` itself, as a form does. Otherwise a failure is announced. */
  inline?: boolean;
  /** The queries to fetch again afterwards. By default, all that are on screen. */
  refreshes?: string[];
};

/** Any asynchronous work that a person starts, such as an upload: `mutate(input)`, `isPending`, `error`. */
export function useAction<Data, Input = void>(
  work: (input: Input) => Promise<Data>,
  { success, onSuccess, inline, refreshes }: ActionOptions<Data, Input> = {},
) {
  return tanstack.useMutation({
    mutationFn: (input: Input) => work(input),
    onSuccess: async (data, input) => {
      onSuccess?.(data, input);
      if (success) notify(success);
      if (refreshes?.length !== 0) await refresh(...(refreshes ?? []));
    },
    onError: inline ? undefined : (error) => notifyError(error),
  });
}

export function useMutation<Data, Variables>(
  mutation: Operation<Data, Variables>,
  options?: NoInfer<ActionOptions<Data, Variables>>,
) {
  return useAction((variables: Variables) => request(mutation, variables), options);
}
