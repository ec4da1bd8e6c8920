// Generates one column after another, each from the leaf that a tree on the earlier columns gives the
// row (Reiter, "Using CART to Generate Partially Synthetic Public Use Microdata"; Nowok, Raab and
// Dibben, "synthpop: Bespoke Creation of Synthetic Data in R"). Leaves keep counts of cells, not rows.
import type { Column, LongCallOptions, Random } from "@adm/core";
import { gather, groupRows, labelColumn, numberColumn, pacer } from "@adm/core/authoring";
import { runningTotals, tally } from "@adm/core/numeric";
import { growTree, leavesOf, type Tree } from "@adm/regression";
import { type Field, MISSING } from "../layout/layout";

/** Options of the `"trees"` method. */
export interface TreeOptions {
  /** The fewest people in a leaf. Smaller leaves fit closer and copy more. By default the square root of the number of people, at most 150 and at least `minCount`. */
  readonly minLeafSize?: number;
}

/** One field's tree. The cells of leaf `l`, and their counts, lie from `start[l]` up to `start[l + 1]`. */
export interface Stage {
  readonly field: number;
  readonly tree: Tree;
  readonly start: Int32Array;
  readonly cells: Int32Array;
  readonly counts: Int32Array;
}

/** A split must remove this many rows' worth of impurity, which noise seldom does. */
const LEAST_GAIN = 4;

/** A leaf size at which generated rows lie no nearer to the training rows than to others. */
export function defaultLeafSize(people: number): number {
  return Math.min(150, Math.round(Math.sqrt(people)));
}

/** Cells as a tree's input. */
export function inputColumn({ ordered, lows }: Field, cells: Int32Array): Column {
  if (ordered) return numberColumn(cells);
  return labelColumn(cells, Array.from(lows.keys(), String));
}

/** Cells as a tree's outcome. Numbers go by rank, so that a long tail does not take every split. */
function outcomeColumn(field: Field, cells: Int32Array): Column {
  if (!field.ordered) return inputColumn(field, cells);
  const counts = tally(cells, field.lows.length);
  const ranks = runningTotals(counts).map((upTo, cell) => (upTo - counts[cell] / 2) / cells.length);
  ranks[MISSING] -= 0.5;
  return numberColumn(gather(ranks, cells));
}

function countLeaves(
  leaves: Int32Array,
  leafCount: number,
  column: Int32Array,
): Pick<Stage, "start" | "cells" | "counts"> {
  const groups = groupRows(leaves, leafCount);
  const byLeaf = groups.rows.map((row) => column[row]);
  const start = new Int32Array(leafCount + 1);
  const cells: number[] = [];
  const counts: number[] = [];
  for (let leaf = 0; leaf < leafCount; leaf++) {
    let last = -1;
    for (const cell of byLeaf.subarray(groups.start[leaf], groups.start[leaf + 1]).sort()) {
      if (cell !== last) counts[cells.push(cell) - 1] = 0;
      counts[cells.length - 1]++;
      last = cell;
    }
    start[leaf + 1] = cells.length;
  }
  return { start, cells: Int32Array.from(cells), counts: Int32Array.from(counts) };
}

/** Categories before numbers, and few cells before many, which on Adult copies least and predicts best. */
function fieldOrder(fields: readonly Field[]): number[] {
  const later = (a: Field, b: Field): number =>
    Number(a.ordered) - Number(b.ordered) || a.lows.length - b.lows.length;
  return [...fields.keys()].sort((a, b) => later(fields[a], fields[b]));
}

/** Grows a tree for each field. `weights` are each row's share of its person. */
export async function fitTrees(
  fields: readonly Field[],
  cells: readonly Int32Array[],
  weights: Float64Array,
  options: Required<TreeOptions> & LongCallOptions,
  random: Random,
): Promise<Stage[]> {
  const step = pacer(options, "column", fields.length);
  const people = weights.reduce((total, weight) => total + weight);
  const limits = {
    minLeafSize: options.minLeafSize,
    minGain: Math.min(1, LEAST_GAIN / people),
    weights,
  };
  const inputs: Column[] = [];
  const stages: Stage[] = [];
  for (const field of fieldOrder(fields)) {
    const outcome = outcomeColumn(fields[field], cells[field]);
    const tree = growTree(inputs, outcome, { ...limits, seed: random.bits() });
    const leaves = leavesOf(tree, inputs, weights.length);
    // Sampling needs the splits alone, not the leaves' means.
    const splits = {
      ...tree,
      value: tree.value.map((value, node) => (tree.input[node] < 0 ? 0 : value)),
    };
    stages.push({ field, tree: splits, ...countLeaves(leaves, tree.leafCount, cells[field]) });
    inputs.push(inputColumn(fields[field], cells[field]));
    await step(stages.length);
  }
  return stages;
}
