// The bias and the coverage of admissionEffects. Give a number to use fewer than 1,000 cohorts.
import { ols } from "@adm/regression";
import { admissionEffects, type CausalEffect, prepareCohort } from "@adm/simulate";
import { record } from "../../../scripts/bench/harness";
import { NURSING, PLANTED, plantedCohort, POLICIES } from "../src/effects/planted.fixture";

const COHORTS = Number(process.argv[2] ?? 1000);
const average = (values: number[]): number => values.reduce((a, b) => a + b) / values.length;

function report(feature: string, input: string, effects: CausalEffect[]): void {
  const errors = effects.map(({ estimate }) => estimate - PLANTED);
  const bias = average(errors);
  const noise = Math.sqrt(average(errors.map((error) => (error - bias) ** 2)) / errors.length);
  const covered = effects.map(({ interval: [low, high] }) =>
    Number(low < PLANTED && PLANTED < high),
  );
  const coverage = 100 * average(covered);
  record({
    feature: `${feature}: bias`,
    input,
    value: bias,
    unit: `of a planted ${PLANTED}`,
    target: {
      aim: `within 3 standard errors of ${noise.toFixed(3)}`,
      met: Math.abs(bias) < 3 * noise,
    },
  });
  const target = { aim: "93% to 97%", met: coverage >= 93 && coverage <= 97 };
  record({ feature: `${feature}: 95% intervals cover`, input, value: coverage, unit: "%", target });
}

for (const [name, policy] of Object.entries(POLICIES)) {
  const [offers, enrollments]: CausalEffect[][] = [[], []];
  const naive: number[] = [];
  for (let seed = 1; seed <= COHORTS; seed++) {
    const cohort = prepareCohort(plantedCohort(policy, seed).cohort);
    const options = { policy, treatment: NURSING, traits: [], seed };
    const offered = await admissionEffects(cohort, { ...options, outcome: "credits" });
    const enrolled = await admissionEffects(cohort, {
      ...options,
      outcome: "earnings",
      enrolled: "enrolled",
    });
    offers.push(offered.offer);
    naive.push(ols(cohort.tables.applicants, "credits ~ nursing + gpa").coefficients.nursing);
    enrollments.push(enrolled.enrollment!);
  }
  const input = `${name} market, ${COHORTS.toLocaleString("en-US")} generated cohorts of 1,200`;
  report("admissionEffects, offer", input, offers);
  report("admissionEffects, enrollment", input, enrollments);
  const value = average(naive);
  record({ feature: "regression on the admitted", input, value, unit: `for a planted ${PLANTED}` });
}
