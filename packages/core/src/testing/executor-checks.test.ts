import { describe, expect, it } from "vitest";
import { inProcess } from "../execution/replicates";
import { executorChecks } from "./executor-checks";

describe("inProcess", () => {
  for (const { name, run } of executorChecks(inProcess)) it(name, run);
});

const broken = {
  async *"yields in order of arrival"(job) {
    const replicate = await job.task(job.input);
    const arrived = [];
    await Promise.all(
      Array.from({ length: job.count }, async (_, i) => arrived.push(await replicate(i))),
    );
    yield* arrived;
  },
  async *"sends results as JSON"(job, options) {
    for await (const result of inProcess.run(job, options))
      yield Float64Array.from(JSON.parse(JSON.stringify([...result])));
  },
  async *"swallows errors"(job, options) {
    try {
      yield* inProcess.run(job, options);
    } catch {
      return;
    }
  },
  "ignores the signal": (job) => inProcess.run(job),
  "drops the last replicate": (job, options) =>
    inProcess.run({ ...job, count: job.count - 1 }, options),
  "clones a table into a plain object": (job, options) =>
    inProcess.run({ ...job, input: structuredClone(job.input) }, options),
};

it.each(Object.entries(broken))("fails an executor that %s", async (_, run) => {
  const errors = [];
  for (const check of executorChecks({ run }))
    await check.run().catch((error) => errors.push(error.code));
  expect(errors).toContain("nonconforming");
});
