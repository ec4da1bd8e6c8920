// Policy fidelity at Norway's size: the same study on a generated cohort and on populations fitted to it.
// An argument is the cohort's seed.
import { comparePolicies } from "@adm/simulate";
import { assessSynthetic, fitPopulation, generateCohort } from "@adm/synth";
import { NORWAY_DOMAIN } from "./norway-domain";

const policies = {
  current: {},
  gradesOnly: { score: "gpa" },
  examOnly: { score: "exam" },
  threeChoices: { listCap: 3 },
  pointsForMen: { bonuses: [{ points: 3, when: 'gender == "male"' }] },
};
const cohort = generateCohort({ preset: "norway", seed: process.argv[2] });
for (const privacy of ["none", { epsilon: 1, delta: 1e-6, domain: NORWAY_DOMAIN }] as const) {
  const population = await fitPopulation(cohort, { privacy });
  const assessment = await assessSynthetic(cohort, population.sample(180_000), {
    study: (each) => comparePolicies(each, { policies, groups: ["gender"] }),
  });
  const { table, largestGap, clearEffects, sameSign } = assessment.policies!;
  console.log(String(population));
  for (const { policy, group, measure, difference } of table.toRows())
    if (measure === "placed" || measure === "firstChoice")
      console.log(policy, group, measure, (100 * Number(difference)).toFixed(2));
  console.log(
    `Largest gap ${(100 * largestGap).toFixed(2)} points; same sign in ${sameSign} of ${clearEffects} clear effects.`,
  );
}
