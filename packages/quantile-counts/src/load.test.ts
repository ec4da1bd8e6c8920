import { readFileSync } from "node:fs";
import { learnerChecks } from "@adm/core/testing";
import { describe, expect, it } from "vitest";
import { expectOnlyAdmErrors } from "../../../scripts/testing/damage.fixture";
import {
  binomialMixture,
  countQuantiles,
  hurdleQuantiles,
  loadCountModel,
  quantileRegression,
} from "./index";
import { students } from "./students.fixture";

const data = students(300);
const tau = [0.5, 0.8];
const FITS = {
  "quantile-regression": () => quantileRegression(data, "grade ~ math + reading", { tau }),
  "count-quantiles": () => countQuantiles(data, "credits ~ math + track", { tau, unit: 3 }),
  "hurdle-quantiles": () =>
    hurdleQuantiles(data, "credits ~ math + track", { tau, unit: 3, zeroFormula: "~ reading" }),
  "binomial-mixture": () =>
    binomialMixture(data, "credits ~ math + track", {
      trials: 20,
      unit: 3,
      components: 2,
      starts: 3,
    }),
};
const ROWS = [
  { math: 1, reading: 0.5, track: "science" },
  { math: -1, reading: -0.5, track: "arts" },
];
const PREDICTIONS = {
  "quantile-regression": [21.8789577279, 17.8971765256],
  "count-quantiles": [33, 18],
  "hurdle-quantiles": [36, 15],
  "binomial-mixture": [26.7054076713, 19.3343269283],
};

describe.each(Object.keys(FITS))("%s", (kind) => {
  const saved = () =>
    JSON.parse(readFileSync(new URL(`fixtures/${kind}-1.json`, import.meta.url), "utf8"));

  for (const { name, run } of learnerChecks(async () => (await FITS[kind]()).learner, {
    data,
    load: loadCountModel,
  }))
    it(name, run);

  it("prints the same after saving, and holds no row", async () => {
    const fit = await FITS[kind]();
    expect(String(loadCountModel(JSON.stringify(fit)))).toBe(String(fit));
    expect(JSON.stringify(fit)).not.toContain('"rows"');
  });

  it("opens format 1", () => {
    const model = loadCountModel(saved());
    expect(model.kind).toBe(kind);
    expect([...model.predict(ROWS)]).toEqual(
      PREDICTIONS[kind].map((value) => expect.closeTo(value, 9)),
    );
  });

  it("gives only AdmErrors for a damaged file", () => {
    expectOnlyAdmErrors(saved(), (damaged) => {
      const model = loadCountModel(damaged);
      return [
        model.predict(ROWS),
        String(model),
        model.tidy(),
        model.partialEffects?.(),
        model.profiles?.({ vary: "math" }),
      ];
    });
  });
});

describe("one level of a hurdle model", () => {
  for (const { name, run } of learnerChecks(
    async () => (await FITS["hurdle-quantiles"]()).at(0.8).learner,
    { data },
  ))
    it(name, run);
});
