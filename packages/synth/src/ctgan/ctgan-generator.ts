import type { Random } from "@adm/core";
import { finiteArray, gather, wholeNumber } from "@adm/core/authoring";
import { dot, runningTotals, sum } from "@adm/core/numeric";
import * as v from "valibot";
import type { Field } from "../layout/layout";
import { cellFinder } from "../layout/number-cells";
import { type CellGenerator, drawWeighted, type Evidence } from "../layout/generator";
import { softmax } from "./activation";
import { drawNoise, generate } from "./generator-network";
import { loadProducts, type Matrix } from "./matrices";
import { type Modes, rowShape, valueAt } from "./spans";
import type { CtganModel } from "./train-ctgan";

const BATCH = 512;

/** A field whose modes can be the condition, and their weights. */
interface Steering {
  readonly field: number;
  readonly totals: Float64Array;
}

/** The category under a condition that the fewest rows meet, which the conditional vector then asks for. */
function rarestCondition(modes: readonly Modes[], evidence: Evidence): Steering | undefined {
  const steerings = modes.flatMap(({ cells, counts, means }, field) => {
    const shares = evidence[field];
    if (!shares || means.length > 0) return [];
    const allowed = gather(shares, cells);
    return [
      {
        field,
        rows: dot(counts, allowed),
        totals: runningTotals(counts.map((count, mode) => count * allowed[mode])),
      },
    ];
  });
  return steerings.sort((a, b) => a.rows - b.rows)[0];
}

/** The generator of a trained CTGAN. */
export async function ctganGenerator(
  fields: readonly Field[],
  model: CtganModel,
): Promise<CellGenerator> {
  const { modes, layers } = model;
  const products = await loadProducts();
  const shape = rowShape(modes);
  const finders = fields.map(cellFinder);
  const usual = modes.map(({ counts }, field): Steering => ({
    field,
    totals: runningTotals(counts),
  }));

  function drawBatch(random: Random, steering: Steering | undefined): Int32Array[] {
    const conditions = new Int32Array(BATCH).map(() => {
      const { field, totals } = steering ?? usual[random.integer(usual.length)];
      return shape.spans[field].from + random.fromCumulative(totals);
    });
    const chances = generate(
      layers,
      drawNoise(BATCH, layers[0].weights.rows, random),
      conditions,
      products,
    );
    softmax(chances, shape);
    return shape.spans.map(({ from, to, offset }, j) =>
      conditions.map((condition, row) => {
        const base = row * shape.width;
        const asked = condition >= from && condition < to;
        const mode =
          (asked
            ? condition
            : drawWeighted(chances.data, base + from, base + to, 1, random) - base) - from;
        return (
          modes[j].cells[mode] ?? finders[j](valueAt(modes[j], mode, chances.data[base + offset]))
        );
      }),
    );
  }

  function draw(count: number, random: Random, evidence: Evidence): Int32Array[] {
    const steering = rarestCondition(modes, evidence);
    const filters = evidence.flatMap((shares, field) =>
      shares && field !== steering?.field
        ? [{ field, shares, most: shares.reduce((a, b) => Math.max(a, b)) }]
        : [],
    );
    const out = fields.map(() => new Int32Array(count));
    let found = 0;
    for (let tried = 0; tried < count; tried += BATCH) {
      const batch = drawBatch(random, steering);
      for (let row = 0; row < BATCH && found < count; row++) {
        if (
          filters.some(
            ({ field, shares, most }) => random.uniform() * most >= shares[batch[field][row]],
          )
        )
          continue;
        for (let j = 0; j < out.length; j++) out[j][found] = batch[j][row];
        found++;
      }
    }
    return out.map((cells) => cells.subarray(0, found));
  }

  return { method: "ctgan", model, maxTries: 200_000, draw };
}

/** The schema of a saved CTGAN over these fields. */
export function ctganSchema(fields: readonly Field[]): v.GenericSchema<CtganModel> {
  const size = wholeNumber(1);
  const matrix: v.GenericSchema<Matrix> = v.pipe(
    v.object({ data: v.instance(Float32Array), rows: size, width: size }),
    v.check(
      ({ data, rows, width }) => data.length === rows * width && data.every(Number.isFinite),
      "a matrix is damaged.",
    ),
  );
  const shape: v.GenericSchema<CtganModel> = v.object({
    modes: v.array(
      v.object({
        cells: v.instance(Int32Array),
        means: finiteArray(),
        deviations: finiteArray(),
        counts: finiteArray(),
      }),
    ),
    layers: v.array(v.object({ weights: matrix, shifts: matrix })),
  });
  const areModes = ({ cells, means, deviations, counts }: Modes, j: number): boolean =>
    sum(counts) > 0 &&
    counts.length === cells.length + means.length &&
    means.length === deviations.length &&
    cells.every((cell) => cell >= 0 && cell < fields[j].lows.length);
  const isSound = ({ modes, layers }: CtganModel): boolean =>
    modes.length === fields.length &&
    modes.every(areModes) &&
    layers.at(-1)?.weights.width === rowShape(modes).width &&
    layers.every(
      ({ weights, shifts }, l) =>
        shifts.rows === rowShape(modes).modeCount &&
        shifts.width === weights.width &&
        (l === 0 || weights.rows === layers[l - 1].weights.rows + layers[l - 1].weights.width),
    );
  return v.pipe(shape, v.check(isSound, "the network does not fit the columns."));
}
