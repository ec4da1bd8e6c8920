import { readFileSync } from "node:fs";
import { derive, join } from "@adm/core";
import { bootstrap } from "@adm/regression";
import { expect, it } from "vitest";
import {
  expectOnlyAdmErrors,
  expectShortenedRefused,
} from "../../../../../scripts/testing/damage.fixture";
import { strategicCohort } from "./planted.fixture";
import { loadChoiceModel, rankOrderedLogit } from "./rank-ordered-logit";

const stored = readFileSync(new URL("../fixtures/choice-model-1.json", import.meta.url), "utf8");
const rows = [
  { applicant: "a", distance: 1, major: "M0", gender: "male" },
  { applicant: "a", distance: 2, major: "M2", gender: "male" },
];
const { truthful } = await strategicCohort({ size: 100 });
const long = derive(
  join(join(truthful.applications, truthful.applicants, { by: "applicant" }), truthful.programs, {
    by: "program",
  }),
  { distance: (row) => Math.hypot(row.homeX - row.campusX, row.homeY - row.campusY) },
);

it("loads back to the same predictions, and holds no person", async () => {
  const { strategic } = await strategicCohort({ size: 100 });
  const fit = rankOrderedLogit(strategic, "rank ~ poly(distance, 2) + quality:gender + major", {
    cluster: "town",
    outside: true,
    cap: 4,
  });
  const text = JSON.stringify(fit);
  expect(text).not.toContain("A17");
  expect(loadChoiceModel(text).predict(strategic)).toEqual(fit.predict(strategic));
  expect(String(loadChoiceModel(text))).toBe(String(fit));
});

it("opens a file of format 1", () => {
  const fit = loadChoiceModel(stored);
  const { distance, "distance:gender[male]": male, "major[M2]": major } = fit.coefficients;
  expect(distance).toBeCloseTo(-0.57218, 4);
  expect(fit.predict(rows)[0]).toBeCloseTo(1 / (1 + Math.exp(distance + male + major)), 12);
});

it("gives only AdmErrors for damaged files", () => {
  expectOnlyAdmErrors(JSON.parse(stored), (saved) => {
    const fit = loadChoiceModel(saved);
    return [String(fit), fit.predict(rows)];
  });
});

it("refuses a file in which any array is shorter", () => {
  const fit = rankOrderedLogit(long, "rank ~ distance + gender + major", { person: "applicant" });
  for (const saved of [JSON.parse(stored), fit.toJSON()])
    expectShortenedRefused(saved, (each) => JSON.stringify(loadChoiceModel(each)));
});

it.each(["a cohort", "one table"])(
  "keeps a person who is alone in her group private, in %s",
  (form) => {
    const alone = {
      club: (row) => (row.applicant === "A7" ? "zebra" : row.income > 0.5 ? "a" : "b"),
    };
    const [data, options] =
      form === "a cohort"
        ? [{ ...truthful, applicants: derive(truthful.applicants, alone) }, {}]
        : [derive(long, alone), { person: "applicant" }];
    const formula = "rank ~ distance + distance:club + major";
    const fit = rankOrderedLogit(data, formula, options);
    expect(fit.terms.join()).toContain("zebra");
    expect(String(fit)).not.toContain("zebra");
    expect(() => JSON.stringify(fit)).toThrow(/"pool"|pool:/);
    const pooled = rankOrderedLogit(data, formula, { ...options, pool: { club: { minimum: 5 } } });
    expect(JSON.stringify(pooled) + pooled).not.toContain("zebra");
  },
);

it("is bootstrapped by person, and has the small-sample sandwich", async () => {
  const fitWith = (vcov) =>
    rankOrderedLogit(long, "rank ~ distance", { person: "applicant", vcov });
  const { distance } = fitWith("robust").standardErrors;
  expect(fitWith("hc1").standardErrors.distance).toBeCloseTo(distance * Math.sqrt(100 / 99), 12);
  const drawn = await bootstrap(loadChoiceModel(fitWith("iid").toJSON()), long, {
    replicates: 150,
  });
  expect(drawn.standardErrors.distance / distance).toBeCloseTo(1, 0.5);
  expect(() => rankOrderedLogit(truthful, "rank ~ distance").learner.fit(long)).toThrow(
    /one table/,
  );
});
