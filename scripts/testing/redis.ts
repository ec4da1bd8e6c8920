import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Whether this machine has the Redis server. */
export const hasRedis = spawnSync("redis-server", ["--version"]).status === 0;

/** A loopback port that was free a moment ago. */
export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** Starts a program, and waits until it prints `ready`. */
export function startProgram(
  program: string,
  args: string[],
  ready: string,
): Promise<ChildProcess> {
  const child = spawn(program, args, { stdio: ["ignore", "pipe", "inherit"] });
  return new Promise((resolve, reject) => {
    child.stdout.on("data", (text) => String(text).includes(ready) && resolve(child));
    child
      .on("error", reject)
      .on("exit", (code) => reject(new Error(`${program} exited with ${code}.`)));
  });
}

/** Ends a program at once, as a power cut would. */
export async function kill(child: ChildProcess): Promise<void> {
  if (child.exitCode === null && child.signalCode === null && child.kill("SIGKILL"))
    await once(child, "exit");
}

/** Starts a queue worker of the built package in a process of its own. */
export function startWorkerProcess(options: object): Promise<ChildProcess> {
  const script = `import { startQueueWorker } from "@adm/core/bullmq";
    await startQueueWorker(${JSON.stringify(options)});
    console.log("serving");`;
  return startProgram(process.execPath, ["--input-type=module", "-e", script], "serving");
}

/** A Redis of one's own on loopback, which saves only when told to. */
export class OwnRedis {
  readonly url: string;
  private readonly folder = mkdtempSync(join(tmpdir(), "adm-redis-"));
  private server?: ChildProcess;

  constructor(private readonly port: number) {
    this.url = `redis://127.0.0.1:${port}`;
  }

  async start(): Promise<this> {
    const args = [
      "--bind",
      "127.0.0.1",
      "--port",
      String(this.port),
      "--dir",
      this.folder,
      "--save",
      "",
    ];
    this.server = await startProgram("redis-server", args, "Ready to accept connections");
    return this;
  }

  async kill(): Promise<void> {
    if (this.server) await kill(this.server);
  }

  async remove(): Promise<void> {
    await this.kill();
    rmSync(this.folder, { recursive: true });
  }
}
