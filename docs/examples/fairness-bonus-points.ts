import { plotSweep } from "@adm/report";
import { findSmallest, type Policy, sweepPolicy } from "@adm/simulate";
import { cohort, current, draw } from "./fairness/cohort";

const bonus = (points: number): Policy => ({
  ...current,
  bonuses: [{ points, when: 'income == "low"' }],
});

const sweep = await sweepPolicy(cohort, {
  baseline: current,
  grid: { points: [0, 1, 2, 3, 4, 5, 6] },
  policy: ({ points }) => bonus(points),
  groups: ["income"],
});
console.log(sweep);
draw("bonus-sweep", plotSweep(sweep, { measure: "placedShare", grouping: "income" }));

const smallest = await findSmallest(cohort, {
  policy: bonus,
  groups: ["income"],
  target: { measure: "placedShare", grouping: "income", level: "low", atLeast: 0.5 },
  to: 10,
  step: 0.1,
  monotone: true,
});
console.log(smallest);
