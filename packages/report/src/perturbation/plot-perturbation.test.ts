import { loadPerturbation, perturbScores } from "@adm/simulate";
import { expect, it } from "vitest";
import { normalScores } from "../../../simulate/src/perturbation/paper.fixture";
import { plotPerturbation, plotRankShifts } from "./plot-perturbation";

const options = {
  score: "exam",
  sigmas: [0.5, 1],
  groups: "parents",
  replicates: 5,
  predicted: "guess",
};

it("draws each scenario against the prediction, from a saved result too", async () => {
  const result = await perturbScores(normalScores(300), {
    ...options,
    scenarios: { "<i>even": {}, unequal: { bias: { low: -1 } } },
  });
  const { svg } = plotPerturbation(result);
  expect(svg).toMatch(/&lt;i&gt;even[^]*unequal[^]*predicted scores/);
  expect(plotPerturbation(loadPerturbation(JSON.stringify(result))).svg).toBe(svg);
  expect(() => plotPerturbation(result, { measure: "seatsChanged" })).toThrow(/given a "market"/);
  expect(plotRankShifts(result, { by: "quartile" }).svg).toMatch(/quartile 4[^]*Noise σ/);
});

it("draws the groups along the bias where that was varied", async () => {
  const result = await perturbScores(normalScores(300), {
    ...options,
    bias: { low: -1 },
    biasScales: [0, 1],
  });
  expect(plotRankShifts(result, { sigma: 1 }).html).toMatch(/At σ = 1\.[^]*Multiple of the bias/);
  expect(() => plotRankShifts(result, { sigma: 2 })).toThrow(/no 2 as its "sigma"/);
});
