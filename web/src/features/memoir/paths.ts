export const HOME = "/memoir";
export const PROFILE = `${HOME}/profile`;
export const entryPath = (id: string) => `${HOME}/entries/${id}`;
export const bookPath = (id: string, tab?: string) => `${HOME}/books/${id}${tab ? `/${tab}` : ""}`;
export const timelinePath = (bookId: string, filter: Partial<Record<"person" | "place" | "period", string>>) =>
  `${bookPath(bookId)}?${new URLSearchParams(filter)}`;
