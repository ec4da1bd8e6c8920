// Studies of list caps at 1,000 programs, where time should grow in proportion to the applicants.
import { listCapStudy } from "@adm/simulate";
import { generateCohort } from "@adm/synth";
import { leastSeconds, record } from "../../../scripts/bench/harness";

const caps = [10, 25, 50, 100, 150];
const model = {
  formula: "u ~ distance + selectivity",
  coefficients: { distance: -0.0005, selectivity: 5 },
};
const tastes = {
  independent: "independent",
  "two-dimensional": { major: "major", school: "school" },
} as const;

for (const [name, kind] of Object.entries(tastes)) {
  const perApplicant: number[] = [];
  for (const size of [2000, 20_000]) {
    const cohort = generateCohort({ preset: "iran", size, programs: 1000 });
    const value = await leastSeconds(
      () => listCapStudy(cohort, { caps, utilities: { ...model, tastes: kind } }),
      2,
    );
    record({
      feature: "listCapStudy",
      input: `${size.toLocaleString("en-US")} applicants, five caps, ${name} tastes`,
      value,
    });
    perApplicant.push(value / size);
  }
  const growth = (10 * perApplicant[1]) / perApplicant[0];
  record({
    feature: "listCapStudy",
    input: `10 times the applicants, ${name} tastes`,
    value: growth,
    unit: "× the time",
    target: { aim: "about 10×", met: growth <= 13 },
  });
}

const cohort = generateCohort({ preset: "iran", size: 5000 });
const value = await leastSeconds(
  () => listCapStudy(cohort, { caps: [10, 100], utilities: model, equilibrium: true }),
  1,
);
record({ feature: "listCapStudy", input: "5,000 applicants, two caps, beliefs update", value });
