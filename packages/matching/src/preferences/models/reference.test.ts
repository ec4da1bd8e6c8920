// R's answers for a small generated market, from ../fixtures/answers.R.
import { readFileSync } from "node:fs";
import { derive, filter, parseCsv, select } from "@adm/core";
import { expect, it } from "vitest";
import { rankOrderedLogit } from "./rank-ordered-logit";
import { stabilityLogit } from "./stability-logit";
import { twoDimensionalLogit } from "./two-dimensional-logit";

const read = (name) => readFileSync(new URL(`../fixtures/${name}`, import.meta.url), "utf8");
const answers = JSON.parse(read("answers.json"));
const long = parseCsv(read("generated.csv"));
const cohort = {
  applicants: derive(
    select(
      filter(long, (row) => row.program === 1),
      ["applicant", "home", "town", "w"],
    ),
    {
      nationalRank: (row) => row.applicant,
      homeX: (row) => row.home,
      homeY: () => 0,
    },
  ),
  programs: derive(
    select(
      filter(long, (row) => row.applicant === 1),
      ["program", "major", "school", "quality", "campus"],
    ),
    {
      seats: () => 11,
      campusX: (row) => row.campus,
      campusY: () => 0,
    },
  ),
  applications: select(long, ["applicant", "program", "rank"]),
};
const formula = "rank ~ distance + quality + major";
const ranked = (options) => () => [
  rankOrderedLogit(cohort, formula, { cap: 3, ...options }),
  rankOrderedLogit(long, formula, { cap: 3, person: "applicant", ...options }),
];

it.each([
  ["truthful", ranked({})],
  ["robust", ranked({ vcov: "robust" })],
  ["clustered", ranked({ cluster: "town" })],
  ["weighted", ranked({ weights: "w" })],
  ["amongListed", ranked({ unlisted: "ignored" })],
  [
    "stability",
    () =>
      [{}, { score: "0 * quality - nationalRank" }].map((options) =>
        stabilityLogit(cohort, formula, options),
      ),
  ],
  ["twoDimensional", () => [twoDimensionalLogit(cohort, formula)]],
])("agrees with R on the %s fit", (name, fits) => {
  const { estimates, errors } = answers[name];
  for (const fit of fits())
    expect(fit.tidy().toRows()).toMatchObject(
      estimates.map((estimate, j) => ({
        estimate: expect.closeTo(estimate, 6),
        standardError: expect.closeTo(errors[j], 6),
      })),
    );
});

it("reports each pass over the people", () => {
  const seen = [];
  const { iterations } = stabilityLogit(cohort, formula, { onProgress: (step) => seen.push(step) });
  expect(seen[0]).toEqual({ stage: "pass 1", done: 60, total: 60 });
  expect(seen.length).toBeGreaterThanOrEqual(iterations);
});
