import type { Column } from "@adm/core";
import * as v from "valibot";

/**
 * A binary tree as plain data, which `save` and worker threads take as it is. Node 0 is the root,
 * and a node's children come after it.
 */
export interface Tree {
  /** The input that each node splits on, or −1 at a leaf. */
  readonly input: Int32Array;
  /** At a split its left child, which the right one follows; at a leaf its number among the leaves. */
  readonly next: Int32Array;
  /** At a split the threshold, above which a row goes right; at a leaf the mean or the commonest class. */
  readonly value: Float64Array;
  /**
   * For each input that is a factor, the place of each level in the order that splits use. Entry 0
   * serves missing and unknown levels, and entry `code + 1` the others. It is empty for numbers.
   */
  readonly places: readonly Int32Array[];
  readonly leafCount: number;
}

/** Inputs row by row, as trees read them: numbers as they are, and levels as their code plus 1. */
export function inputMatrix(inputs: readonly Column[], rowCount: number): Float64Array {
  const width = inputs.length;
  const matrix = new Float64Array(rowCount * width);
  inputs.forEach((column, j) => {
    const cells = column.kind === "number" ? column.values : column.codes;
    const shift = column.kind === "number" ? 0 : 1;
    for (let row = 0; row < rowCount; row++) matrix[row * width + j] = cells[row] + shift;
  });
  return matrix;
}

/** The leaf's node for the row that starts at `matrix[offset]`. A missing number goes left. */
export function descend(tree: Tree, matrix: Float64Array, offset: number): number {
  const { input, next, value, places } = tree;
  let node = 0;
  for (let j = input[0]; j >= 0; j = input[node]) {
    const levels = places[j];
    const x = levels.length === 0 ? matrix[offset + j] : levels[matrix[offset + j] | 0];
    node = next[node] + +(x > value[node]);
  }
  return node;
}

/**
 * The leaf of each row, numbered from 0. The inputs are in the order of `growTree`'s, and a factor
 * has the same codes as it had there.
 */
export function leavesOf(tree: Tree, inputs: readonly Column[], rowCount: number): Int32Array {
  const matrix = inputMatrix(inputs, rowCount);
  const leaves = new Int32Array(rowCount);
  for (let row = 0; row < rowCount; row++)
    leaves[row] = tree.next[descend(tree, matrix, row * inputs.length)];
  return leaves;
}

function isSound({ input, next, value, places, leafCount }: Tree): boolean {
  const size = input.length;
  if (size !== 2 * leafCount - 1 || next.length !== size || value.length !== size) return false;
  return input.every((j, node) =>
    j < 0
      ? next[node] >= 0 && next[node] < leafCount && Number.isFinite(value[node])
      : j < places.length && next[node] > node && next[node] + 1 < size,
  );
}

/** The schema of a saved tree, for `restore`. It checks that every descent ends at a leaf. */
export function treeSchema(): v.GenericSchema<Tree> {
  const shape: v.GenericSchema<Tree> = v.object({
    input: v.instance(Int32Array),
    next: v.instance(Int32Array),
    value: v.instance(Float64Array),
    places: v.array(v.instance(Int32Array)),
    leafCount: v.number(),
  });
  return v.pipe(shape, v.check(isSound, "the tree's nodes do not fit together."));
}
