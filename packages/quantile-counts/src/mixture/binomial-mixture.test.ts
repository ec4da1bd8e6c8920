import { createRandom } from "@adm/core";
import { expect, it } from "vitest";
import { binomialMixture } from "../index";
import { students } from "../students.fixture";

const THETA = [0.1, 0.5, 0.85];
const random = createRandom(1, "mixture");
const data = Array.from({ length: 1500 }, () => {
  const x = random.normal();
  const pulls = [0, 0.5 + x, 2 * x].map((eta) => eta + random.gumbel());
  const truth = pulls.indexOf(Math.max(...pulls));
  const trials = 15 + random.integer(10);
  return {
    x,
    trials,
    truth,
    y: Array.from({ length: trials }).filter(() => random.uniform() < THETA[truth]).length,
  };
});

it("recovers planted classes, their number and their shares", async () => {
  const fit = await binomialMixture(data, "y ~ x", {
    trials: "trials",
    components: [1, 2, 3, 4],
    starts: 3,
  });
  expect(fit.components).toBe(3);
  const planted = [...THETA.map((theta) => Math.log(theta / (1 - theta))), 0.5, 1, 0, 2];
  fit
    .tidy({ level: 0.999 })
    .toRows()
    .forEach(({ lower, upper }, j) => expect(lower < planted[j] && planted[j] < upper).toBe(true));
  const classes = fit.posterior(data).column("class");
  expect(
    data.filter(({ truth }, row) => classes[row] === truth + 1).length / data.length,
  ).toBeGreaterThan(0.93);
  expect(fit.wald("class:x")).toMatchObject({ df1: 2, pValue: expect.closeTo(0, 10) });

  const row = { x: 1, trials: 10, y: 6 };
  const [shares, posterior] = [fit.shares([row]), fit.posterior([row])].map((table) =>
    Object.values(table.toRows()[0]).slice(1),
  );
  const theta = fit.classes.column("successProbability");
  const joint = shares.map((share, k) => share * theta[k] ** 6 * (1 - theta[k]) ** 4);
  posterior.forEach((chance, k) =>
    expect(chance).toBeCloseTo(joint[k] / (joint[0] + joint[1] + joint[2]), 12),
  );
  expect(fit.predict([row])[0]).toBeCloseTo(
    shares.reduce((sum, share, k) => sum + 10 * share * theta[k], 0),
    12,
  );
});

it("with one class is the pooled rate, and leaves out rows without trials", async () => {
  const rows = [
    { y: 1, n: 4 },
    { y: 2, n: 4 },
    { y: 0, n: 0 },
    { y: 3, n: null },
  ];
  const fit = await binomialMixture(rows, "y ~ 1", { trials: "n", components: 1 });
  expect(fit.classes.toRows()[0].successProbability).toBeCloseTo(3 / 8, 9);
  expect(fit.logLikelihood).toBeCloseTo(Math.log(4 * 6 * (3 / 8) ** 3 * (5 / 8) ** 5), 9);
  expect(String(fit)).toMatch(/2 rows left out: 1 with no trials, 1 missing n/);
});

it("counts a weight as that many rows", async () => {
  const options = { trials: "trials", components: 2, starts: 2 };
  const few = data.slice(0, 200);
  const weighted = await binomialMixture(
    few.map((row) => ({ ...row, w: 2 })),
    "y ~ x",
    { ...options, weights: "w" },
  );
  const doubled = await binomialMixture([...few, ...few], "y ~ x", options);
  expect(weighted.bic).toBeCloseTo(doubled.bic, 6);
  expect(weighted.standardErrors["class[2]:x"]).toBeCloseTo(
    doubled.standardErrors["class[2]:x"],
    6,
  );
});

it("explains every huge coefficient", async () => {
  const zeros = await binomialMixture(students(), "credits ~ math", {
    trials: 20,
    unit: 3,
    components: 4,
  });
  expect(zeros.notes.join()).toMatch(/Class 1 never succeeds/);
  const apart = data
    .filter(({ truth }) => truth !== 1)
    .map((row, i) => ({ ...row, top: +(row.truth === 2 && i % 3 === 0) }));
  const separated = await binomialMixture(apart, "y ~ x + top", {
    trials: "trials",
    components: 2,
    starts: 2,
  });
  expect(separated.notes).toEqual([expect.stringMatching(/do not bound class\[2\]:top:/)]);
  const alike = await binomialMixture(
    data.map(({ x }) => ({ x, y: 5 })),
    "y ~ x",
    { trials: 10, components: 2 },
  );
  expect(alike.notes.join()).toMatch(/fewer components/);
});

it.each([
  [{ trials: 20 }, /column "y", row \d+: 2\d is more than 20 trials/],
  [{ trials: "x" }, /column "x", row 1: .* is no number of trials/],
  [{}, /"trials": this is required/],
  [{ trials: "trials", components: 13 }, /13 classes take at least 25 trials/],
  [{ trials: "trials", components: 3, maxIterations: 1 }, /no start with 3 classes converged/],
])("refuses %j", (options, message) =>
  expect(binomialMixture(data, "y ~ x", options)).rejects.toThrow(message),
);
