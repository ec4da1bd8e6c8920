import { findSmallest, type Policy, sweepPolicy } from "@adm/simulate";
import { generateCohort } from "@adm/synth";

const cohort = generateCohort({ preset: "catalonia", size: 5_000 });
const bonus = (points: number): Policy => ({ bonuses: [{ points, when: 'income == "low"' }] });
const groups = ["income"];

const grid = { points: [0, 0.5, 1] };
console.log(await sweepPolicy(cohort, { grid, policy: ({ points }) => bonus(points), groups }));

const target = { measure: "placedShare", grouping: "income", level: "low", atLeast: 0.85 };
console.log(await findSmallest(cohort, { policy: bonus, groups, target, to: 2, step: 0.1 }));
