// Threads load built files, so these tests use the build that `npm test` makes first.
import { execFileSync } from "node:child_process";
import { createRequire } from "node:module";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, expect, it } from "vitest";
import { collect, itKeepsTheContract, jobOf, TASKS } from "../execution/executors.fixture";

const { workerThreads } = createRequire(import.meta.url)("@adm/core/threads");
const pool = workerThreads({ workers: 2 });
afterAll(() => pool.close());

itKeepsTheContract(() => pool);

it("prepares once on each thread, and uses both", async () => {
  const results = await collect(pool, jobOf("slow", { milliseconds: 2 }, 200));
  expect(new Set(results.map(({ prepared }) => prepared)).size).toBe(2);
});

it("runs only a bounded way ahead of a slow caller", async () => {
  let resumed;
  const each = async (done) => {
    if (done === 1) resumed = await sleep(1500).then(Date.now);
  };
  const results = await collect(pool, jobOf("slow", { milliseconds: 0 }, 20_000), { each });
  expect(results.filter(({ at }) => at < resumed).length).toBeLessThan(17 * 256);
});

it("fails a job whose pool is closed, and never ends it short", async () => {
  const each = (done) => done === 5 && pool.close();
  await expect(collect(pool, jobOf("slow", { milliseconds: 1 }, 5000), { each })).rejects.toThrow(
    /closed/,
  );
});

it("works from an ES module, which then exits without closing it", () => {
  const job = JSON.stringify({
    reference: { module: TASKS, export: "failing" },
    input: {},
    count: 3,
  });
  const script = `import { workerThreads } from "@adm/core/threads";
    for await (const result of workerThreads().run(${job})) console.log(String(result));`;
  const output = execFileSync(process.execPath, ["--input-type=module", "-e", script], {
    encoding: "utf8",
  });
  expect(output).toBe("0\n1\n2\n");
});

it("shares the large arrays of a job that only reads them, and copies those of any other", async () => {
  const values = Float64Array.from({ length: 20_001 }, (_, i) => i).subarray(1);
  const job = jobOf("memoryOf", { values }, 4);
  const seen = async (readOnly) => (await collect(pool, { ...job, readOnly }))[3];
  expect(await seen(true)).toEqual({ shared: true, first: 1, length: 20_000 });
  expect(await seen(undefined)).toEqual({ shared: false, first: 1, length: 20_000 });
});
