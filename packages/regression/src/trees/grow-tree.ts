import { AdmError, type Column, createRandom, type Seed, Table } from "@adm/core";
import {
  checked,
  faultAt,
  Faults,
  finiteNumber,
  numberColumn,
  optionsSchema,
  seedOption,
  wholeNumber,
} from "@adm/core/authoring";
import * as v from "valibot";
import { TreeGrower } from "./grower";
import type { Tree } from "./tree";

/** Options of {@link growTree}. */
export interface GrowTreeOptions {
  /** The fewest rows in a leaf; 5 by default. */
  readonly minLeafSize?: number;
  /** The most splits between the root and a leaf; no limit by default. */
  readonly maxDepth?: number;
  /** The share of the outcome's variance, or Gini impurity, that a split must remove; 0 by default. */
  readonly minGain?: number;
  /** How many times each row counts; rows at 0 are left out. */
  readonly weights?: Float64Array;
  /** Starts the search for an order of levels where there are several classes. */
  readonly seed?: Seed;
}

/**
 * One tree on stored columns, as a building block for other algorithms: a regression tree if the
 * outcome is numbers, and a classification tree if it is text. A factor of any number of levels is
 * ordered by the outcome and split like a number. Missing inputs are a value of their own.
 *
 * @example
 * const inputs = [columnOf(table, "gpa"), columnOf(table, "school")];
 * const tree = growTree(inputs, columnOf(table, "track"), { minLeafSize: 20 });
 * leavesOf(tree, inputs, table.rowCount);
 */
export function growTree(
  inputs: readonly Column[],
  outcome: Column,
  options: GrowTreeOptions = {},
): Tree {
  const schema = optionsSchema({
    minLeafSize: v.optional(finiteNumber(0), 5),
    maxDepth: v.optional(wholeNumber(0), Number.MAX_SAFE_INTEGER),
    minGain: v.optional(finiteNumber(0, 1), 0),
    weights: v.optional(v.instance(Float64Array)),
    seed: seedOption(),
  });
  const { weights: given, seed, ...limits } = checked(schema, options, "growTree");
  const columns = inputs.map((column, j): [string, Column] => [`input ${j + 1}`, column]);
  if (given) columns.push(["weights", numberColumn(given)]);
  const table = new Table([["outcome", outcome], ...columns]);
  const weights = given ?? new Float64Array(table.rowCount).fill(1);
  const faults = new Faults();
  for (let row = 0; row < table.rowCount; row++) {
    if (!(weights[row] >= 0 && weights[row] < Infinity))
      faults.add(faultAt(table, "weights", row, "a weight must be finite and not negative."));
    const known =
      outcome.kind === "text" ? outcome.codes[row] >= 0 : Number.isFinite(outcome.values[row]);
    if (!known && weights[row] > 0)
      faults.add(faultAt(table, "outcome", row, "a tree needs an outcome in every row it uses."));
  }
  faults.throwIfAny();
  if (!weights.some((weight) => weight > 0))
    throw new AdmError("invalid-data", "growTree: there are no rows to grow a tree on.");
  const all = { ...limits, minNodeSize: 0, minLeafRows: 0, inputsPerSplit: inputs.length };
  return new TreeGrower(inputs, outcome, all).grow(weights, createRandom(seed, "tree"));
}
