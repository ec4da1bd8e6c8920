import { expect, it } from "vitest";
import { AdmError } from "../errors/adm-error";
import { checked, wholeNumber } from "../errors/checked";
import { createRandom } from "../random/random";
import { toTable } from "../table/data";
import { derive, take } from "../table/verbs";
import { synthesizerChecks } from "./synthesizer-checks";

const data = Array.from({ length: 40 }, (_, row) => ({
  id: `A${row}`,
  age: 18 + (row % 9),
  track: row % 3 ? "arts" : "science",
}));

/** Resamples the rows that meet the condition, under new ids. */
const sound = {
  sample(n, { seed, where = {} } = {}) {
    checked(wholeNumber(), n, "n");
    const meets = (cell, wanted) =>
      typeof wanted === "object" ? cell >= wanted.min && !(cell > wanted.max) : cell === wanted;
    const rows = [...data.keys()].filter((row) =>
      Object.entries(where).every(([name, wanted]) => meets(data[row][name], wanted)),
    );
    if (rows.length === 0) throw new AdmError("invalid-option", "No row meets the condition.");
    const random = createRandom(seed);
    const drawn = take(
      toTable(data),
      Array.from({ length: n }, () => rows[random.integer(rows.length)]),
    );
    return derive(drawn, { id: (_, row) => `new ${row}` });
  },
};
const changed = (columns) => ({
  sample: (n, options) => derive(sound.sample(n, options), columns),
});

async function failures(subject) {
  const failed = [];
  for (const { name, run } of synthesizerChecks(subject, { data, ids: ["id"], load: () => sound }))
    await run().catch(() => failed.push(name));
  return failed.join("\n");
}

it("passes a sound synthesizer", async () => expect(await failures(sound)).toBe(""));

it.each([
  ["exactly n rows, with", { sample: (n, options) => sound.sample(n + 1, options) }],
  [
    "the same seed",
    { sample: (n, options) => sound.sample(n, { ...options, seed: Math.random() }) },
  ],
  ["whole numbers", changed({ age: (row) => row.age + 0.5 })],
  ["new, unique ids", changed({ id: (_, row) => `A${row}` })],
  ["meet a condition", { sample: (n, options) => sound.sample(n, { seed: options?.seed }) }],
  ["refuses an impossible", { sample: (n, options) => sound.sample(Math.max(0, n | 0), options) }],
  ["holds no id", { ...sound, rows: data }],
])("fails a synthesizer that breaks %j", async (name, broken) =>
  expect(await failures(broken)).toContain(name),
);
