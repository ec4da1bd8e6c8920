import type { Column, Random } from "@adm/core";
import { runningTotals } from "@adm/core/numeric";
import { leavesOf } from "@adm/regression";
import { treeSchema } from "@adm/regression/trees";
import * as v from "valibot";
import type { Field } from "../layout/layout";
import type { CellGenerator, Evidence } from "../layout/generator";
import { inputColumn, type Stage } from "./sequential-trees";

/** Under a condition, this many partial rows compete to be completed. */
const POOL = 30_000;

/** Each leaf's running totals of its cells' weights. */
function leafTotals(
  { start, cells, counts }: Stage,
  shares: Float64Array | undefined,
): Float64Array[] {
  return Array.from(start.subarray(1), (end, leaf) => {
    const weights = Float64Array.from(counts.subarray(start[leaf], end));
    return runningTotals(
      shares ? weights.map((count, k) => count * shares[cells[start[leaf] + k]]) : weights,
    );
  });
}

/**
 * Draws rows field by field. At a field under a condition, the partial rows are resampled in
 * proportion to their chance of meeting it, so earlier fields feel the condition too.
 */
function drawRows(
  fields: readonly Field[],
  stages: readonly Stage[],
  count: number,
  random: Random,
  evidence: Evidence,
): Int32Array[] {
  const lastCondition = stages.findLastIndex(({ field }) => evidence[field]);
  let size = lastCondition > 0 ? Math.max(count, POOL) : count;
  let drawn: Int32Array[] = [];
  for (const [k, stage] of stages.entries()) {
    const inputs: Column[] = drawn.map((cells, m) => inputColumn(fields[stages[m].field], cells));
    let leaves = leavesOf(stage.tree, inputs, size);
    const totals = leafTotals(stage, evidence[stage.field]);
    if (evidence[stage.field]) {
      const chances = leafTotals(stage, undefined).map(
        (all, leaf) => totals[leaf].at(-1)! / all.at(-1)!,
      );
      const running = runningTotals(Float64Array.from(leaves).map((leaf) => chances[leaf]));
      size = running[size - 1] === 0 ? 0 : k === lastCondition ? count : size;
      if (size === 0) return fields.map(() => new Int32Array(0));
      const kept = new Int32Array(size).map(() => random.fromCumulative(running));
      [leaves, ...drawn] = [leaves, ...drawn].map((column) => kept.map((row) => column[row]));
    }
    const cells = new Int32Array(size);
    for (let row = 0; row < size; row++)
      cells[row] =
        stage.cells[stage.start[leaves[row]] + random.fromCumulative(totals[leaves[row]])];
    drawn.push(cells);
  }
  return fields.map((_, field) => drawn[stages.findIndex((stage) => stage.field === field)]);
}

/** The generator of fitted trees. */
export function treeGenerator(fields: readonly Field[], stages: readonly Stage[]): CellGenerator {
  return {
    method: "trees",
    model: stages,
    maxTries: 2_000_000,
    draw: (count, random, evidence) => drawRows(fields, stages, count, random, evidence),
  };
}

/** The schema of saved trees over these fields. */
export function stagesSchema(fields: readonly Field[]): v.GenericSchema<Stage[]> {
  const integers = v.instance(Int32Array);
  const stage: v.GenericSchema<Stage> = v.object({
    field: v.number(),
    tree: treeSchema(),
    start: integers,
    cells: integers,
    counts: integers,
  });
  const isSound = ({ field, tree, start, cells, counts }: Stage, k: number): boolean =>
    field in fields &&
    tree.places.length === k &&
    start.length === tree.leafCount + 1 &&
    start.every((at, leaf) => (leaf === 0 ? at === 0 : at > start[leaf - 1])) &&
    cells.length === start[tree.leafCount] &&
    counts.length === cells.length &&
    cells.every((cell, at) => cell >= 0 && cell < fields[field].lows.length && counts[at] > 0);
  return v.pipe(
    v.array(stage),
    v.check(
      (stages) =>
        stages.length === fields.length &&
        new Set(stages.map(({ field }) => field)).size === fields.length &&
        stages.every(isSound),
      "the trees do not fit the columns.",
    ),
  );
}
