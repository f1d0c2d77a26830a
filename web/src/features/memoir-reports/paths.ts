import { bookPath } from "../memoir/paths";

export const reportsPath = (bookId: string, id?: string) =>
  `${bookPath(bookId, "reports")}${id ? `?report=${id}` : ""}`;
