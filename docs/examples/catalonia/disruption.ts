// Section 6 of the paper: would a disrupted exam be better than a predicted one?
import { derive, type Model, type Table } from "@adm/core";
import { plotPerturbation, plotRankShifts } from "@adm/report";
import { perturbScores } from "@adm/simulate";
import type { Headline, Section } from "../papers/page";

/** Table 9: the mean absolute change in rank at each noise. */
const PUBLISHED = new Map([
  [0.1, 0.022],
  [0.5, 0.102],
  [1, 0.172],
  [2, 0.241],
]);

/** The noise that makes the exam as wrong as the model's prediction, and who pays for unequal losses. */
export async function disruption(
  test: Table,
  model: Model,
): Promise<{ headlines: Headline[]; section: Section }> {
  const students = derive(test, { predicted: model.predict(test) });
  const common = { score: "exam", groups: "parentEducation", replicates: 30 };
  const noise = await perturbScores(students, {
    ...common,
    sigmas: Array.from({ length: 21 }, (_, step) => step / 10),
    scenarios: {
      even: {},
      "bias of −0.4": { bias: { low: -0.4, average: -0.2 } },
      "bias of −1": { bias: { low: -1, average: -0.5 } },
    },
    predicted: "predicted",
  });
  const bias = await perturbScores(students, {
    ...common,
    sigmas: [0.01, 1],
    bias: { low: -1, average: -0.5 },
    biasScales: [0, 0.2, 0.4, 0.6, 0.8, 1],
  });
  const shown = { role: "test", percent: true, digits: 1 } as const;
  const deviations = noise.table
    .toRows()
    .filter(({ scenario, sigma }) => scenario === "even" && PUBLISHED.has(sigma))
    .map(({ sigma, rankDeviation }) => ({
      label: `Rank deviation of an exam with noise of ${sigma} s.d.`,
      paper: PUBLISHED.get(sigma) ?? null,
      ours: rankDeviation,
      ...shown,
    }));
  const breakEven = noise.breakEven.column("sigma")[0];
  return {
    headlines: [
      ...deviations,
      {
        label: "Noise at which the prediction wins, in s.d.",
        paper: 0.95,
        ours: breakEven,
        role: "test",
      },
    ],
    section: {
      title: "Table 9, Figures 7 and 8: a disrupted exam",
      figures: [
        plotPerturbation(noise),
        plotRankShifts(noise, { by: "quartile" }),
        plotRankShifts(bias, { sigma: 0.01 }),
        plotRankShifts(bias, { sigma: 1 }),
      ],
    },
  };
}
