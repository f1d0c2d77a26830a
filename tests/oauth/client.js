// The official TypeScript client, given only the URL. It prints what happens, one JSON line at a time, and waits for
// a line on its input before the last call.
import { once } from "node:events";
import { createServer } from "node:http";
import { Client, StreamableHTTPClientTransport, UnauthorizedError } from "@modelcontextprotocol/client";

const url = new URL(process.argv[2]);
const tell = (said) => console.log(JSON.stringify(said));
const callback = createServer((_, response) => response.end("Connected")).listen(0, "127.0.0.1");
await once(callback, "listening");
const returned = once(callback, "request");

const kept = {};
const keep = (name) => (value) => void (kept[name] = value);
const redirectUrl = `http://127.0.0.1:${callback.address().port}/callback`;
const authProvider = {
  redirectUrl,
  clientMetadata: { client_name: "TypeScript", redirect_uris: [redirectUrl] },
  clientInformation: () => kept.client,
  saveClientInformation: keep("client"),
  tokens: () => kept.tokens,
  saveTokens: keep("tokens"),
  codeVerifier: () => kept.verifier,
  saveCodeVerifier: keep("verifier"),
  discoveryState: () => kept.discovery,
  saveDiscoveryState: keep("discovery"),
  redirectToAuthorization: (address) => tell({ open: address }),
};
const newTransport = () => new StreamableHTTPClientTransport(url, { authProvider });
const newClient = () => new Client({ name: "test", version: "1" }, { versionNegotiation: { mode: "auto" } });

const first = newTransport();
try {
  await newClient().connect(first);
} catch (error) {
  if (!(error instanceof UnauthorizedError)) throw error;
}
await first.finishAuth(new URL((await returned)[0].url, redirectUrl).searchParams);

const client = newClient();
await client.connect(newTransport());
async function search() {
  const { tools } = await client.listTools();
  const { structuredContent } = await client.callTool({ name: "search", arguments: { query: "vacaciones" } });
  tell({
    revision: client.getNegotiatedProtocolVersion(),
    tools: tools.map(({ name }) => name),
    found: structuredContent.results[0].title,
    refreshToken: kept.tokens.refresh_token,
  });
}
await search();
await once(process.stdin, "data");
await search();
process.exit(0);
