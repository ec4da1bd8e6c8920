import assert from "node:assert";
import { type Executor, inProcess, type Job } from "@adm/core";
import { queueExecutor } from "@adm/core/bullmq";
import { workerThreads } from "@adm/core/threads";
import { randomForest } from "@adm/regression";
import { comparePolicies, perturbScores } from "@adm/simulate";
import { generateCohort } from "@adm/synth";
import { leastSeconds, liveMemory, record, recordRace } from "../../../scripts/bench/harness";
import {
  freePort,
  hasRedis,
  kill,
  OwnRedis,
  startWorkerProcess,
} from "../../../scripts/testing/redis";

const TASKS = new URL("../../../scripts/testing/executor-tasks.mjs", import.meta.url).href;
const { applicants, programs, applications } = generateCohort({ preset: "norway", size: 20_000 });
const policies = { current: {}, grades: { score: "gpa" } };
const sigmas = Array.from({ length: 100 }, (_, at) => (at + 1) / 50);

const CALLS: Record<string, [input: string, call: (executor: Executor) => Promise<unknown>]> = {
  comparePolicies: [
    "20,000 applicants, 200 replicates",
    (executor) =>
      comparePolicies(
        { applicants, programs, applications },
        { policies, groups: ["gender"], replicates: 200, executor },
      ),
  ],
  perturbScores: [
    "20,000 rows, 100 σ, 100 replicates",
    (executor) => perturbScores(applicants, { score: "exam", sigmas, replicates: 100, executor }),
  ],
  randomForest: [
    "20,000 rows, 500 trees",
    (executor) =>
      randomForest(applicants, "exam ~ gpa + age + region + income + homeX + homeY", {
        trees: 500,
        executor,
      }).then((fit) => fit.predict(applicants)),
  ],
};

async function raceInProcess(executors: ReadonlyMap<string, Executor>): Promise<void> {
  for (const [feature, [input, call]] of Object.entries(CALLS)) {
    let [expected, result]: unknown[] = [];
    const peer = {
      name: "in process",
      value: await leastSeconds(async () => (expected = await call(inProcess)), 2),
    };
    for (const [name, executor] of executors) {
      const seconds = await leastSeconds(async () => (result = await call(executor)), 2);
      assert(JSON.stringify(result) === JSON.stringify(expected), `${feature} differs on ${name}`);
      recordRace(`${feature} on ${name}`, input, seconds, peer, 1.7);
    }
  }
}

/** The caller's most live memory while empty replicates run, in megabytes, and the time for each. */
async function runEmpty(
  executor: Executor,
  count: number,
): Promise<{ held: number; seconds: number }> {
  const job = { reference: { module: TASKS, export: "slow" }, input: { milliseconds: 0 }, count };
  const began = performance.now();
  let held = 0;
  for await (const { replicate } of executor.run(job as Job<unknown, { replicate: number }>)) {
    if (replicate % (count / 4) !== count / 8) continue;
    const { heapUsed, arrayBuffers } = liveMemory();
    held = Math.max(held, (heapUsed + arrayBuffers) / 1e6);
  }
  return { held, seconds: (performance.now() - began) / 1000 / count };
}

async function measureGrowth(executors: ReadonlyMap<string, Executor>): Promise<void> {
  for (const [name, executor] of executors) {
    const [few, many] = [await runEmpty(executor, 10_000), await runEmpty(executor, 1_000_000)];
    const value = many.held - few.held;
    const target = { aim: "no growth (under 2 MB)", met: value < 2 };
    record({
      feature: `${name}: growth of the caller's memory`,
      input: "10,000 to 1,000,000 replicates",
      value,
      unit: "MB",
      target,
    });
    recordRace(`${name}: time for an empty replicate`, "1,000,000 replicates", many.seconds);
  }
}

const executors = new Map<string, Executor>([["2 worker threads", workerThreads({ workers: 2 })]]);
const server = hasRedis ? await new OwnRedis(await freePort()).start() : undefined;
const workers = [];
try {
  if (server) {
    const options = {
      redis: server.url,
      modules: ["@adm/regression", "@adm/simulate", TASKS],
      workers: 1,
    };
    workers.push(await startWorkerProcess(options), await startWorkerProcess(options));
    executors.set("2 queue workers", queueExecutor({ redis: server.url }));
  }
  await measureGrowth(executors);
  await raceInProcess(executors);
} finally {
  await Promise.all(workers.map(kill));
  await server?.remove();
}
