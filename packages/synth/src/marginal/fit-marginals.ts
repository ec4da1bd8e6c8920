// After McKenna, Mullins, Sheldon and Miklau, "AIM: An Adaptive and Iterative Mechanism for
// Differentially Private Synthetic Data": pick a marginal that the model gets most wrong, measure it
// with noise, refit, and repeat. The data is read only inside `budget.measure` and `budget.choose`.
import type { LongCallOptions, Random } from "@adm/core";
import { pacer } from "@adm/core/authoring";
import { clamp, mean, sum, tally } from "@adm/core/numeric";
import type { Field } from "../layout/layout";
import type { Bounds, Levels } from "../privacy/domain";
import type { NoiseBudget } from "../privacy/noise-budget";
import { checkColumn } from "../privacy/warnings";
import { estimate, type Fitted } from "./estimate";
import { cellCount, cellsOfRows, modelSize, type Scope } from "./junction-tree";
import { type States, statesOf } from "./states";

/** A fitted model: a product of tables over the states of the fields. */
export interface MarginalModel {
  readonly states: readonly States[];
  readonly factors: readonly { readonly scope: Scope; readonly logs: Float64Array }[];
}

/** The confidential cells of the free fields. */
export interface PrivateCells {
  readonly fields: readonly Field[];
  readonly cells: readonly Int32Array[];
  readonly domains: readonly (Levels | Bounds)[];
  /** The most rows of one person. */
  readonly maxRows: number;
}

export const LARGEST_MODEL = 80_000;
const LARGEST_MARGINAL = 20_000;
const MOST_CANDIDATES = 300;
const SINGLE_SHARE = 0.2;
const CHOICE_SHARE = 0.1;
/** The ridge, in deviations of the noise, for each unit of a log factor. */
const SHRINKAGE = 0.3;

function countsOf(
  scope: Scope,
  states: readonly Int32Array[],
  sizes: readonly number[],
): Float64Array {
  return tally(cellsOfRows(scope, states, sizes, states[0].length), cellCount(scope, sizes));
}

/** Every pair, and every measured pair with a third field, that keeps the model small; at most a random few hundred. */
function candidates(
  measured: readonly Scope[],
  sizes: readonly number[],
  limit: number,
  random: Random,
): Scope[] {
  const all = new Map<string, Scope>();
  for (const base of measured.filter((scope) => scope.length <= 2)) {
    for (const added of sizes.keys()) {
      const scope = [...base, added].sort((a, b) => a - b);
      if (!base.includes(added) && cellCount(scope, sizes) <= LARGEST_MARGINAL)
        all.set(scope.join(), scope);
    }
  }
  const listed = [...all.values()];
  const shuffled = Array.from(random.permutation(listed.length), (k) => listed[k]);
  const [pairs, triples] = [2, 3].map((length) =>
    shuffled.filter((scope) => scope.length === length).slice(0, MOST_CANDIDATES),
  );
  return [...pairs, ...triples].filter((scope) => modelSize([...measured, scope], sizes) <= limit);
}

/** The model's error on a marginal, less what noise and sampling would leave. One row moves it by at most 1. */
function excessError(
  real: Float64Array,
  drawn: Float64Array,
  scale: number,
  deviation: number,
): number {
  let error = 0;
  let allowance = 0;
  for (let i = 0; i < real.length; i++) {
    error += Math.abs(real[i] - Math.round(drawn[i] * scale));
    allowance += Math.sqrt(deviation ** 2 + drawn[i] * scale * scale);
  }
  return error - Math.round(Math.sqrt(2 / Math.PI) * allowance);
}

/** Measures each field alone, which gives its states and the number of rows. */
function measureFields(
  { fields, cells, domains, maxRows }: PrivateCells,
  budget: NoiseBudget,
): { total: number; states: States[]; marginals: Fitted[] } {
  const noisy = fields.map((field, j) =>
    budget.measure(field.name, tally(cells[j], field.lows.length), 1 / fields.length, maxRows),
  );
  fields.forEach(({ name }, j) => checkColumn(budget, name, domains[j], noisy[j]));
  const precisions = Float64Array.from(noisy, ({ values }) => 1 / values.length);
  const total = Math.max(
    1,
    mean(
      Float64Array.from(noisy, ({ values }) => sum(values)),
      precisions,
    ),
  );
  const deviation = Math.max(0.5, noisy[0].deviation);
  const grouped = fields.map((field, j) =>
    statesOf(field, { ...noisy[j], deviation }, total, domains[j].missing === true),
  );
  const marginals = grouped.map(({ counts }, j): Fitted => ({
    scope: [j],
    values: counts,
    deviation: deviation * Math.sqrt(noisy[j].values.length / counts.length),
    center: counts.map(Math.log),
    logs: counts.map(Math.log),
    expected: counts.slice(),
  }));
  return { total, states: grouped.map(({ states }) => states), marginals };
}

/** Spends a budget on a model of the cells. */
export async function fitMarginals(
  data: PrivateCells,
  budget: NoiseBudget,
  options: LongCallOptions,
  random: Random,
): Promise<MarginalModel> {
  const { fields, maxRows } = data;
  const { total, states, marginals } = measureFields(
    data,
    budget.part(fields.length > 1 ? SINGLE_SHARE : 1),
  );
  const sizes = states.map(({ count }) => count);
  const real = data.cells.map((cells, j) => cells.map((cell) => states[j].stateOfCell[cell]));
  const counted = new Map<string, Float64Array>();
  const realCounts = (scope: Scope): Float64Array => {
    const counts = counted.get(scope.join()) ?? countsOf(scope, real, sizes);
    if (counted.size < 5 * MOST_CANDIDATES) counted.set(scope.join(), counts);
    return counts;
  };

  // More rounds pay where the rows stand well clear of the noise.
  const clearance =
    fields.length > 1 ? total / budget.deviationAt(budget.left / fields.length, maxRows) : 0;
  const rounds = Math.round((fields.length - 1) * clamp(Math.sqrt(clearance) / 12, 1, 3));
  const share = budget.left / rounds;
  const deviation =
    rounds > 0 ? Math.max(0.5, budget.deviationAt((1 - CHOICE_SHARE) * share, maxRows)) : 1;
  const step = pacer(options, "marginal", rounds);
  const pause = pacer({ signal: options.signal }, "estimate", 1);
  const fitting = { total, lambda: SHRINKAGE / deviation, iterations: 25, pause: () => pause(0) };
  const drawCount = Math.round(clamp(total, 4000, 30_000));
  for (let round = 1; round <= rounds; round++) {
    const drawn = (await estimate(marginals, sizes, fitting)).draw(drawCount, random);
    const measured = marginals.map(({ scope }) => scope);
    const scopes = candidates(
      measured,
      sizes,
      (LARGEST_MODEL * (round + rounds)) / (2 * rounds),
      random,
    );
    if (scopes.length === 0) break;
    const scores: number[] = [];
    for (const scope of scopes) {
      scores.push(
        excessError(realCounts(scope), countsOf(scope, drawn, sizes), total / drawCount, deviation),
      );
      await fitting.pause();
    }
    const scope = scopes[budget.choose(`choice ${round}`, scores, CHOICE_SHARE * share, maxRows)];
    const name = scope.map((j) => fields[j].name).join(" × ");
    const { values } = budget.measure(name, realCounts(scope), (1 - CHOICE_SHARE) * share, maxRows);
    const expected = countsOf(scope, drawn, sizes).map((count) => (count * total) / drawCount);
    marginals.push({
      scope,
      values,
      deviation,
      expected,
      center: values.map(() => 0),
      logs: values.map(() => 0),
    });
    await step(round);
  }
  await estimate(marginals, sizes, { ...fitting, iterations: 200 });
  return { states, factors: marginals.map(({ scope, logs }) => ({ scope, logs })) };
}
