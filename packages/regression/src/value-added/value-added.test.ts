import { readFileSync } from "node:fs";
import { createRandom, derive, parseCsv } from "@adm/core";
import { learnerChecks } from "@adm/core/testing";
import { describe, expect, it } from "vitest";
import { describeShared, readShared } from "../../../../scripts/testing/needs.fixture";
import { loadModel } from "../load-model";
import { expectClose, rowsOf } from "../reference.fixture";
import { valueAdded } from "./value-added";

const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url), "utf8");
const data = parseCsv(fixture("generated.csv"));
const fit = valueAdded(data, "exam ~ prior + private", { group: "school" });

function expectAnswer(rows, { formula, group, weights, expected }) {
  const found = valueAdded(rows, formula, { group, weights });
  const first = found.groups.toRows().slice(0, 10);
  const numbers = ({ coefficients, standardErrors, groupSd, residualSd }, groups) => [
    ...Object.values(coefficients),
    ...Object.values(standardErrors),
    groupSd,
    residualSd,
    ...groups.flatMap(({ effect, sd }) => [effect, sd]),
  ];
  expect(found.terms).toEqual(Object.keys(expected.coefficients));
  expect(first.map((row) => row.group)).toEqual(expected.firstGroups.map((row) => row.group));
  expectClose(numbers(found, first), numbers(expected, expected.firstGroups), 1e-5);
}

describe("against lme4", () => {
  it.each(JSON.parse(fixture("answers.json")))("on generated rows: $formula", (each) =>
    expectAnswer(data, each),
  );

  describeShared("with real data", () => {
    it("on English and American schools", () => {
      const cases = JSON.parse(readShared("reference/effects.json")).valueAdded;
      expect(cases).toHaveLength(2);
      for (const each of cases) expectAnswer(rowsOf(each.data), each);
    });
  });
});

it("covers planted effects, also where the groups are large and few", () => {
  let [covered, conditional] = [0, 0];
  for (let seed = 0; seed < 100; seed++) {
    const random = createRandom(seed, "schools");
    const effects = Array.from({ length: 20 }, () => random.normal());
    const school = Float64Array.from({ length: 2000 }, (_, row) => row % 20);
    const exam = school.map((s) => effects[s] + random.normal());
    valueAdded({ school, exam }, "exam ~ 1", { group: "school" })
      .groups.toRows()
      .forEach(({ lower, upper, effect, sd }, s) => {
        covered += Number(lower < effects[s] && effects[s] < upper);
        conditional += Number(Math.abs(effect - effects[s]) < 1.96 * sd);
      });
  }
  expect(covered / 2000).toBeGreaterThan(0.92);
  expect(conditional / 2000).toBeLessThan(0.7);
});

it("adds a group's effect to its predictions, and nothing for a new group", () => {
  const { group, effect } = fit.groups.toRows().at(-1);
  const [known, unknown] = fit.predict({
    prior: [1000, 1000],
    private: [0, 0],
    school: [group, "new"],
  });
  expect(known - unknown).toBeCloseTo(effect, 10);
  expect(unknown).toBeCloseTo(fit.coefficients["(Intercept)"] + 1000 * fit.coefficients.prior, 8);
});

it("neither prints nor saves a pupil who is alone in her school", () => {
  const rows = [...data.toRows(), { school: "Solitary", prior: 1000, private: 0, exam: 560 }];
  const withHer = valueAdded(rows, "exam ~ prior", { group: "school" });
  expect(withHer.groups.column("group")).toContain("Solitary");
  expect(String(withHer) + JSON.stringify(withHer)).not.toContain("Solitary");
  expect(loadModel(JSON.stringify(withHer)).predict(rows)).toEqual(withHer.predict(rows));
  expect(loadModel(withHer.save({ confidential: true })).groups.toRows()).toEqual(
    withHer.groups.toRows(),
  );
});

it("leaves out a collinear term, and says when the groups do not differ", () => {
  const again = valueAdded(data, "exam ~ prior + private + I(2 * prior)", { group: "school" });
  expect(again.collinear).toEqual(["I(2 * prior)"]);
  expect(again.groupSd).toBeCloseTo(fit.groupSd, 8);
  expect(String(valueAdded(data, "alike ~ 1", { group: "school" }))).toContain("every effect is 0");
});

it.each([
  ["exam ~ prior", "one", /1 level/],
  ["exam ~ prior", "id", /300 levels in 300 rows/],
  ["exam ~ factor(school)", "school", /leave it out/],
  ["exam ~ factor(copy)", "school", /already tell every level/],
  ["copy ~ prior", "school", /nothing of the outcome/],
  ["exam ~ prior", "shool", /"school"/],
])("refuses %s by %s", (formula, group, message) => {
  const rows = derive(data, { one: () => 1, id: (_, row) => row, copy: ({ school }) => school });
  expect(() => valueAdded(rows, formula, { group })).toThrow(message);
});

describe("as a model", () => {
  const options = { data, load: loadModel, exactWeights: false };
  for (const { name, run } of learnerChecks(fit.learner, options)) it(name, run);

  it("opens format 1, and refuses it with an array cut short", () => {
    const text = fixture("value-added-1.json");
    expect(String(loadModel(text))).toBe(String(fit));
    expectClose(loadModel(text).predict(data), fit.predict(data), 1e-9);
    const saved = JSON.parse(text);
    saved.content.groups.names.pop();
    expect(() => loadModel(saved)).toThrow(/differ in length/);
  });
});
