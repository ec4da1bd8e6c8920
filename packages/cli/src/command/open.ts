// `adm open`
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { fileURLToPath } from "node:url";
import { AdmError } from "@adm/core";
import sirv from "sirv";

/**
 * No connection can leave the page; Parquet's codecs are WebAssembly in `data:` URLs. The page says the
 * same of itself, but its workers obey only the header that they are served with.
 */
const CONTENT_POLICY =
  "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; connect-src data:; form-action 'none'; img-src 'self' data:";

/** Serves the built playground, and nothing else, to this machine alone. */
export async function open(flags: {
  readonly port: number;
  readonly browser: boolean;
}): Promise<void> {
  const serve = sirv(fileURLToPath(new URL("./playground", import.meta.url)), {
    etag: true,
    setHeaders(response) {
      response.setHeader("Content-Security-Policy", CONTENT_POLICY);
      response.setHeader("Cache-Control", "no-cache");
    },
  });
  const server = createServer(serve).listen(flags.port, "127.0.0.1");
  await once(server, "listening").catch((cause: NodeJS.ErrnoException) => {
    if (cause.code !== "EADDRINUSE") throw cause;
    const message = `Port ${flags.port} is in use, perhaps by another \`adm open\`. Choose another with --port.`;
    throw new AdmError("invalid-option", message, { cause });
  });
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  console.log(`The playground is at ${url}\nPress Ctrl+C to stop.`);
  if (!flags.browser) return;
  const launch = (await import("open")).default;
  await launch(url).catch(() => console.error("No browser started. Open the address yourself."));
}
