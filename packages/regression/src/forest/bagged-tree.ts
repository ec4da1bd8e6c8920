import { type Column, createRandom, type Random, type Task } from "@adm/core";
import { drawCounts, labelColumn, numberColumn } from "@adm/core/authoring";
import { FEWEST_PEOPLE, type Variable } from "@adm/core/formula";
import { TreeGrower } from "../trees/grower";
import { descend, inputMatrix, type Tree } from "../trees/tree";
import type { ForestSettings } from "./options";

/** What all trees of a forest share. */
export interface ForestInput {
  readonly inputs: readonly Column[];
  readonly y: Float64Array;
  /** They average 1. */
  readonly weights: Float64Array;
  readonly settings: ForestSettings;
}

/** A tree, with its predictions for the rows that it was not grown on. */
export interface BaggedTree {
  readonly tree: Tree;
  readonly outOfBag: Int32Array;
  readonly predictions: Float64Array;
  /** For each input, the rise in those rows' mean squared error when it is shuffled among them. */
  readonly rises?: Float64Array;
}

/** A formula's variables as the columns that trees take. An unseen level becomes a missing one. */
export function treeInputs(variables: readonly Variable[]): Column[] {
  return variables.map((variable) =>
    variable.kind === "number"
      ? numberColumn(variable.values)
      : labelColumn(
          variable.codes.map((code) => Math.max(code, -1)),
          variable.levels,
        ),
  );
}

/** How many times each row is drawn. */
function drawBag(
  n: number,
  { replace, sampleShare }: ForestSettings,
  random: Random,
): Float64Array {
  const size = Math.max(1, Math.round(n * (sampleShare ?? (replace ? 1 : 0.632))));
  if (replace) return drawCounts(random, n, size);
  const counts = new Float64Array(n);
  for (const row of random.permutation(n).subarray(0, size)) counts[row] = 1;
  return counts;
}

function shuffledErrors(
  { inputs, y, weights }: ForestInput,
  matrix: Float64Array,
  { tree, outOfBag, predictions }: BaggedTree,
  random: Random,
): Float64Array {
  const width = inputs.length;
  const donors = random.permutation(outOfBag.length);
  const rises = new Float64Array(width);
  let total = 0;
  for (let i = 0; i < outOfBag.length; i++) {
    const row = outOfBag[i];
    const before = (predictions[i] - y[row]) ** 2;
    total += weights[row];
    for (let j = 0, at = row * width; j < width; j++, at++) {
      const own = matrix[at];
      matrix[at] = matrix[outOfBag[donors[i]] * width + j];
      const error = tree.value[descend(tree, matrix, row * width)] - y[row];
      rises[j] += weights[row] * (error * error - before);
      matrix[at] = own;
    }
  }
  return rises.map((rise) => rise / total);
}

/** Grows one tree of a forest on its own random sample of the rows. */
export const baggedTree: Task<ForestInput, BaggedTree> = (input) => {
  const { inputs, y, weights, settings } = input;
  const n = y.length;
  const matrix = inputMatrix(inputs, n);
  const grower = new TreeGrower(inputs, numberColumn(y), {
    minNodeSize: settings.minNodeSize,
    minLeafSize: 0,
    minLeafRows: settings.minLeafSize,
    compact: settings.minLeafSize >= FEWEST_PEOPLE,
    maxDepth: settings.maxDepth ?? n,
    minGain: 0,
    inputsPerSplit: settings.inputsPerSplit ?? Math.floor(Math.sqrt(inputs.length)),
  });
  const unused = new Int32Array(n);
  return (replicate) => {
    const random = createRandom(settings.seed, "forest", replicate);
    const bag = drawBag(n, settings, random);
    let count = 0;
    for (let row = 0; row < n; row++) {
      unused[count] = row;
      count += +(bag[row] === 0);
      bag[row] *= weights[row];
    }
    const tree = grower.grow(bag, random);
    const predictions = new Float64Array(count);
    for (let i = 0; i < count; i++)
      predictions[i] = tree.value[descend(tree, matrix, unused[i] * inputs.length)];
    const bagged = { tree, outOfBag: unused.slice(0, count), predictions };
    if (!settings.importance || count === 0) return bagged;
    return { ...bagged, rises: shuffledErrors(input, matrix, bagged, random) };
  };
};
