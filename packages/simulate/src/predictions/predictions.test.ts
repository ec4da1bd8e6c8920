import { mean, standardDeviation } from "@adm/core/numeric";
import { ols } from "@adm/regression";
import { describe, expect, it } from "vitest";
import { peopleOf, refusal, smallCohort } from "../study/cohort.fixture";
import { comparePolicies } from "../study/compare-policies";

const cohort = smallCohort({ size: 800, decimals: 2 });
const reference = smallCohort({ seed: 2, size: 800, decimals: 2 }).applicants;
const model = ols(reference, "exam ~ gpa + kind");
const realScores = Float64Array.from(reference, ({ exam }) => exam);

function cancelled(exam, data = cohort) {
  const policies = { held: { score: "exam" }, cancelled: { score: "exam", predicted: { exam } } };
  return comparePolicies(data, { policies, groups: ["gender"] });
}

describe("predicted scores", () => {
  const lastYear = { ...cohort, applicants: reference };

  it("take the reference year's mean and spread", async () => {
    const predicted = (await cancelled({ model, reference }, lastYear)).predictedScores.column(
      "predicted",
    );
    expect(standardDeviation(model.predict(reference))).toBeLessThan(
      0.7 * standardDeviation(realScores),
    );
    expect(mean(predicted)).toBeCloseTo(mean(realScores), 2);
    expect(standardDeviation(predicted)).toBeCloseTo(standardDeviation(realScores), 2);
  });

  it("take its whole distribution if asked, in the order of the predictions", async () => {
    const distinct = {
      predict: (rows) => model.predict(rows).map((value, row) => value + row * 1e-9),
    };
    const study = await cancelled({ model: distinct, reference, scale: "distribution" }, lastYear);
    const predicted = study.predictedScores.column("predicted");
    const raw = distinct.predict(reference);
    const sorted = realScores.toSorted();
    [...raw.keys()]
      .sort((a, b) => raw[a] - raw[b])
      .forEach((a, i) => expect(predicted[a]).toBeCloseTo(sorted[i], 9));
  });

  it("rank applicants in place of the real score, from a saved model too", async () => {
    const study = await cancelled({ model: JSON.parse(JSON.stringify(model)), scale: "none" });
    const predictions = model.predict(cohort.applicants);
    const applicants = cohort.applicants.map((row, a) => ({ ...row, exam: predictions[a] }));
    const byHand = await comparePolicies(
      { ...cohort, applicants },
      { policies: { only: { score: "exam" } } },
    );
    expect(study.placements.column("cancelled")).toEqual(byHand.placements.column("only"));
    expect(study.summary.notices.map(({ kind }) => kind)).toContain("predicted-scores");
  });

  it("show who crosses the pass mark", async () => {
    const study = await cancelled({ model, reference, passMark: 5 });
    const rows = study.predictedScores.toRows();
    const newlyPassing = rows.filter(({ predicted, real }) => predicted >= 5 && real < 5);
    const newlyFailing = rows.filter(({ predicted, real }) => predicted < 5 && real >= 5);
    expect(newlyFailing.length).toBeGreaterThan(20);
    expect(rows.filter(({ crossing }) => crossing === "newly passing")).toEqual(newlyPassing);
    const crossing = { newlyPassing: newlyPassing.length, newlyFailing: newlyFailing.length };
    expect(study.passMarks.toRows()[0]).toMatchObject(crossing);
    expect(study.internal.policies[1].passMarks[0].crossing).toEqual(crossing);
  });

  it("work where the exam was never held", async () => {
    const applicants = cohort.applicants.map((row) => ({ ...row, exam: null }));
    const policies = {
      cancelled: { score: "exam", predicted: { exam: { model, reference, passMark: 5 } } },
    };
    const [marks] = (await comparePolicies({ ...cohort, applicants }, { policies })).internal
      .policies[0].passMarks;
    expect(marks.passing).toBeGreaterThan(600);
    expect(marks.crossing).toBeUndefined();
  });

  it("are refused where they could not be right", async () => {
    expect(await refusal(() => cancelled({ model }))).toMatch(/policy "cancelled".*reference/);
    expect(
      await refusal(() => cancelled({ model: { predict: () => [1] }, scale: "none" })),
    ).toMatch(/policy "cancelled".*1 predictions for 800/);
    expect(
      await refusal(() => cancelled({ model: ols(reference, "exam ~ 1"), reference })),
    ).toMatch(/do not vary/);
    const unused = { policies: { a: { predicted: { exam: { model, reference } } } } };
    expect(await refusal(() => comparePolicies(cohort, unused))).toMatch(/no rule reads/);
    const applicants = cohort.applicants.with(4, { ...cohort.applicants[4], gpa: null });
    expect(await refusal(() => cancelled({ model, reference }, { ...cohort, applicants }))).toMatch(
      /"A4"/,
    );
  });
});

describe("outcomes", () => {
  const truth = (gpa, hardness) => 10 + 5 * gpa - 20 * hardness;
  const training = [6, 7, 8].flatMap((gpa) =>
    [0, 1].map((hardness) => ({ gpa, hardness, credits: truth(gpa, hardness) })),
  );
  const credits = ols(training, "credits ~ gpa + hardness");
  const policies = {
    current: {},
    grades: { score: "gpa" },
    best: { mechanism: "maximize-outcomes", outcome: credits.save({ confidential: true }) },
  };

  it("are the model's prediction at each placement, flagged outside its range", async () => {
    const study = await comparePolicies(cohort, {
      policies,
      outcomes: { credits },
      groups: ["kind"],
    });
    const hardness = new Map(cohort.programs.map((row) => [row.program, row.hardness]));
    const sums = Object.keys(policies).map((name, k) => {
      const placed = peopleOf(cohort, study).filter(({ programs }) => programs[k]);
      const sum = placed.reduce(
        (total, { gpa, programs }) => total + truth(gpa, hardness.get(programs[k])),
        0,
      );
      expect(study.totals.column("credits")[k]).toBeCloseTo(sum / placed.length, 9);
      expect(
        Math.abs(study.summary.policies[k].everyone.outcomes[0] - sum / placed.length),
      ).toBeLessThan(0.15);
      const outside = placed
        .filter(({ gpa }) => gpa < credits.support.gpa.min || gpa > credits.support.gpa.max)
        .map(({ applicant }) => applicant);
      const flagged = study.outcomes
        .toRows()
        .filter((row) => row.policy === name && row.extrapolated);
      expect(flagged.map(({ applicant }) => applicant)).toEqual(outside);
      return sum;
    });
    expect(sums[2]).toBeGreaterThan(Math.max(sums[0], sums[1]));
    expect(study.summary.notices.map(({ kind }) => kind)).toEqual(
      expect.arrayContaining(["predicted-outcomes", "extrapolation"]),
    );
  });

  it("are published too roughly to give one person's prediction away", async () => {
    const guesses = [];
    for (let round = 0; round < 40; round++) {
      // A reader who knows everyone else subtracts them from the published sum.
      const study = await comparePolicies(cohort, {
        policies: { current: {} },
        outcomes: { credits },
        secret: `a secret for round ${round}`,
      });
      const { placed, credits: mean } = study.totals.toRows()[0];
      guesses.push((study.summary.policies[0].everyone.outcomes[0] - mean) * placed);
    }
    // One person's prediction has a standard deviation of about 7.
    expect(Math.hypot(...guesses) / Math.sqrt(guesses.length)).toBeGreaterThan(14);
  });

  it("can be a plain column of any of the tables", async () => {
    const study = await comparePolicies(cohort, {
      policies: { current: {} },
      outcomes: { hard: { column: "Hardness", better: "lower" }, grade: "gpa" },
    });
    const hardness = new Map(cohort.programs.map((row) => [row.program, row.hardness]));
    const placed = peopleOf(cohort, study).filter(({ programs }) => programs[0]);
    const mean = (of) => placed.reduce((sum, person) => sum + of(person), 0) / placed.length;
    const [{ hard, grade }] = study.totals.toRows();
    expect(hard).toBeCloseTo(
      mean(({ programs }) => hardness.get(programs[0])),
      12,
    );
    expect(grade).toBeCloseTo(
      mean(({ gpa }) => gpa),
      12,
    );
    expect(String(study)).not.toMatch(/predictions|model/);
    expect(
      await refusal(() =>
        comparePolicies(cohort, { policies: { a: {} }, outcomes: { far: "distanse" } }),
      ),
    ).toMatch(/outcome "far".*distanse/s);
  });

  it("say when an input is missing, and name the outcome when a column is", async () => {
    const applicants = cohort.applicants.map((row, a) => (a < 50 ? { ...row, gpa: null } : row));
    const study = await comparePolicies(
      { ...cohort, applicants },
      { policies: { current: {} }, outcomes: { credits: { model: credits, better: "lower" } } },
    );
    expect(study.summary.outcomes[0].better).toBe("lower");
    expect(String(study)).toMatch(/leave out placed applicants/);
    const bare = {
      ...cohort,
      programs: cohort.programs.map(({ program, seats }) => ({ program, seats })),
    };
    expect(
      await refusal(() => comparePolicies(bare, { policies: { a: {} }, outcomes: { credits } })),
    ).toMatch(/outcome "credits".*hardness/s);
  });
});
