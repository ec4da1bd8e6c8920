import { expect, it } from "vitest";
import { toTable } from "../table/data";
import { learnerChecks } from "./learner-checks";
import { modelChecks } from "./model-checks";

const data = { x: [1, 2, 3, 4, 5, 6, 7, 8], y: [3, 1, 4, 1, 5, 9, 2, 6] };
const read = (rows, name) => toTable(rows).column(name);
const scaled = (slope) => ({
  inputs: ["x"],
  predict: (rows) => read(rows, "x").map((x) => slope * x),
});
const total = (values) => values.reduce((a, b) => a + b, 0);

async function failures(checks) {
  const results = await Promise.allSettled(checks.map(({ run }) => run()));
  return checks.filter((_, k) => results[k].status === "rejected").map(({ name }) => name);
}

/** The ratio of the weighted sums of y and x, with the weights that `weigh` makes of those given. */
const ratio = (weigh) => ({
  fit(rows, { weights }) {
    const sum = (name) =>
      total(read(rows, name).map((value, i) => value * weigh(weights?.[i] ?? 1)));
    return scaled(sum("y") / sum("x"));
  },
});

it("passes a sound model and learner", async () => {
  expect(
    await failures(
      learnerChecks(
        ratio((weight) => weight),
        { data },
      ),
    ),
  ).toEqual([]);
});

const kept = new Float64Array(8);
it.each([
  [
    /any batch/,
    { predict: (rows) => read(rows, "x").map((x, _, all) => x - total(all) / all.length) },
  ],
  [/Float64Array/, { predict: (rows) => [...read(rows, "x")] }],
  [/caller's own/, { predict: (rows) => read(rows, "x") }],
  [
    /data unchanged/,
    {
      predict: (rows) =>
        read(rows, "x")
          .reverse()
          .map(() => 1),
    },
  ],
  [/rows or columns/, { predict: (table) => table.column("x").slice() }],
  [/only its declared/, { inputs: ["y"], predict: scaled(1).predict }],
  [/gives NaN/, { inputs: ["x"], predict: (rows) => read(rows, "x").map((x) => x || 0) }],
  [/no rows/, { predict: () => kept.slice() }],
  [/reference/, { ...scaled(1), reference: { module: "node:os", export: "missing" } }],
])("catches a model that breaks %s", async (name, model) => {
  expect(await failures(modelChecks(model, { data }))).toContainEqual(expect.stringMatching(name));
});

it("catches a model that loads as another", async () => {
  const checks = modelChecks(scaled(1), { data, load: () => scaled(1 + 1e-12) });
  expect(await failures(checks)).toEqual(["saves as JSON and loads to identical predictions"]);
});

it.each([
  [/weight 0/, ratio(() => 1)],
  [/weight of 2/, ratio(Math.sign)],
  [/same seed/, ratio((weight) => weight * Math.random())],
])("catches a learner that breaks %s", async (name, learner) => {
  expect(await failures(learnerChecks(learner, { data }))).toContainEqual(
    expect.stringMatching(name),
  );
});
