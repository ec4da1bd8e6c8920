import { readFileSync } from "node:fs";
import { createRandom, derive, parseCsv } from "@adm/core";
import { allocate, applyRules, createMarket } from "@adm/matching";
import { ols } from "@adm/regression";
import { describe, expect, it } from "vitest";
import { describeShared, readShared } from "../../../../scripts/testing/needs.fixture";
import { admissionEffects } from "./admission-effects";
import { NURSING, PLANTED, plantedCohort, POLICIES } from "./planted.fixture";
import { loadAdmissionEffects } from "./saved-effects";

/** One program with 100 seats, which all of 300 applicants list. */
function oneProgram() {
  const random = createRandom(1, "one");
  const applicants = Array.from({ length: 300 }, (_, a) => ({
    applicant: `a${a}`,
    gpa: random.normal(),
    sibling: Number(a < 40),
    credits: random.normal(),
  }));
  const applications = applicants.map(({ applicant }) => ({ applicant, program: "A", rank: 1 }));
  return { programs: [{ program: "A", seats: 100 }], applicants, applications };
}

function withChances(cohort, effects) {
  return effects.chances.toRows().map((row, a) => ({ ...cohort.applicants[a], ...row }));
}

/** Compares with least squares and its HC2 error. A row's weight and leverage come from regressing its indicator. */
function expectRegression({ estimate, standardError }, rows, terms) {
  const fit = ols(rows, `credits ~ ${terms}`);
  const variance = rows.reduce((total, _, i) => {
    const own = ols(derive(rows, { own: (_, row) => Number(row === i) }), `own ~ ${terms}`);
    return total + (own.coefficients.offer * fit.residuals[i]) ** 2 / (1 - own.fitted[i]);
  }, 0);
  expect(estimate).toBeCloseTo(fit.coefficients.offer, 10);
  expect(standardError).toBeCloseTo(Math.sqrt(variance), 10);
}

function estimate(policy, options = {}, seed = 1, size = undefined) {
  const { cohort } = plantedCohort(policy, seed, size);
  return admissionEffects(cohort, {
    policy,
    outcome: "credits",
    treatment: NURSING,
    seed,
    ...options,
  });
}

describe("at one program", () => {
  const cohort = oneProgram();
  const options = { outcome: "credits", treatment: "A" };

  it("gives the lottery's closed-form chances, and the regression that controls for them", async () => {
    const effects = await admissionEffects(cohort, {
      ...options,
      policy: { score: "sibling" },
      draws: 2000,
    });
    const rows = withChances(cohort, effects);
    for (const { sibling, lotteryChance } of rows)
      expect(Math.abs(lotteryChance - (sibling ? 1 : 60 / 260))).toBeLessThan(0.04);
    expect(effects.atRisk).toEqual({ total: 260, offered: 60, byLottery: 260, byCutoff: 0 });
    expectRegression(effects, rows.slice(40), "offer + lotteryChance");
  });

  it("fits a line on each side of the cutoff, without the applicant who set it", async () => {
    const effects = await admissionEffects(cohort, {
      ...options,
      policy: { score: "gpa" },
      bandwidth: 0.6,
    });
    const cutoff = cohort.applicants.map(({ gpa }) => gpa).sort((a, b) => b - a)[99];
    const near = withChances(cohort, effects)
      .map((row) => ({ ...row, margin: row.gpa - cutoff }))
      .filter(({ margin }) => margin !== 0 && Math.abs(margin) < 0.6);
    expect(effects.atRisk).toMatchObject({ total: near.length, byLottery: 0 });
    expectRegression(effects, near, "offer * margin");
  });

  it("refuses where nobody was at risk", async () => {
    const roomy = { ...cohort, programs: [{ program: "A", seats: 300 }] };
    await expect(
      admissionEffects(roomy, { ...options, policy: { score: "gpa" } }),
    ).rejects.toMatchObject({
      code: "not-identified",
      message: expect.stringContaining("nobody was at risk"),
    });
  });
});

it.each(Object.entries(POLICIES))("recovers a planted effect in a %s market", async (_, policy) => {
  const all = [];
  for (let seed = 1; seed <= 4; seed++)
    all.push(
      await estimate(
        policy,
        { outcome: "earnings", enrolled: "enrolled", draws: 20, traits: ["gpa"] },
        seed,
        6000,
      ),
    );
  const average = (pick) => all.reduce((total, each) => total + pick(each), 0) / all.length;
  const error = average(({ enrollment }) => enrollment.standardError) / 2;
  expect(error).toBeLessThan(0.8);
  expect(Math.abs(average(({ enrollment }) => enrollment.estimate) - PLANTED)).toBeLessThan(
    2.5 * error,
  );
  const { applicants } = plantedCohort(policy, 1).cohort;
  expect(ols(applicants, "credits ~ nursing + gpa").coefficients.nursing).toBeLessThan(0);
  const [{ offer, takeUp, enrollment, balance }] = all;
  expect(enrollment.estimate).toBeCloseTo(offer.estimate / takeUp.estimate, 10);
  expect(balance.toRows()[0].rawPValue).toBeLessThan(1e-6);
  expect(balance.toRows()[0].pValue).toBeGreaterThan(0.01);
});

const RULES = {
  plain: {},
  "a tier and a tie-break": { tiers: ["rural == 1 and income > 0.5"], tieBreaks: ["income"] },
  "a cutoff inside a tier": { tiers: ["local == 0"] },
  "lowest first": { score: "10 - gpa", first: "lowest" },
  "a reserve": { quotas: [{ name: "rural", share: 0.4, eligibility: "rural == 1" }] },
  "a quota with its own score": {
    quotas: [{ name: "early", share: 0.3, score: "gpa + 0.3 * rural", hard: true }],
  },
  "a shared cap": { sharedCaps: [{ name: "wing", seats: 100, programs: ["p1", "p2"] }] },
};

it.each(Object.entries(RULES))(
  "finds those whose offer a few points would turn, under %s",
  async (_, rules) => {
    const policy = { score: "gpa", ...rules };
    const { cohort } = plantedCohort(policy, 2);
    const options = { policy, outcome: "credits", treatment: NURSING, seed: 2, bandwidth: 0.2 };
    const rows = (await admissionEffects(cohort, options)).chances.toRows();
    const tables = { ...cohort, applicants: derive(cohort.applicants, {}) };
    /** The offers that applicant `a` gets as their grade alone moves by up to `reach`. */
    const offersWithin = (a, reach) => {
      const offers = [-1, -0.5, -0.2, 0.2, 0.5, 1].map((step) => {
        const applicants = derive(tables.applicants, {
          gpa: ({ gpa }, row) => gpa + (row === a ? step * reach : 0),
        });
        const market = applyRules(
          createMarket({ ...tables, applicants }, { scores: "none" }),
          policy,
        );
        return allocate(market, { seed: 2 }).program[a] % 4 === 1;
      });
      return new Set([...offers, rows[a].offer === 1]).size;
    };
    const some = (near) => [...rows.keys()].filter((a) => rows[a].nearCutoff === near).slice(0, 12);
    expect(some(1).map((a) => offersWithin(a, 0.25))).toEqual(Array(12).fill(2));
    expect(some(0).filter((a) => offersWithin(a, 0.05) === 2).length).toBeLessThanOrEqual(1);
  },
);

describe("a real lottery", () => {
  const policy = POLICIES.mixed;
  const { cohort, official } = plantedCohort(policy, 5);
  const options = { policy, outcome: "credits", treatment: NURSING };
  const offers = official.map(({ program }) => Number(["p1", "p5", "p9"].includes(program)));

  it("comes from the official offers", async () => {
    const effects = await admissionEffects(cohort, { ...options, official });
    expect([...effects.chances.column("offer")]).toEqual(offers);
    expect(effects.atRisk.byLottery).toBeGreaterThan(50);
    expect(effects.notes.join()).not.toContain("seed");
    expect((await admissionEffects(cohort, options)).notes.join()).toContain('"official"');
  });

  it("is refused where the policy could not have given those offers", async () => {
    const wrong = { ...options, policy: { score: "local" }, official };
    await expect(admissionEffects(cohort, wrong)).rejects.toThrow(
      /no lottery gives the "official" offers/,
    );
    const fewer = { ...options, policy: { ...policy, seats: "seats - 10" }, official };
    expect(String(await admissionEffects(cohort, fewer))).toContain("lotteries cannot be used");
  });

  it("comes from a column of numbers, which is redrawn for the chances", async () => {
    const rows = oneProgram();
    const applicants = rows.applicants.map((row, a) => ({ ...row, draw: a }));
    const drawn = {
      outcome: "credits",
      treatment: "A",
      policy: { score: "0", lottery: { column: "draw" } },
    };
    const effects = await admissionEffects({ ...rows, applicants }, drawn);
    expect([...effects.chances.column("offer")]).toEqual(
      applicants.map(({ draw }) => Number(draw < 100)),
    );
    expect(effects.atRisk.byLottery).toBe(300);
    expect(effects.notes).toEqual([expect.stringContaining("not balanced in sibling")]);
  });
});

it("reads outcomes from their own table, and reports who lacks one", async () => {
  const { cohort, official } = plantedCohort(POLICIES.lottery, 1);
  const outcomes = cohort.applicants
    .map(({ applicant, credits }) => ({ applicant, later: credits }))
    .filter((_, a) => a % 2 === 0 || ["p1", "p5", "p9"].includes(official[a].program));
  const options = { policy: POLICIES.lottery, outcome: "later", treatment: NURSING, seed: 1 };
  const { attrition, notes } = await admissionEffects({ ...cohort, outcomes }, options);
  expect(attrition.difference.interval[0]).toBeLessThan(-0.5);
  expect(attrition.difference.interval[1]).toBeGreaterThan(-0.5);
  expect(notes.join()).toContain("whose outcome is known");
  const admitted = outcomes.filter(
    ({ applicant }) => official[applicant.slice(1)].program === "p1",
  );
  await expect(admissionEffects({ ...cohort, outcomes: admitted }, options)).rejects.toThrow(
    /turned away need one too/,
  );
});

it("uses the lotteries alone under another mechanism, and says so", async () => {
  const boston = await estimate({ ...POLICIES.mixed, mechanism: "boston" });
  expect(boston.atRisk.byCutoff).toBe(0);
  expect(String(boston)).toContain('score cutoffs cannot be used under the mechanism "boston"');
  await expect(estimate({ score: "gpa", mechanism: "boston" })).rejects.toThrow(/"boston"/);
});

it.each(
  Object.entries({
    guarantee: "enrolled",
    minimumShares: [{ name: "rural", share: 0.4, eligibility: "rural == 1" }],
    horizontal: [{ name: "rural", share: 0.4, eligibility: "rural == 1" }],
    ceilings: [{ name: "rural", share: 0.2, eligibility: "rural == 1" }],
    minimumEnrollment: 5,
    families: { family: "applicant" },
  }),
)("names %s as a rule under which it cannot use cutoffs", async (key, rule) => {
  await expect(
    estimate(POLICIES.score, { policy: { score: "gpa + income", [key]: rule } }),
  ).rejects.toThrow(`the policy's "${key}"`);
});

it.each([
  [{ policy: { score: "gpa", rounds: [{}] } }, /cannot follow the policy's "rounds"/],
  [{ treatment: 'field == "nursing" and seats < 0' }, /fits no program/],
  [{ outcome: "credit" }, /"credits"/],
  [{ enrolled: "rural" }, /this is no program/],
  [{ experiments: "lotteries", policy: { score: "gpa + income" } }, /nobody was at risk/],
])("refuses %j", async (options, message) => {
  await expect(estimate(POLICIES.score, options)).rejects.toThrow(message);
});

it("prints and saves nobody's own value, and opens format 1", async () => {
  const { cohort } = plantedCohort(POLICIES.mixed, 1);
  const options = {
    policy: POLICIES.mixed,
    outcome: "earnings",
    enrolled: "enrolled",
    treatment: NURSING,
    seed: 1,
  };
  const plain = await admissionEffects(cohort, options);
  const her = plain.chances.toRows().findIndex(({ nearCutoff }) => nearCutoff);
  const applicants = cohort.applicants.map((row, a) => ({
    ...row,
    origin: a === her ? "Atlantis" : a % 2 ? "north" : "south",
    fortune: a === her ? 7654321 : 0,
  }));
  const effects = await admissionEffects({ ...cohort, applicants }, options);
  expect(String(effects)).toContain("origin[north]");
  expect(String(effects)).toContain("applicants who listed a treated program");
  expect(String(effects) + JSON.stringify(effects)).not.toMatch(/Atlantis|fortune|\ba\d/);
  const loaded = loadAdmissionEffects(JSON.stringify(effects));
  expect(String(loaded)).toBe(String(effects));
  expect(() => loaded.chances).toThrow(/no applicant/);
  const stored = loadAdmissionEffects(
    readFileSync(new URL("fixtures/admission-effects-1.json", import.meta.url), "utf8"),
  );
  expect([...stored.predict({ program: ["p1", "p2"] })]).toEqual([stored.offer.estimate, 0]);
  expect(stored.enrollment.estimate).toBeCloseTo(stored.estimate / stored.takeUp.estimate, 10);
});

describeShared("with real data", () => {
  it("balances offers on Chile's real lists", async () => {
    const [programs, applications, applicants] = ["programs", "applications", "applicants"].map(
      (name) => parseCsv(readShared(`data/markets/chile-magallanes-2023/${name}.csv`)),
    );
    const policy = {
      score: "0",
      quotas: [{ name: "priority", share: 0.15, eligibility: "low_income == 1" }],
    };
    const traits = ["grade", "low_income", "high_achiever", "female"];
    const cohort = { programs, applications, applicants };
    const options = { policy, outcome: "female", treatment: "mod(school, 3) == 0", traits };
    const balance = (await admissionEffects(cohort, options)).balance.toRows();
    expect(Math.min(...balance.map(({ rawPValue }) => rawPValue))).toBeLessThan(1e-6);
    expect(Math.min(...balance.map(({ pValue }) => pValue))).toBeGreaterThan(0.05 / balance.length);
  });
});
