import { currentLanguage } from "@/i18n";
import { replaceToken, token } from "./session";

/** `code` is the server's, or "offline". The message is already in the reader's language. */
export class ApiError extends Error {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

const OFFLINE = {
  en: "Relevo can't be reached. Check your connection and try again.",
  es: "No se puede conectar con Relevo. Comprueba tu conexión y vuelve a intentarlo.",
};
export const offline = () => new ApiError("offline", OFFLINE[currentLanguage()]);

export function credentials(): Record<string, string> {
  const value = token.get();
  return { "accept-language": currentLanguage(), ...(value && { authorization: `Bearer ${value}` }) };
}

function refusal(body: { error?: string; message?: string } | null, used: string | null) {
  if (body?.error === "unauthenticated") replaceToken(used, null);
  // Anything without the envelope was written by a proxy in front of Relevo.
  return body?.error && body.message ? new ApiError(body.error, body.message) : offline();
}

function keepRenewed(used: string | null, renewed: string | null) {
  if (renewed) replaceToken(used, renewed);
}

/** A signed-in request, with `body` as JSON. The token goes to this site only. */
export async function send(path: string, body?: unknown, init: RequestInit = {}): Promise<Response> {
  const used = token.get();
  const response = await fetch(path, {
    mode: "same-origin",
    ...(body !== undefined && { method: "POST", body: JSON.stringify(body) }),
    ...init,
    headers: { ...credentials(), ...(body !== undefined && { "content-type": "application/json" }) },
  }).catch((error) => {
    throw init.signal?.aborted ? error : offline();
  });
  keepRenewed(used, response.headers.get("x-renewed-token"));
  if (!response.ok) throw refusal(await response.json().catch(() => null), used);
  return response;
}

/** The `data` of a plain HTTP route: a GET, or a POST if there is a body. */
export async function http<Data>(path: string, body?: unknown, init?: RequestInit): Promise<Data> {
  return (await (await send(path, body, init)).json()).data;
}

/** Posts a form or a file. It uses XMLHttpRequest because fetch reports no progress. */
export function upload<Data>(
  path: string,
  body: FormData | Blob,
  options: { onProgress?: (share: number) => void; signal?: AbortSignal; method?: string } = {},
): Promise<Data> {
  return new Promise((resolve, reject) => {
    const used = token.get();
    const request = new XMLHttpRequest();
    request.open(options.method ?? "POST", path);
    request.responseType = "json";
    for (const [name, value] of Object.entries(credentials())) request.setRequestHeader(name, value);
    request.upload.onprogress = (event) => options.onProgress?.(event.loaded / event.total);
    request.onload = () => {
      keepRenewed(used, request.getResponseHeader("x-renewed-token"));
      if (request.response?.ok) resolve(request.response.data);
      else reject(refusal(request.response, used));
    };
    request.onerror = () => reject(offline());
    request.onabort = () => reject(options.signal?.reason);
    options.signal?.addEventListener("abort", () => request.abort());
    request.send(body);
  });
}

export function saveFile(content: Blob, name: string) {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Saves a file that needs the token, which a plain link would not send. */
export async function download(path: string, name: string) {
  saveFile(await (await send(path)).blob(), name);
}
