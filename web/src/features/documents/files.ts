import { download } from "@/api/http";
import { notifyError } from "@/ui/overlays";

export const addressOf = (code: string) => `/docs/${encodeURIComponent(code)}`;

/** `extension` is "md" for the Markdown, and otherwise that of the original. */
export function save(code: string, extension: string, version?: string) {
  const query = new URLSearchParams({ kind: extension === "md" ? "md" : "original", ...(version && { version }) });
  download(`${addressOf(code)}/original?${query}`, `${code}.${extension}`).catch(notifyError);
}
