import { plotFrontier } from "@adm/report";
import { findFrontier, sweepPolicy } from "@adm/simulate";
import { cohort, credits, current, draw } from "./fairness/cohort";

const sweep = await sweepPolicy(cohort, {
  baseline: current,
  grid: { low: [-8, -6, -4, -2, 0, 2, 4], middle: [-4, -2, 0, 2] },
  policy: ({ low, middle }) => ({
    ...current,
    bonuses: [
      { points: low, when: 'income == "low"' },
      { points: middle, when: 'income == "middle"' },
    ],
  }),
  groups: ["income"],
  outcomes: { credits },
});

// A grouping with no level is the gap between its highest and its lowest group.
const frontier = findFrontier(sweep, {
  x: { measure: "credits", grouping: "income" },
  y: { measure: "placedShare", grouping: "income" },
});
console.log(frontier);
draw("equal-success", plotFrontier(frontier));
