import { expect, it } from "vitest";
import { AdmError } from "../errors/adm-error";
import { toTable } from "../table/data";
import { executorChecks } from "../testing";
import { resolveReference } from "./reference";
import { inProcess } from "./replicates";
import * as tasks from "../../../../scripts/testing/executor-tasks.mjs";

export const TASKS = new URL("../../../../scripts/testing/executor-tasks.mjs", import.meta.url)
  .href;

export function jobOf(name, input, count, module = TASKS) {
  return { task: tasks[name], reference: { module, export: name }, input, count };
}

/** A job whose input holds a table, a model and a function, the last two with references. */
export function drawsJob(count, seed = 7) {
  const reference = { module: TASKS, export: "linearModel", input: { slope: 3 } };
  const input = {
    table: toTable({ x: Float64Array.of(9, 1, 2, 4).subarray(1), label: ["a", null, "b"] }),
    model: { ...tasks.linearModel(reference.input), reference },
    scale: Object.assign((x) => tasks.halve(x), { reference: { module: TASKS, export: "halve" } }),
    seed,
  };
  return jobOf("draws", input, count);
}

/** All of a job's results, each read as soon as it arrives. */
export async function collect(executor, job, { signal, each, read = (result) => result } = {}) {
  const results = [];
  for await (const result of executor.run(job, { signal })) {
    results.push(read(result));
    await each?.(results.length);
  }
  return results;
}

/** The bits of a result of `draws`. */
export function bitsOf({ values, names, ...rest }) {
  return { ...rest, bits: [...new Uint8Array(values.buffer)].join(), names: names.toRows() };
}

export const range = (count) => Array.from({ length: count }, (_, at) => at);

/** The tests that every executor passes. */
export function itKeepsTheContract(executor) {
  it.each([0, 1, 700])("gives the bits of running in process, for %d replicates", async (count) => {
    const expected = await collect(inProcess, drawsJob(count), { read: bitsOf });
    expect(await collect(executor(), drawsJob(count), { read: bitsOf })).toEqual(expected);
  });

  for (const { name, run } of executorChecks(executor)) it(name, run);

  it("refuses a relative module, and says what to write", async () => {
    const inProcessToo = resolveReference({ module: "./mine.mjs", export: "mine" });
    await expect(inProcessToo).rejects.toThrow('import.meta.resolve("./mine.mjs")');
    await expect(collect(executor(), jobOf("failing", {}, 1, "../mine.mjs"))).rejects.toThrow(
      /"..\/mine.mjs"/,
    );
  });

  it("refuses closures and objects of a class at the start, by their place", async () => {
    const refusal = (input) => expect(collect(executor(), jobOf("failing", input, 1))).rejects;
    await refusal({ policies: [{ mechanism: () => 1 }] }).toThrow(
      /input\.policies\.0\.mechanism.*a function/,
    );
    await refusal(new Map([["own", new (class Own {})()]])).toThrow(/input\.own.*Own/);
    await expect(collect(executor(), { task: () => () => 1, input: 0, count: 1 })).rejects.toThrow(
      /reference/,
    );
  });

  it("yields the results before an error, and then the error itself", async () => {
    let done = 0;
    const each = (count) => (done = count);
    const error = await collect(executor(), jobOf("failing", { at: 301 }, 600), { each }).catch(
      (thrown) => thrown,
    );
    expect(error).toBeInstanceOf(AdmError);
    expect(error).toMatchObject({
      code: "not-converged",
      message: "No luck.",
      faults: [{ row: 7 }],
    });
    expect(done).toBe(301);
  });

  it.each([
    ["bug", /TypeError: oops/],
    ["exit", /exited with code 3/],
  ])("reports a task's %s, and serves the next job", async (how, message) => {
    await expect(collect(executor(), jobOf("failing", { at: 2, how }, 9))).rejects.toThrow(message);
    expect(await collect(executor(), jobOf("failing", { at: -1 }, 9))).toEqual(range(9));
  });

  it("cancels a replicate that never ends, and serves the next job", async () => {
    const controller = new AbortController();
    const each = () => void setTimeout(() => controller.abort(), 200);
    const run = collect(executor(), jobOf("failing", { at: 1, how: "hang" }, 3), {
      signal: controller.signal,
      each,
    });
    await expect(run).rejects.toMatchObject({ code: "cancelled" });
    expect(await collect(executor(), jobOf("failing", { at: -1 }, 9))).toEqual(range(9));
  });
}
