import { ols } from "@adm/regression";
import { renderReport } from "@adm/report";
import { beforeAll, expect, it } from "vitest";
import { comparePolicies } from "../study/compare-policies";
import { loadStudy } from "../study/saved-study";
import { admissionEffects } from "./admission-effects";
import { NURSING, plantedCohort, POLICIES } from "./planted.fixture";

const current = POLICIES.mixed;
const policies = {
  current,
  more: { ...current, seats: `seats + 40 * (${NURSING})` },
  rural: { ...current, bonuses: [{ points: 0.5, when: "rural == 1" }] },
};
const { cohort } = plantedCohort(current, 1, 3000);
const options = { policies, groups: ["rural"], seed: 1 };
const isNursing = (program) => ["p1", "p5", "p9"].includes(program);
let credits, study;

beforeAll(async () => {
  credits = await admissionEffects(cohort, {
    policy: current,
    outcome: "credits",
    treatment: NURSING,
    seed: 1,
    traits: [],
  });
  const predicted = ols(cohort.applicants, "earnings ~ gpa");
  study = await comparePolicies(cohort, { ...options, outcomes: { credits, predicted } });
});

it("multiplies the effect and its interval by the net number who enter", () => {
  const chances = credits.chances.toRows();
  const people = study.placements
    .toRows()
    .map((row, a) => ({ ...row, ...chances[a], isRural: cohort.applicants[a].rural }));
  const rows = study.causalChanges.toRows();
  expect(rows).toHaveLength(6);
  for (const {
    policy,
    level,
    entering,
    leaving,
    change,
    lower,
    upper,
    movers,
    identified,
  } of rows) {
    const among = people.filter(({ isRural }) => level === null || String(isRural) === level);
    const crossing = among.filter((row) => isNursing(row[policy]) !== isNursing(row.current));
    expect(entering).toBe(crossing.filter((row) => isNursing(row[policy])).length);
    expect(leaving).toBe(crossing.length - entering);
    const ends = credits.interval.map((end) => end * (entering - leaving)).sort((a, b) => a - b);
    expect(change).toBeCloseTo(credits.estimate * (entering - leaving), 8);
    expect(lower).toBeCloseTo(ends[0], 8);
    expect(upper).toBeCloseTo(ends[1], 8);
    if (level !== null) continue;
    expect(movers).toBe(people.filter((row) => row[policy] !== row.current).length);
    expect(identified).toBe(
      crossing.filter((row) => row.nearCutoff || row.lotteryChance % 1 > 0).length,
    );
  }
  expect(rows[0].entering - rows[0].leaving).toBe(120);
});

it("widens the interval by the lottery's luck, and gives no interval without the estimate's error", async () => {
  const redrawn = await comparePolicies(cohort, {
    ...options,
    outcomes: { credits },
    replicates: 10,
  });
  const width = ({ causalChanges }) => {
    const { lower, upper } = causalChanges.toRows().at(-1);
    return upper - lower;
  };
  expect(width(redrawn)).toBeGreaterThan(width(study));
  expect(redrawn.effects.toRows().filter(({ measure }) => measure === "outcome")).toEqual([]);
});

it("publishes changes that follow from blurred counts, and saves them", () => {
  const [{ estimate, policies: published }] = study.summary.causalOutcomes;
  for (const { everyone, groups, movers, identified } of published) {
    for (const { entering, leaving, change, lower, upper } of [everyone, ...groups.flat()]) {
      expect([entering, leaving, movers, identified].map((count) => count % 5)).toEqual([
        0, 0, 0, 0,
      ]);
      expect(change).toBeCloseTo(estimate * (entering - leaving), 8);
      expect(upper).toBeGreaterThan(lower);
    }
  }
  expect(renderReport(loadStudy(JSON.stringify(study)))).toBe(renderReport(study));
});

it("labels each outcome as an effect or a prediction, in both languages", () => {
  const page = renderReport(study, { audience: "internal" });
  expect(page).toMatch(
    /Effect on credits: the sum for everyone changes by [^<]*identified for [\d.]+%/,
  );
  expect(page).toContain("Predicted predicted");
  expect(page).not.toContain("Predicted credits");
  expect(renderReport(study, { locale: "es" })).toMatch(
    /Efecto sobre credits[^]*Predicción de predicted/,
  );
});

it("takes a saved effect, or a researcher's own, and refuses one of other programs", async () => {
  const changes = async (model) =>
    (
      await comparePolicies(cohort, { ...options, outcomes: { credits: model } })
    ).causalChanges.toRows();
  expect(await changes(JSON.parse(JSON.stringify(credits)))).toEqual(study.causalChanges.toRows());
  const own = (programs) => ({
    predict: (rows) => credits.predict(rows),
    effect: { programs, estimate: 3, standardError: 0 },
  });
  expect((await changes(own(credits.programs)))[0]).toMatchObject({ change: 360, lower: 360 });
  await expect(changes(own(["elsewhere"]))).rejects.toThrow(/"credits".*none of them/);
});
