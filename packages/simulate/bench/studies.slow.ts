// How often the 95% intervals over resampled cohorts cover the effect in the population that the
// cohorts are drawn from. That effect is the mean over many more cohorts.
import { createRandom, derive, take, type Table } from "@adm/core";
import { choiceTable, createMarket, type MarketData, resampleMarket } from "@adm/matching";
import { comparePolicies } from "@adm/simulate";
import { generateCohort } from "@adm/synth";
import { record } from "../../../scripts/bench/harness";

const [POPULATION, SIZE] = [200_000, 2_000];
const [COHORTS, WITH_INTERVALS, REPLICATES] = [2_000, 300, 40];

const population = generateCohort({ preset: "norway", size: POPULATION, programs: 30 });
const market = createMarket(population);
const programs = derive(population.programs, {
  seats: ({ seats }) => Math.round((Number(seats) * SIZE) / POPULATION),
});

function drawCohort(index: number): MarketData {
  const random = createRandom(1, "coverage", index);
  const drawn = Int32Array.from({ length: SIZE }, () => random.integer(POPULATION));
  const sample = resampleMarket(market, drawn);
  const applicants = derive(take(population.applicants, drawn), { applicant: sample.applicantIds });
  return { applicants, programs, applications: choiceTable(sample, []) };
}

const policies = { current: {}, bonus: { bonuses: [{ points: 2, when: 'income == "low"' }] } };
const lowIncome = (table: Table): ReturnType<Table["toRows"]> =>
  table.toRows().filter(({ level }) => level === "low");
const measures = ["placed", "firstChoice", "winners", "meanRank"].map((name) => ({
  name,
  truth: 0,
  intervals: [] as number[][],
}));
for (let index = 0; index < COHORTS; index++) {
  const replicates = index < WITH_INTERVALS ? REPLICATES : 0;
  const study = await comparePolicies(drawCohort(index), {
    policies,
    groups: ["income"],
    replicates,
    seed: index,
  });
  const [before, after] = lowIncome(study.groups);
  for (const measure of measures) {
    const per = measure.name === "meanRank" ? 1 : Number(after.applicants);
    measure.truth += (Number(after[measure.name]) - Number(before[measure.name])) / per / COHORTS;
    const effect = lowIncome(study.effects).find((row) => row.measure === measure.name);
    if (effect) measure.intervals.push([Number(effect.lower) / per, Number(effect.upper) / per]);
  }
}
for (const { name, truth, intervals } of measures) {
  const covering = intervals.filter(([lower, upper]) => lower <= truth && truth <= upper);
  const input = `${WITH_INTERVALS} cohorts of ${SIZE}, ${REPLICATES} replicates`;
  record({
    feature: `Coverage of the change in ${name} for low incomes`,
    input,
    value: (100 * covering.length) / intervals.length,
    unit: "%",
  });
}
