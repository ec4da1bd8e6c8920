import { createRandom, derive, parseCsv } from "@adm/core";
import { describe, expect, it } from "vitest";
import { describeShared, readShared } from "../../../../../scripts/testing/needs.fixture";
import { smallCohort, strategicCohort, FORMULA, TRUTH } from "./planted.fixture";
import { rankOrderedLogit } from "./rank-ordered-logit";

function expectClose(found, wanted, tolerance = 1e-6) {
  expect(Object.keys(found).sort()).toEqual(Object.keys(wanted).sort());
  for (const [term, value] of Object.entries(wanted))
    expect(Math.abs(found[term] - value), term).toBeLessThan(
      tolerance * Math.max(1e-2, Math.abs(value)),
    );
}

/** Rows of people who rank `options` by `slope × x` plus noise, and list the first `listed`. */
function generated({
  people = 200,
  options = 5,
  listed = 3,
  slope = 1,
  x = (random) => random.normal(),
} = {}) {
  const random = createRandom(3, "lists");
  return Array.from({ length: people }, (_, person) => {
    const rows = Array.from({ length: options }, (_, k) => ({
      person,
      option: `O${k}`,
      group: person % 2 ? "b" : "a",
      x: x(random, k),
    }));
    const utility = new Map(rows.map((row) => [row, slope * row.x + random.gumbel()]));
    return rows
      .sort((a, b) => utility.get(b) - utility.get(a))
      .map((row, at) => ({ ...row, rank: at < listed ? at + 1 : null }));
  }).flat();
}

/** The log-likelihood of one slope, stage by stage. */
function plainLikelihood(rows, slope) {
  let total = 0;
  for (const chosen of rows.filter(({ rank }) => rank)) {
    const left = rows.filter(
      ({ person, rank }) => person === chosen.person && !(rank && rank < chosen.rank),
    );
    total -= Math.log(left.reduce((sum, { x }) => sum + Math.exp(slope * (x - chosen.x)), 0));
  }
  return total;
}

describeShared("R's survival::clogit", () => {
  it("agrees in every case to 1e-6", () => {
    const games = parseCsv(readShared("data/games.csv"));
    const { cases } = JSON.parse(readShared("reference/preferences.json"));
    expect(cases).toHaveLength(5);
    for (const { formula, listed, unlisted, expected } of cases) {
      const data = derive(games, { rank: (row) => (row.rank > listed ? null : row.rank) });
      const fit = (options) =>
        rankOrderedLogit(data, formula, { person: "person", unlisted, ...options });
      expectClose(fit().coefficients, expected.coefficients);
      expectClose(fit().standardErrors, expected.standardErrors);
      expectClose(fit({ vcov: "robust" }).standardErrors, expected.robustErrors);
      expectClose(fit({ cluster: "person" }).standardErrors, expected.robustErrors);
      expect(fit().logLikelihood).toBeCloseTo(expected.logLikelihood, 8);
      const capped = rankOrderedLogit(games, formula, { person: "person", unlisted, cap: listed });
      expectClose(capped.coefficients, expected.coefficients);
    }
  });
});

describe("a cohort", () => {
  const formula =
    "rank ~ distance + distance:gender + I(distance^2):quality + major + major:income + gender:school + sameTown";
  const pairs = { sameTown: { same: ["town", "campusTown"] } };
  const open = (applicant, program) => applicant.gender === "female" || program.quality < 1;

  function withRandomLists() {
    const cohort = smallCohort({ size: 240 });
    const random = createRandom(5, "lengths");
    const applicants = cohort.applicants.map((row) => ({ ...row, weight: 1 + random.integer(3) }));
    const long = applicants.flatMap((applicant) => {
      const length = random.integer(6);
      const own = cohort.programs.filter((program) => open(applicant, program));
      return Array.from(random.permutation(own.length), (j, at) => ({
        ...applicant,
        ...own[j],
        distance: Math.hypot(applicant.homeX - own[j].campusX, applicant.homeY - own[j].campusY),
        sameTown: +(applicant.town === own[j].campusTown),
        rank: at < length ? at + 1 : null,
      }));
    });
    const applications = long
      .filter(({ rank }) => rank)
      .map(({ applicant, program, rank }) => ({ applicant, program, rank }));
    return { cohort: { applicants, programs: cohort.programs, applications }, long };
  }

  it.each([
    {},
    { unlisted: "ignored" },
    { outside: true, cap: 5 },
    { vcov: "robust" },
    { cluster: "town", weights: "weight" },
  ])("gives the fit of its full table of pairs with %j", (options) => {
    const { cohort, long } = withRandomLists();
    const wanted = rankOrderedLogit(long, formula, { person: "applicant", ...options });
    for (const available of ['gender == "female" | quality < 1', long]) {
      const fit = rankOrderedLogit(cohort, formula, { pairs, available, ...options });
      expectClose(fit.coefficients, wanted.coefficients);
      expectClose(fit.standardErrors, wanted.standardErrors);
      expect(fit.logLikelihood).toBeCloseTo(wanted.logLikelihood, 7);
    }
  });

  it("recovers planted tastes from truthful lists", async () => {
    const { truthful } = await strategicCohort({ size: 800 });
    for (const { term, lower, upper } of rankOrderedLogit(truthful, FORMULA, { cap: 4 })
      .tidy({ level: 0.99 })
      .toRows()) {
      expect(lower).toBeLessThan(TRUTH[term]);
      expect(upper).toBeGreaterThan(TRUTH[term]);
    }
  });

  it("measures great circles in kilometers", () => {
    const { cohort } = withRandomLists();
    const distance = { from: ["homeX", "homeY"], to: ["campusX", "campusY"], degrees: true };
    const fit = rankOrderedLogit(cohort, "rank ~ distance", { pairs: { distance } });
    const [quarter] = fit.utilities({
      applicants: [{ applicant: "a", homeX: 0, homeY: 10 }],
      programs: [{ program: "p", campusX: 90, campusY: 0 }],
      applications: [{ applicant: "a", program: "p", rank: 1 }],
    });
    expect(quarter / fit.coefficients.distance).toBeCloseTo(10_007.56, 1);
  });

  it("counts applicants with a blank, and names other faults", () => {
    const { cohort } = withRandomLists();
    const applicants = cohort.applicants.map((row, i) => (i < 2 ? { ...row, gender: null } : row));
    const fit = rankOrderedLogit({ ...cohort, applicants }, "rank ~ distance:gender");
    expect(String(fit)).toContain("2 rows left out: 2 missing gender");
    const without = {
      ...cohort,
      applicants: applicants.slice(2),
      applications: cohort.applications.filter(
        ({ applicant }) => !["A0", "A1"].includes(applicant),
      ),
    };
    expectClose(fit.coefficients, rankOrderedLogit(without, "rank ~ distance:gender").coefficients);
    const programs = cohort.programs.map((row, j) => (j === 3 ? { ...row, quality: null } : row));
    expect(() => rankOrderedLogit({ ...cohort, programs }, FORMULA)).toThrow(
      /programs, column "quality", row 4/,
    );
    expect(() => rankOrderedLogit(cohort, "rank ~ qualty")).toThrow(/Did you mean "quality"/);
    expect(() => rankOrderedLogit(cohort, "rank ~ log(distance)")).toThrow(/log\(distance\)/);
    expect(() => rankOrderedLogit(cohort, FORMULA, { available: "quality < 0" })).toThrow(
      /not available to them/,
    );
  });
});

describe("one table", () => {
  const person = { person: "person" };

  it("treats the outside option as one more option with utility 0", () => {
    const rows = generated({ listed: 5 }).map((row) =>
      row.option === "O0" ? { ...row, inside: 0, x: 0 } : { ...row, inside: 1 },
    );
    const stop = new Map(rows.filter(({ inside }) => !inside).map((row) => [row.person, row.rank]));
    const explicit = rows.map((row) => ({
      ...row,
      rank: row.rank <= Math.min(3, stop.get(row.person)) ? row.rank : null,
    }));
    const wanted = rankOrderedLogit(explicit, "rank ~ inside + x", person).coefficients;
    const fit = rankOrderedLogit(
      explicit.filter(({ inside }) => inside),
      "rank ~ x",
      { ...person, outside: true, cap: 3 },
    );
    expectClose(fit.coefficients, { "(Intercept)": wanted.inside, x: wanted.x });
  });

  it("stays exact with utilities in the hundreds and choice sets of unequal size", () => {
    const all = generated({
      people: 60,
      options: 6,
      listed: 5,
      x: (random, k) => 450 * (k >> 1) + random.normal(),
    });
    const rows = all.filter((row) => row.person % 3 > 0 || row.option !== "O5");
    const fit = rankOrderedLogit(rows, "rank ~ x", person);
    const { x } = fit.coefficients;
    const at = (step) => plainLikelihood(rows, x + step);
    expect(fit.logLikelihood).toBeCloseTo(at(0), 7);
    expect((at(1e-4) - at(-1e-4)) / 2e-4).toBeCloseTo(0, 4);
    expect(fit.standardErrors.x).toBeCloseTo(1e-3 / Math.sqrt(2 * at(0) - at(1e-3) - at(-1e-3)), 4);
    const totals = new Float64Array(60);
    fit.predict(rows).forEach((chance, row) => (totals[rows[row].person] += chance));
    for (const total of totals) expect(total).toBeCloseTo(1, 12);
  });

  it("names the term when a group never picks an option", () => {
    const rows = generated().map((row) =>
      row.group === "b" && row.option === "O3" ? { ...row, rank: null } : row,
    );
    const fit = () => rankOrderedLogit(rows, "rank ~ x + option * group", person);
    expect(fit).toThrow(/no finite estimate of "option\[O3\]:group\[b\]"\./);
    expect(fit).toThrow(expect.objectContaining({ code: "separation" }));
  });

  it("drops and reports what cannot be identified, and keeps a term far from 0", () => {
    const rows = generated().map((row) => ({
      ...row,
      twice: 2 * row.x,
      age: 20.1 + row.person,
      stamp: 1e9 + row.x,
    }));
    const fit = rankOrderedLogit(rows, "rank ~ x + twice + age + group", person);
    expect(fit.collinear).toEqual(["twice", "age", "group[b]"]);
    expect(rankOrderedLogit(rows, "rank ~ stamp", person).coefficients.stamp).toBeCloseTo(
      fit.coefficients.x,
      5,
    );
  });

  it("does not depend on the order of rows, and takes weights as repeats", () => {
    const rows = generated().map((row) => ({ ...row, weight: row.group === "a" ? 2 : 1 }));
    const repeated = [
      ...rows,
      ...rows
        .filter(({ weight }) => weight === 2)
        .map((row) => ({ ...row, person: row.person + 1000 })),
    ];
    const shuffled = Array.from(createRandom(1).permutation(rows.length), (row) => rows[row]);
    const fit = rankOrderedLogit(shuffled, "rank ~ x + option", { ...person, weights: "weight" });
    expectClose(
      fit.coefficients,
      rankOrderedLogit(repeated, "rank ~ x + option", person).coefficients,
    );
  });

  it("names bad ranks, and counts rows with a blank", () => {
    const rows = generated();
    const changed = (at, change) => () =>
      rankOrderedLogit(rows.with(at, { ...rows[at], ...change }), "rank ~ x", person);
    expect(changed(1, { rank: 1 })).toThrow(/"rank", row 2: "0" has rank 1 in row 1 too/);
    expect(changed(4, { rank: 0 })).toThrow(/row 5: a rank is a whole number/);
    expect(changed(4, { x: null })().leftOut.causes).toEqual([{ cause: "missing x", count: 1 }]);
    expect(() => rankOrderedLogit(rows, "rank ~ x")).toThrow(/"person" must name/);
    expect(() => rankOrderedLogit(rows, "rank ~ x", { ...person, cluster: "option" })).toThrow(
      /one for each person/,
    );
    expect(String(rankOrderedLogit(rows, "rank ~ x", { ...person, cluster: "group" }))).toContain(
      "unreliable",
    );
  });
});
