// Workers are processes on the build that `npm test` makes first.
import { setTimeout as sleep } from "node:timers/promises";
import { Cluster, Redis } from "ioredis";
import { afterAll, afterEach, beforeAll, describe, expect, it } from "vitest";
import { describeNeeding } from "../../../../scripts/testing/needs.fixture";
import {
  freePort,
  hasRedis,
  kill,
  OwnRedis,
  startProgram,
  startWorkerProcess,
} from "../../../../scripts/testing/redis";
import {
  collect,
  drawsJob,
  itKeepsTheContract,
  jobOf,
  range,
  TASKS,
} from "../execution/executors.fixture";
import { queueExecutor } from "./queue-executor";
import { startQueueWorker } from "./queue-worker";

const numbers = (results) => results.map(({ replicate }) => replicate);

describe("an unreachable Redis", () => {
  it("is an error at the first refusal, with the host and without the password", async () => {
    const redis = `redis://me:secret@127.0.0.1:${await freePort()}`;
    const attempts = [
      () => collect(queueExecutor({ redis, timeoutSeconds: 1e5 }), drawsJob(1)),
      () => startQueueWorker({ redis, modules: [TASKS] }),
    ];
    for (const attempt of attempts) {
      const error = await attempt().catch((thrown) => thrown);
      expect(error).toMatchObject({
        code: "executor",
        message: expect.stringMatching(/Redis at 127.0.0.1:\d+.*ECONNREFUSED/),
      });
      expect(error.message).not.toContain("secret");
    }
  });
});

it.each([
  ["a URL object", new URL("redis://127.0.0.1:1")],
  ["node-redis's options", { socket: { host: "127.0.0.1", port: 1 } }],
  ["BullMQ's outer options", { connection: { host: "127.0.0.1", port: 1 } }],
  ["a cluster", new Cluster([{ host: "127.0.0.1", port: 1 }], { lazyConnect: true })],
  ["a key prefix", { host: "127.0.0.1", port: 1, keyPrefix: "a" }],
])("refuses %s, which would not reach the meant server", (_, redis) => {
  expect(() => queueExecutor({ redis })).toThrow(/redis.*(ioredis|keyPrefix)/);
});

describeNeeding("redis-server", hasRedis, "with Redis and worker processes", () => {
  let server, client, worker;
  const children = [];
  const executor = (options) => queueExecutor({ redis: server.url, ...options });
  async function newWorker(options) {
    children.push(
      await startWorkerProcess({
        redis: server.url,
        modules: [TASKS, "@adm/core/testing"],
        workers: 1,
        lockSeconds: 1,
        ...options,
      }),
    );
    return children.at(-1);
  }
  const jobKeys = () => client.keys("adm:*:job:*");
  async function startCaller(job, options) {
    const script = `const { queueExecutor } = require("@adm/core/bullmq");
      (async () => {
        for await (const { replicate } of queueExecutor(${JSON.stringify({ redis: server.url, ...options })}).run(${JSON.stringify(job)}))
          if (replicate === 40) console.log("under way");
      })();`;
    children.push(await startProgram(process.execPath, ["-e", script], "under way"));
    return children.at(-1);
  }

  beforeAll(async () => {
    server = await new OwnRedis(await freePort()).start();
    client = new Redis(server.url, { retryStrategy: () => 50, maxRetriesPerRequest: null }).on(
      "error",
      () => {},
    );
    worker = await newWorker({ workers: 2 });
  });
  afterAll(async () => {
    client.disconnect();
    await Promise.all(children.map(kill));
    await server.remove();
  });
  // However a job ends, its data and its tickets go.
  afterEach(async () => {
    await expect.poll(jobKeys, { timeout: 20_000 }).toEqual([]);
    await expect
      .poll(() => client.keys("adm:*:????????????????*-*"), { timeout: 20_000 })
      .toEqual([]);
  });

  itKeepsTheContract(executor);

  it("removes the data before a cancelled call rejects", async () => {
    const controller = new AbortController();
    const each = async () => {
      expect(await jobKeys()).toHaveLength(1);
      controller.abort();
    };
    const run = collect(executor(), jobOf("slow", { milliseconds: 20 }, 5000), {
      signal: controller.signal,
      each,
    });
    await expect(run).rejects.toMatchObject({ code: "cancelled" });
    expect(await jobKeys()).toEqual([]);
  });

  it("runs no module that the worker was not started with, as a task or inside the input", async () => {
    const other = `${TASKS}?other`;
    const inInput = jobOf("failing", { deep: [{ module: other, export: "halve" }] }, 1);
    for (const job of [jobOf("failing", {}, 1, other), inInput])
      await expect(collect(executor(), job)).rejects.toThrow(
        /was not started with the module ".*\?other"/,
      );
  });

  it("finds the server of a client, and of a url among the options", async () => {
    for (const redis of [client, { url: server.url }])
      expect(await collect(executor({ redis }), jobOf("failing", {}, 3))).toEqual(range(3));
    expect(client.status).toBe("ready");
  });

  it("runs with a lock of no whole number of milliseconds", async () => {
    const odd = await newWorker({ queue: "odd", lockSeconds: 2.0101 });
    expect(await collect(executor({ queue: "odd" }), jobOf("failing", {}, 3))).toEqual(range(3));
    await kill(odd);
  });

  it.each([
    ["noeviction", 24, 1e6, /OOM.*all of its results/],
    ["allkeys-lru", 1, 9e6, /OOM|keeps losing the job's data/],
  ])("names the cause when Redis fills up under %s", async (policy, count, bytes, cause) => {
    await client.config("SET", "maxmemory", "12mb", "maxmemory-policy", policy);
    const error = await collect(executor(), jobOf("bulky", { bytes }, count)).catch(
      (thrown) => thrown,
    );
    await client.config("SET", "maxmemory", "0", "maxmemory-policy", "noeviction");
    expect(error).toMatchObject({ code: "executor", message: expect.stringMatching(cause) });
  });

  it("names the cause when a worker cannot take tickets", async () => {
    await client.acl("SETUSER", "limited", "on", ">word", "~*", "+@all", "-rpoplpush", "-lmove");
    const redis = server.url.replace("//", "//limited:word@");
    const limited = await newWorker({ queue: "limited", redis });
    const run = collect(executor({ queue: "limited", timeoutSeconds: 2 }), drawsJob(3));
    await expect(run).rejects.toThrow(
      /No worker has served.*Cannot use Redis.*(can't run|NOPERM|permission)/,
    );
    await kill(limited);
  });

  it("says so when no worker serves the queue", async () => {
    const run = collect(executor({ queue: "nobody", timeoutSeconds: 0.5 }), drawsJob(3));
    await expect(run).rejects.toThrow(/No worker has served the queue "nobody"/);
  });

  it("loses and repeats no replicate when a worker is killed", async () => {
    const doomed = worker;
    const each = async (done) => {
      if (done !== 10) return;
      await kill(doomed);
      worker = await newWorker({ workers: 2 });
    };
    const results = await collect(executor(), jobOf("slow", { milliseconds: 30 }, 120), { each });
    expect(numbers(results)).toEqual(range(120));
    expect(new Set(results.map(({ prepared }) => Number.parseInt(prepared)))).toEqual(
      new Set([doomed.pid, worker.pid]),
    );
  });

  it("resumes after the caller dies, with the results already computed", async () => {
    const job = jobOf("slow", { milliseconds: 10 }, 300);
    await kill(await startCaller(job));
    const died = Date.now();
    const results = await collect(executor(), job);
    expect(numbers(results)).toEqual(range(300));
    expect(results[40].at).toBeLessThanOrEqual(died);
  });

  it("lets the data of a dead caller expire", async () => {
    await kill(await startCaller(jobOf("slow", { milliseconds: 10 }, 2000), { resumeSeconds: 2 }));
    expect(await client.ttl((await jobKeys())[0])).toBeGreaterThanOrEqual(0);
  });

  it.each(["empty", "from an older snapshot"])("finishes when Redis restarts %s", async (state) => {
    const each = async (done) => {
      if (done === 5 && state !== "empty") await client.save();
      if (done !== 30) return;
      await server.kill();
      void sleep(500).then(() => server.start());
    };
    const results = await collect(executor(), jobOf("slow", { milliseconds: 15 }, 150), { each });
    expect(numbers(results)).toEqual(range(150));
    // The next restart must not find this snapshot.
    if (state !== "empty") await client.save();
  });

  it("gives up when Redis stays away", async () => {
    const each = (done) => done === 3 && server.kill();
    const run = collect(
      executor({ timeoutSeconds: 0.5 }),
      jobOf("slow", { milliseconds: 15 }, 150),
      { each },
    );
    await expect(run).rejects.toThrow(/Cannot use Redis at 127.0.0.1/);
    await server.start();
  });
});
