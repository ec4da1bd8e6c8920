import { type ChildProcess, spawn } from "node:child_process";

/** Runs the built `adm open` on a free port. Kill `server` afterward. */
export async function servePlayground(): Promise<{ url: string; server: ChildProcess }> {
  const args = ["packages/cli/dist/adm.js", "open", "--port", "0", "--no-browser"];
  const server = spawn(process.execPath, args, { stdio: ["ignore", "pipe", "inherit"] });
  const { value: line } = await server.stdout[Symbol.asyncIterator]().next();
  if (!line) throw new Error("adm open did not start. Is it built?");
  return { url: /http\S+/.exec(String(line))?.[0] ?? "", server };
}
