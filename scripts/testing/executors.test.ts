import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { expect, it, onTestFinished } from "vitest";
import { describeNeeding } from "./needs.fixture";
import { freePort, hasRedis, kill, OwnRedis, startWorkerProcess } from "./redis";

async function expectSameBits(...args) {
  const script = fileURLToPath(new URL("replicated-calls.mjs", import.meta.url));
  const { stdout } = await promisify(execFile)(process.execPath, [script, ...args]);
  for (const { name, here, there, jobs } of stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line))) {
    expect.soft(there, name).toBe(here);
    expect.soft(jobs, `jobs that ${name} sent`).toBeGreaterThan(0);
  }
}

it("gives the same bits on threads as in process, in every replicated call", () =>
  expectSameBits());

describeNeeding("redis-server", hasRedis, "the queue", () => {
  it("gives the same bits as in process, in every replicated call", async () => {
    const server = await new OwnRedis(await freePort()).start();
    onTestFinished(() => server.remove());
    const modules = ["@adm/regression", "@adm/matching", "@adm/quantile-counts", "@adm/simulate"];
    const worker = await startWorkerProcess({ redis: server.url, modules, workers: 2 });
    onTestFinished(() => kill(worker));
    await expectSameBits(server.url);
  });
});
