import { readFileSync } from "node:fs";
import { parseCsv } from "@adm/core";
import { modelChecks } from "@adm/core/testing";
import { expect, it } from "vitest";
import { expectOnlyAdmErrors } from "../../../../scripts/testing/damage.fixture";
import { describeShared, readShared } from "../../../../scripts/testing/needs.fixture";
import { heldOutRanks } from "../../bench/held-out";
import { loadRankingMachine } from "./ranking-fit";
import { rankingMachine } from "./ranking-machine";

const persons = Array.from({ length: 300 }, (_, i) => ({
  applicant: `A${i}`,
  income: 40_000 + 100 * i,
}));
// The richer half lists x, then y; the poorer half z, then w.
const lists = persons.flatMap(({ applicant }, i) =>
  (i < 150 ? ["z", "w"] : ["x", "y"]).map((program, r) => ({ applicant, program, rank: r + 1 })),
);
const newcomers = [
  { applicant: "poor", income: 42_000 },
  { applicant: "rich", income: 68_000 },
];
const fitted = rankingMachine(lists, { persons, confidence: [1e9, 2e8] });

it("ranks for newcomers by raw side features, with huge confidence weights", async () => {
  const best = (await fitted).recommend(newcomers, { count: 2 });
  expect(best.column("program")).toEqual(["z", "w", "x", "y"]);
  expect(best.column("utility").every(Number.isFinite)).toBe(true);
});

it("saves person vectors only when asked by name", async () => {
  const machine = await fitted;
  expect(JSON.stringify(machine)).not.toMatch(/"A\d/);
  expect(loadRankingMachine(JSON.stringify(machine)).recommend(newcomers).toRows()).toEqual(
    machine.recommend(newcomers).toRows(),
  );
  expect(loadRankingMachine(machine.save({ personVectors: true })).predict(lists)).toEqual(
    machine.predict(lists),
  );
});

for (const { name, run } of modelChecks(() => fitted, { data: lists.slice(280, 320) }))
  it(name, run);

it("names a repeated choice and an unknown person", async () => {
  await expect(rankingMachine([...lists, { ...lists[0], rank: 3 }])).rejects.toThrow(
    /column "program", row 601/,
  );
  await expect(rankingMachine(lists, { persons: persons.slice(1) })).rejects.toThrow(
    /"A0" is not in/,
  );
});

it("opens format 1, and gives only AdmErrors when damaged", () => {
  const saved = JSON.parse(
    readFileSync(new URL("fixtures/ranking-1.json", import.meta.url), "utf8"),
  );
  const rows = [{ applicant: "new", gpa: 4, gender: "female" }];
  expect(loadRankingMachine(saved).recommend(rows).column("utility")[0]).toBeCloseTo(
    1.6431797649,
    9,
  );
  expectOnlyAdmErrors(saved, (copy) => [
    String(loadRankingMachine(copy)),
    loadRankingMachine(copy).recommend(rows),
  ]);
});

describeShared("held-out choices in real lists", () => {
  const csv = (path) => parseCsv(readShared(`data/${path}`));

  it("beats popularity in Dublin West", { timeout: 120_000 }, async () => {
    const { machine, popularity } = await heldOutRanks(
      csv("dublin-west-ranks.csv"),
      { person: "person", item: "item" },
      8000,
    );
    expect(machine).toBeGreaterThan(popularity + 0.01);
  });

  it("beats popularity in San Francisco", { timeout: 120_000 }, async () => {
    const [applications, persons] = ["applications", "applicants"].map((name) =>
      csv(`markets/san-francisco-2017/${name}.csv`),
    );
    const { machine, popularity } = await heldOutRanks(applications, { persons });
    expect(machine).toBeGreaterThan(1.4 * popularity);
  });
});
