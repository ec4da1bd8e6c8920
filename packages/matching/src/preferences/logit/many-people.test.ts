import { createRandom } from "@adm/core";
import { cholesky, invertCholesky } from "@adm/core/numeric";
import { describe, expect, it } from "vitest";
import { smallCohort } from "../models/planted.fixture";
import { rankOrderedLogit } from "../models/rank-ordered-logit";
import { twoDimensionalLogit } from "../models/two-dimensional-logit";

const distanceOf = (a, p) => Math.hypot(a.homeX - p.campusX, a.homeY - p.campusY);

/** Everyone lists their best `length` programs among those that `mayList` allows. */
function listing(shape, length, mayList = () => true) {
  const { applicants, programs } = smallCohort(shape);
  const random = createRandom(5, "lists");
  const lists = applicants.map((a) =>
    programs
      .filter((p) => mayList(a, p))
      .map((p) => ({ p, utility: p.quality / 2 - distanceOf(a, p) + random.gumbel() }))
      .sort((x, y) => y.utility - x.utility)
      .slice(0, length)
      .map(({ p }) => p),
  );
  const copied = (copies) => {
    const all = Array.from({ length: copies }, (_, copy) =>
      applicants.map((a, i) => ({ ...a, applicant: `${a.applicant}-${copy}`, i, times: 70 })),
    ).flat();
    const applications = all.flatMap(({ applicant, i }) =>
      lists[i].map(({ program }, at) => ({ applicant, program, rank: at + 1 })),
    );
    return { applicants: all, programs, applications };
  };
  return { applicants, programs, lists, copied };
}

describe("a cohort so large that a sample gives the start", () => {
  const formula = "rank ~ distance + quality + I(2 * quality) + major + major:gender";

  it.each([rankOrderedLogit, twoDimensionalLogit])(
    "gives what its first copy gives with weights, in %o",
    (model) => {
      const { copied } = listing({ size: 300 }, 5);
      const sizes = new Set();
      const large = model(copied(70), formula, {
        vcov: "iid",
        onProgress: ({ total }) => sizes.add(total),
      });
      const small = model(copied(1), formula, { vcov: "iid", weights: "times" });
      expect(Math.min(...sizes)).toBeLessThan(6000);
      expect(large.collinear).toEqual(small.collinear);
      expect(large.collinear).toContain("I(2 * quality)");
      for (const term of small.terms) {
        expect(large.coefficients[term]).toBeCloseTo(small.coefficients[term], 7);
        expect(large.standardErrors[term] / small.standardErrors[term]).toBeCloseTo(1, 7);
      }
      expect(large.logLikelihood / small.logLikelihood).toBeCloseTo(1, 10);
      expect(large.nullLogLikelihood / small.nullLogLikelihood).toBeCloseTo(1, 10);
      expect(large.rowCount).toBe(70 * small.rowCount);
    },
  );

  it("still names a term that has no finite estimate", () => {
    const { copied } = listing(
      { size: 300 },
      3,
      (a, p) => a.gender === "female" || p.major !== "M2",
    );
    for (const copies of [1, 70])
      expect(() => rankOrderedLogit(copied(copies), formula)).toThrow(
        'no finite estimate of "major[M0]:gender[male]", "major[M1]:gender[male]".',
      );
  });
});

it("has the errors of a sum over every stage, with many majors that also differ by group and distance", () => {
  const { applicants, programs, lists, copied } = listing({ size: 400, majors: 14, schools: 2 }, 8);
  const formula = "rank ~ distance + quality + major + major:gender + distance:major";
  const fit = rankOrderedLogit(copied(1), formula, { vcov: "robust" });
  const size = fit.terms.length;
  const featuresOf = (a, p) => {
    const parts = { distance: distanceOf(a, p), quality: p.quality };
    parts[`major[${p.major}]`] = parts[`gender[${a.gender}]`] = 1;
    return fit.terms.map((term) => term.split(":").reduce((z, part) => z * (parts[part] ?? 0), 1));
  };
  const information = new Float64Array(size * size);
  const scores = applicants.map((a, i) => {
    const score = new Float64Array(size);
    for (const [t, chosen] of lists[i].entries()) {
      const set = programs.filter((p) => !lists[i].slice(0, t).includes(p));
      const z = set.map((p) => featuresOf(a, p));
      const odds = z.map((row) =>
        Math.exp(row.reduce((v, x, j) => v + x * fit.coefficients[fit.terms[j]], 0)),
      );
      const total = odds.reduce((x, y) => x + y);
      const mean = fit.terms.map(
        (_, j) => z.reduce((m, row, o) => m + row[j] * odds[o], 0) / total,
      );
      for (let j = 0; j < size; j++) {
        score[j] += z[set.indexOf(chosen)][j] - mean[j];
        for (let k = 0; k < size; k++) information[j * size + k] -= mean[j] * mean[k];
        for (const [o, row] of z.entries())
          for (let k = 0; k < size && row[j] !== 0; k++)
            information[j * size + k] += (odds[o] / total) * row[j] * row[k];
      }
    }
    return score;
  });
  const inverse = invertCholesky(cholesky(information, size));
  expect(size).toBeGreaterThan(40);
  for (const [j, term] of fit.terms.entries()) {
    const influences = scores.map((score) =>
      score.reduce((sum, x, k) => sum + x * inverse[j * size + k], 0),
    );
    expect(
      influences.reduce((x, y) => x + y),
      term,
    ).toBeCloseTo(0, 8);
    expect(Math.hypot(...influences) / fit.standardErrors[term], term).toBeCloseTo(1, 8);
  }
});

it("counts no cluster whose people compare nothing", () => {
  const cohort = listing({ size: 200 }, 5).copied(1);
  const silent = { ...cohort.applicants[0], applicant: "silent", town: "nowhere" };
  const [without, within] = [[], [silent]].map((more) =>
    twoDimensionalLogit(
      { ...cohort, applicants: [...cohort.applicants, ...more] },
      "rank ~ distance + quality",
      { cluster: "town" },
    ),
  );
  expect(within.tidy().toRows()).toEqual(without.tidy().toRows());
});
