import { readFileSync } from "node:fs";
import { linearPredictor } from "@adm/core/formula";
import { defineEstimator } from "@adm/core/model";
import { mean } from "@adm/core/numeric";
import { learnerChecks, modelChecks } from "@adm/core/testing";
import {
  binomialMixture,
  countQuantiles,
  hurdleQuantiles,
  loadCountModel,
  quantileRegression,
} from "@adm/quantile-counts";
import { bootstrap, conformal, lasso, loadModel, logit, ols, randomForest } from "@adm/regression";
import { describe, expect, it } from "vitest";
import { students } from "../../packages/quantile-counts/src/students.fixture";
import { expectOnlyAdmErrors, expectShortenedRefused } from "./damage.fixture";

const data = [...students(200), { credits: 3 }].map((row, at) => ({ ...row, room: `r${at % 4}` }));
const complete = data.slice(0, 60);
const terms = "poly(math, 2) + scale(reading) + track";
const tau = [0.5, 0.8];
const load = (saved) => loadModel(saved, { loaders: [loadCountModel] });
const FITS = {
  ols: () => ols(data, `grade ~ ${terms} | room`),
  logit: () => logit(data, `credits > 0 ~ ${terms}`),
  lasso: () => lasso(data, `grade ~ ${terms}`, { grid: 5, folds: 3 }),
  forest: () => randomForest(data, `grade ~ ${terms}`, { trees: 3, importance: true }),
  conformal: () => conformal(ols(data, "grade ~ math"), data, { by: "room", level: 0.8 }),
  quantiles: () => quantileRegression(data, `grade ~ ${terms}`, { tau }),
  level: () => quantileRegression(data, `grade ~ ${terms}`, { tau }).at(0.8),
  counts: () => countQuantiles(data, "credits ~ math + track", { tau, unit: 3 }),
  hurdle: () =>
    hurdleQuantiles(data, "credits ~ math + track", { unit: 3, zeroFormula: "~ reading" }),
  mixture: () =>
    binomialMixture(data, "credits ~ math", { trials: 20, unit: 3, components: 2, starts: 2 }),
};

it.each(Object.keys(FITS))("a saved %s with any list shortened is refused", async (name) => {
  const saved = JSON.parse(JSON.stringify(await FITS[name]()));
  expectShortenedRefused(saved, (copy) => {
    const model = load(copy);
    const more = [model.intervals?.(complete), model.profiles?.({ vary: "track" })];
    return [
      String(model),
      model.predict(complete),
      model.support,
      more.map((table) => table?.toRows()),
    ];
  });
});

describe("intervals around another package's model", () => {
  it.each(["quantiles", "level"])("open with no loader where it is linear: %s", async (name) => {
    const model = conformal(await FITS[name](), data);
    const loaded = loadModel(JSON.stringify(model));
    expect(loaded.intervals(complete).toRows()).toEqual(model.intervals(complete).toRows());
    expect(loadModel(JSON.stringify(loaded)).predict(complete)).toEqual(model.predict(complete));
    expect(load(JSON.stringify(model)).model.kind).toBe(model.model.kind);
  });

  it("name the loader that any other needs", async () => {
    const saved = JSON.stringify(conformal(await FITS.hurdle(), data));
    expect(() => loadModel(saved)).toThrow(/"hurdle-quantiles".*loaders: \[loadCountModel\]/);
  });

  const model = async () => conformal((await FITS.hurdle()).at(0.5), data);
  for (const { name, run } of modelChecks(model, { data: complete, load })) it(name, run);
});

describe("an estimator made from its numeric part", () => {
  const shrunkMean = defineEstimator({
    kind: "shrunk-mean",
    defaults: { share: 0.5 },
    solve: ({ y, weights }, { share }) => ({ estimates: [share * mean(y, weights)] }),
  });
  const capped = defineEstimator({
    kind: "capped",
    solve: ({ y, weights }) => ({ state: { cap: mean(y, weights) } }),
    predict: (rows, { state }) => linearPredictor(rows, [20, 1]).map((x) => Math.min(x, state.cap)),
  });
  for (const [estimator, formula] of [
    [shrunkMean, "grade ~ 1"],
    [capped, "grade ~ math"],
  ]) {
    const { learner } = estimator(complete, formula);
    for (const { name, run } of learnerChecks(learner, { data: complete, load: estimator.load }))
      it(`${formula}: ${name}`, run);
  }

  it("checks its options and what its numeric part returns", () => {
    expect(() => shrunkMean(data, "grade ~ 1", { shar: 1 })).toThrow(/Did you mean "share"/);
    expect(() => shrunkMean(data, "grade ~ 1", { share: "1" })).toThrow(/expected a number/);
    expect(() => shrunkMean(data, "grade ~ math")).toThrow(/2 terms, but there are 1/);
    expect(String(shrunkMean(data, "grade ~ 1"))).toContain("1 row left out: 1 missing grade.");
  });

  it("is bootstrapped by its own cluster, and by a faster refit if its learner has one", async () => {
    const fit = shrunkMean(data, "grade ~ 1", { cluster: "room" });
    expect((await bootstrap(fit, data, { replicates: 5 })).notes[0]).toContain("room clusters");
    const prepareRefit = () => (counts) => ({
      coefficients: new Map([["(Intercept)", counts[0]]]),
    });
    const quick = {
      predict: fit.predict,
      coefficients: fit.coefficients,
      learner: { ...fit.learner, prepareRefit },
    };
    const { replicates } = await bootstrap(quick, data, { draws: [["r0", "r0"], ["r1"]] });
    expect([...replicates.column("(Intercept)")]).toEqual([2, 0]);
  });
});

it.each([
  ["forest-2", [1.0355837245782216, -0.7725738684336344]],
  ["ols-instruments-1", [0.8455478402226685, -0.4607121886865352]],
  ["quantile-level-1", [0.2635883161708077, -1.2677860370254157]],
  ["conformal-line-1", [0.2635883161708077, -1.2677860370254157]],
])(
  "the file %s opens to its predictions, and gives only AdmErrors once damaged",
  (name, expected) => {
    const saved = JSON.parse(
      readFileSync(new URL(`fixtures/${name}.json`, import.meta.url), "utf8"),
    );
    const rows = [
      { gpa: 1, hours: 0.5, track: "science" },
      { gpa: -1, hours: 0, track: "arts" },
    ];
    const open = name.startsWith("quantile") ? loadCountModel : loadModel;
    expect([...open(saved).predict(rows)]).toEqual(
      expected.map((value) => expect.closeTo(value, 12)),
    );
    expectOnlyAdmErrors(saved, (copy) => [String(open(copy)), open(copy).predict(rows)], 100);
  },
);
