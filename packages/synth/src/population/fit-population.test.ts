import { readFileSync } from "node:fs";
import { AdmError, select, toCsv } from "@adm/core";
import { createMarket, deferredAcceptance } from "@adm/matching";
import { beforeAll, describe, expect, it } from "vitest";
import { expectOnlyAdmErrors } from "../../../../scripts/testing/damage.fixture";
import { NORWAY_DOMAIN } from "../../bench/norway-domain";
import { createAccountant, fitPopulation, generateCohort, loadPopulation } from "../index";

const SLOW = 240_000;
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

function small(size, programs) {
  const cohort = generateCohort({ size, programs });
  return {
    applicants: select(cohort.applicants, ["applicant", "gender", "gpa"]).toRows(),
    programs: select(cohort.programs, ["program", "seats", "field"]).toRows(),
    applications: select(cohort.applications, ["applicant", "program", "rank", "score"]).toRows(),
    outcomes: select(cohort.outcomes, ["applicant", "program", "grade"]).toRows(),
  };
}

function shares(cohort) {
  const { rank } = deferredAcceptance(createMarket(cohort));
  const gender = cohort.applicants.column?.("gender") ?? cohort.applicants.map((row) => row.gender);
  return ["female", "male"].flatMap((group) => {
    const ranks = [...rank].filter((_, i) => gender[i] === group);
    return [mean(ranks.map((r) => +(r > 0))), mean(ranks.map((r) => +(r === 1)))];
  });
}

/** The mean gap between a person's most and least selective choice, by the programs' mean scores in `real`. */
function rangeOfLists(applications, real) {
  const groups = (rows, key) => {
    const found = new Map(rows.map((row) => [row[key], []]));
    for (const row of rows) found.get(row[key]).push(row);
    return [...found];
  };
  const level = new Map(
    groups(real, "program").map(([program, rows]) => [
      program,
      mean(rows.map(({ score }) => score)),
    ]),
  );
  const lists = groups(applications, "applicant").map(([, rows]) =>
    rows.map(({ program }) => level.get(program)),
  );
  return mean(lists.map((levels) => Math.max(...levels) - Math.min(...levels)));
}

/** A cohort with one person who is like nobody else. */
function withPlanted(real) {
  const [applicant, program] = ["Planted Person", real.programs[0].program];
  return {
    ...real,
    applicants: [...real.applicants, { applicant, gender: "planted gender", gpa: 987.654321 }],
    applications: [
      ...real.applications,
      ...real.programs
        .slice(0, 8)
        .map((row, r) => ({ applicant, program: row.program, rank: r + 1, score: 87654.321 })),
    ],
    outcomes: [...real.outcomes, { applicant, program, grade: 76.54321 }],
  };
}

describe.each([
  ["without privacy", "none"],
  ["with privacy", { epsilon: 8, delta: 1e-6, domain: NORWAY_DOMAIN }],
])("a population %s", (_, privacy) => {
  const real = small(4000, 24);
  let population, sample;
  beforeAll(async () => {
    population = await fitPopulation(withPlanted(real), { privacy });
    sample = population.sample(12_000);
  }, SLOW);

  it("places each gender about as the real cohort does", () => {
    const expected = shares(real);
    shares(sample).forEach((share, k) =>
      expect(Math.abs(share - expected[k])).toBeLessThan(privacy === "none" ? 0.02 : 0.05),
    );
    expect(
      Math.abs(sample.applications.rowCount / 12_000 - real.applications.length / 4000),
    ).toBeLessThan(0.08);
  });

  if (privacy === "none")
    it("mixes long shots and safe choices as the real lists do", () => {
      const [expected, found] = [real.applications, sample.applications.toRows()].map((rows) =>
        rangeOfLists(rows, real.applications),
      );
      expect(found / expected).toBeGreaterThan(0.93);
      expect(found / expected).toBeLessThan(1.07);
    });

  it("gives every application an outcome that rises with grades, with the real decimals", () => {
    const gpa = new Map(sample.applicants.toRows().map((row) => [row.applicant, row.gpa]));
    const outcomes = sample.outcomes.toRows();
    expect(outcomes.length).toBe(sample.applications.rowCount);
    const grade = (high) =>
      mean(outcomes.filter((row) => gpa.get(row.applicant) > 4.5 === high).map((row) => row.grade));
    expect(grade(true)).toBeGreaterThan(grade(false) + 0.04);
    expect(
      outcomes.every(
        (row) => row.grade >= 0 && row.grade <= 1 && row.grade === +row.grade.toFixed(3),
      ),
    ).toBe(true);
  });

  it("shows no id and no trace of a planted person, saved or sampled", () => {
    for (const text of [
      JSON.stringify(population),
      ...Object.values(sample).map((table) => toCsv(table)),
    ])
      expect(/planted|987\.654|87654\.3|76\.54321|\bA\d+\b/i.test(text)).toBe(false);
    expect(String(population)).toMatch(
      privacy === "none" ? /no formal privacy guarantee/ : /differentially private/,
    );
  });

  it("is refused with any one of its lists shortened", async () => {
    const [saved, copies] = [JSON.parse(JSON.stringify(population)), []];
    for (const path of [
      "model.applications",
      "model.outcomes",
      "model.applicantFeatures",
      "synthesizer.content.layout.fields",
    ]) {
      copies.push(structuredClone(saved));
      const list = path.split(".").reduce((node, key) => node[key], copies.at(-1).content);
      if (list.pop() === undefined) copies.pop();
    }
    for (const copy of copies)
      await expect(loadPopulation(copy)).rejects.toMatchObject({ code: "invalid-saved" });
  });

  it("loads to the same samples, and samples under a condition", async () => {
    const loaded = await loadPopulation(JSON.stringify(population));
    for (const name of Object.keys(sample))
      expect(loaded.sample(60, { seed: 3 })[name].toRows()).toEqual(
        population.sample(60, { seed: 3 })[name].toRows(),
      );
    expect(loaded.sample(40, { where: { gender: "male" } }).applicants.column("gender")).toEqual(
      new Array(40).fill("male"),
    );
  });
});

describe("a private fit", () => {
  const real = small(80, 5);
  const privacy = { epsilon: 1, delta: 1e-6, domain: NORWAY_DOMAIN };

  it(
    "pays for every step within one budget, and no value makes it throw",
    { timeout: SLOW },
    async () => {
      const [first] = real.applications;
      const dirty = {
        ...real,
        applicants: [
          ...real.applicants,
          real.applicants[0],
          { applicant: null, gender: {}, gpa: "abc" },
        ],
        applications: [
          ...real.applications,
          first,
          { ...first, program: "unknown" },
          { applicant: "nobody", program: first.program, rank: -1, score: Infinity },
        ],
        outcomes: [...real.outcomes, real.outcomes[0], { ...real.outcomes[1], grade: "x" }],
      };
      const accountant = createAccountant({ epsilon: 1, delta: 1e-6 });
      const population = await fitPopulation(dirty, { privacy: { ...privacy, accountant } });
      const spent = population.privacy.steps.column("share").reduce((sum, share) => sum + share);
      expect(spent).toBeLessThanOrEqual(1 + 1e-9);
      expect(population.privacy.steps.column("step").join()).toMatch(
        /number of applicants.*score.*first choices.*grade/,
      );
      expect(createMarket(population.sample(50)).applicantIds.length).toBe(50);
      await expect(
        fitPopulation(real, { privacy: { ...privacy, accountant } }),
      ).rejects.toMatchObject({ code: "privacy" });
    },
  );

  it("works on no applicants at all, with δ = 0", { timeout: SLOW }, async () => {
    const population = await fitPopulation(
      { ...real, applicants: { applicant: [], gpa: [] }, applications: [], outcomes: [] },
      { privacy: { ...privacy, delta: 0 } },
    );
    expect(population.sample(5).applicants.rowCount).toBe(5);
  });

  it("refuses a method or a domain that cannot give the guarantee", async () => {
    await expect(fitPopulation(real, { privacy, method: "ctgan" })).rejects.toMatchObject({
      code: "privacy",
    });
    await expect(
      fitPopulation(real, {
        privacy: { ...privacy, domain: { ...NORWAY_DOMAIN, grade: undefined } },
      }),
    ).rejects.toThrow(/"grade"/);
    await expect(fitPopulation(real, {})).rejects.toThrow(/"privacy"/);
  });
});

it(
  "keeps labels, blanks and exact rules in the applications' columns",
  { timeout: SLOW },
  async () => {
    const real = small(600, 8);
    const person = new Map(real.applicants.map((row) => [row.applicant, row]));
    const applications = real.applications.map((row) => {
      const { gender, gpa } = person.get(row.applicant);
      return {
        ...row,
        score: gender === "male" ? null : Math.round(100 * gpa) / 10,
        quota: gender === "male" ? "special" : "ordinary",
      };
    });
    const sample = (
      await fitPopulation(
        { ...real, applications },
        { privacy: "none", clusters: 2, method: "ctgan", ctgan: { epochs: 2 } },
      )
    ).sample(300);
    const drawn = new Map(sample.applicants.toRows().map((row) => [row.applicant, row]));
    const agrees = sample.applications.toRows().map(({ applicant, score, quota }) => {
      const { gender, gpa } = drawn.get(applicant);
      return +(gender === "male"
        ? score === null && quota === "special"
        : quota === "ordinary" && Math.abs(score - 10 * gpa) < 1);
    });
    expect(mean(agrees)).toBeGreaterThan(0.93);
  },
);

it("names faulty rows, reports progress and can be cancelled", async () => {
  const real = small(80, 5);
  const applications = real.applications.with(2, { ...real.applications[2], program: "lore" });
  await expect(fitPopulation({ ...real, applications }, { privacy: "none" })).rejects.toThrow(
    /applications, column "program", row 3: "lore"/,
  );
  const controller = new AbortController();
  await expect(
    fitPopulation(real, {
      privacy: "none",
      signal: controller.signal,
      onProgress: () => controller.abort(),
    }),
  ).rejects.toMatchObject({ code: "cancelled" });
});

describe.each([
  ["latent-1", { applicant: "generated-1", program: "nursing-2", rank: 1, score: 48.3 }],
  ["marginal-1", { applicant: "generated-1", program: "humanities-4", rank: 1, score: 51.9 }],
  ["latent-2", { applicant: "generated-1", program: "business-1", rank: 1, score: 43 }],
  [
    "marginal-2",
    {
      applicant: "generated-1",
      program: "social-science-5",
      rank: 1,
      score: 766,
    },
  ],
])("a saved %s population", (kind, first) => {
  const text = readFileSync(new URL(`fixtures/${kind}.json`, import.meta.url), "utf8");

  it("opens to the cohort that it gave when it was saved", async () => {
    expect((await loadPopulation(text)).sample(3).applications.toRows()[0]).toEqual(first);
  });

  it("gives only AdmErrors when damaged", { timeout: SLOW }, async () => {
    const copies = [];
    expectOnlyAdmErrors(JSON.parse(text), (copy) => copies.push(copy), 250);
    for (const copy of copies) {
      const used = loadPopulation(copy).then((population) => [
        String(population),
        population.sample(5),
      ]);
      await used.catch((error) => expect(error, error.stack).toBeInstanceOf(AdmError));
    }
  });
});
