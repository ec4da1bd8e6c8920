import { AdmError, type ColumnName, type Data, type RunOptions } from "@adm/core";
import { checked, plural, runEntries, runReplicates, splitRunOptions } from "@adm/core/authoring";
import { buildDesign, type Design } from "@adm/core/formula";
import { defineKind, type ModelKind, partsOf, type Specification } from "@adm/core/model";
import { mean, standardDeviation, sumOfSquares } from "@adm/core/numeric";
import type { Tree } from "../trees/tree";
import { type BaggedTree, baggedTree, type ForestInput, treeInputs } from "./bagged-tree";
import { ForestFit, type ForestParts, type OutOfBag, restoreForest } from "./forest-fit";
import { type ForestSettings, forestSettingsSchema, type RandomForestOptions } from "./options";

/** About 4 GB. */
const MOST_NODES = 250_000_000;

function checkSize({ variables, rowCount }: Design, settings: ForestSettings): void {
  const { inputsPerSplit = 0, trees, minNodeSize, minLeafSize, maxDepth = Infinity } = settings;
  if (inputsPerSplit > variables.length) {
    const message = `it is ${inputsPerSplit}, but the formula has ${plural(variables.length, "input")}`;
    throw new AdmError("invalid-option", `randomForest, "inputsPerSplit": ${message}.`);
  }
  const leaves = Math.min(2 ** maxDepth, rowCount / Math.max(2, minNodeSize, minLeafSize));
  if (2 * leaves * trees <= MOST_NODES) return;
  const message = `${plural(trees, "tree")} on ${plural(rowCount, "row")} would pass the limit of ${plural(MOST_NODES, "node")}`;
  throw new AdmError(
    "limit-exceeded",
    `randomForest: ${message}. Raise minNodeSize or lower trees.`,
  );
}

/** `sums` and `counts` add up each row's out-of-bag predictions. */
function outOfBagError(
  { y, weights }: ForestInput,
  sums: Float64Array,
  counts: Int32Array,
): OutOfBag {
  const used = weights.map((weight, row) => (counts[row] > 0 ? weight : 0));
  const errors = sums.map((sum, row) => (counts[row] > 0 ? sum / counts[row] - y[row] : 0));
  const neverOutOfBag = counts.reduce((never, count) => never + Number(count === 0), 0);
  return {
    rmse: Math.sqrt(
      mean(
        errors.map((error) => error * error),
        used,
      ),
    ),
    r2: 1 - sumOfSquares(errors, 0, used) / sumOfSquares(y, mean(y, used), used),
    rowCount: y.length - neverOutOfBag,
    neverOutOfBag,
  };
}

function averageRises(rises: readonly Float64Array[]): ForestParts["importance"] {
  if (rises.length === 0) return undefined;
  const across = (j: number): Float64Array => Float64Array.from(rises, (each) => each[j]);
  return {
    estimate: rises[0].map((_, j) => mean(across(j))),
    standardError: rises[0].map((_, j) => standardDeviation(across(j)) / Math.sqrt(rises.length)),
  };
}

async function fitForest(
  data: Data,
  { formula, options: settings }: Specification<ForestSettings>,
  run: RunOptions,
  refit?: { readonly weights?: Float64Array },
): Promise<ForestFit> {
  const design = buildDesign(data, formula, {
    caller: "randomForest",
    weights: settings.weights,
    rowWeights: refit?.weights,
    pool: settings.pool,
  });
  checkSize(design, settings);
  const { y, weights = new Float64Array(y.length).fill(1) } = design;
  const average = mean(weights);
  const inputs = treeInputs(design.variables);
  const input = { inputs, y, weights: weights.map((weight) => weight / average), settings };
  const trees: Tree[] = [];
  const rises: Float64Array[] = [];
  const sums = new Float64Array(y.length);
  const counts = new Int32Array(y.length);
  let fewestInTree = y.length;
  const add = (bagged: BaggedTree): void => {
    trees.push(bagged.tree);
    fewestInTree = Math.min(fewestInTree, y.length - bagged.outOfBag.length);
    if (bagged.rises) rises.push(bagged.rises);
    for (let i = 0; i < bagged.outOfBag.length; i++) {
      sums[bagged.outOfBag[i]] += bagged.predictions[i];
      counts[bagged.outOfBag[i]]++;
    }
  };
  const reference = { module: "@adm/regression/tasks", export: "baggedTree" };
  await runReplicates(
    "tree",
    { task: baggedTree, reference, input, count: settings.trees },
    add,
    run,
  );
  const outOfBag = outOfBagError(input, sums, counts);
  return new ForestFit(forestKind, {
    ...partsOf(design),
    settings,
    trees,
    fewestInTree,
    outOfBag,
    importance: averageRises(rises),
  });
}

/** How a forest is refitted, opened and found by workers. */
export const forestKind: ModelKind<ForestFit, ForestSettings> = /* @__PURE__ */ defineKind({
  kind: "forest",
  formatVersion: 2,
  reference: { module: "@adm/regression/tasks", export: "forestKind" },
  fit: (data, specification, refit) => fitForest(data, specification, {}, refit),
  otherColumns: () => [],
  open: (saved): ForestFit => new ForestFit(forestKind, restoreForest(saved)),
});

/**
 * The average of many regression trees, each grown on a random sample of the rows (Breiman, "Random
 * Forests"). It finds curves and interactions by itself. A factor may have thousands of levels, and
 * an outcome of 0 and 1 gives probabilities.
 *
 * @example
 * const forest = await randomForest(data, "exam ~ gpa + track + factor(school)", { trees: 500 });
 * forest.outOfBag.rmse;
 */
export async function randomForest<D extends Data>(
  data: D,
  formula: string,
  options: RandomForestOptions<ColumnName<D>> = {},
): Promise<ForestFit> {
  const given = checked(forestSettingsSchema(runEntries()), options, "randomForest");
  const { settings, run } = splitRunOptions(given);
  return fitForest(data, { formula, options: settings }, run);
}
