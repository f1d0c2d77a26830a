/** One page's text, with what stands around it kept out of the editor's reach. */
export type Sheet = { page: number; before: string; text: string; after: string };

export function toSheets(markdown: string, paged: boolean): Sheet[] {
  if (!paged) return [{ page: 1, before: "", text: markdown, after: "" }];
  return markdown.split(/^(?=<!-- page: \d+ -->$)/m).map((piece) => {
    const [mark = "", page = "1"] = /^<!-- page: (\d+) -->\s*/.exec(piece) ?? [];
    const text = piece.slice(mark.length).trimEnd();
    return { page: Number(page), before: mark, text, after: piece.slice(mark.length + text.length) || "\n" };
  });
}

export const toMarkdown = (sheets: Sheet[]) => sheets.map(({ before, text, after }) => before + text + after).join("");
