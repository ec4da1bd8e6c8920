// Two corrections after training. The critic sees rare modes far more often than they occur, and the
// two networks circle their equilibrium, so a column's overall distribution is otherwise left adrift.
import { createRandom, type Random } from "@adm/core";
import { mean, runningTotals, sum, sumOfSquares } from "@adm/core/numeric";
import { softmax } from "./activation";
import { type Dense, drawNoise, generate } from "./generator-network";
import type { Matrix, Products } from "./matrices";
import { type Modes, REACH, rowShape } from "./spans";

const ROWS = 6000;
const ROUNDS = 8;
const LEAST_SPREAD = 1e-3;

/** The logits of rows under conditions as frequent as they are in the data, and each row's condition and its field. */
function trial(
  layers: readonly Dense[],
  modes: readonly Modes[],
  products: Products,
  random: Random,
): { logits: Matrix; conditions: Int32Array; asked: Int32Array } {
  const { spans } = rowShape(modes);
  const totals = modes.map(({ counts }) => runningTotals(counts));
  const asked = new Int32Array(ROWS).map(() => random.integer(spans.length));
  const conditions = asked.map((field) => spans[field].from + random.fromCumulative(totals[field]));
  const logits = generate(
    layers,
    drawNoise(ROWS, layers[0].weights.rows, random),
    conditions,
    products,
  );
  return { logits, conditions, asked };
}

/** Shifts the output logits, in place, so that each mode is generated as often as it occurs. */
export function calibrateShares(
  layers: readonly Dense[],
  modes: readonly Modes[],
  products: Products,
  random: Random,
): void {
  const shape = rowShape(modes);
  const { spans, width } = shape;
  const { logits, asked } = trial(layers, modes, products, random);
  const offsets = new Float32Array(width);
  for (let round = 0; round < ROUNDS; round++) {
    const chances = { ...logits, data: logits.data.map((logit, i) => logit + offsets[i % width]) };
    softmax(chances, shape);
    spans.forEach(({ from, to }, field) => {
      // A row takes the mode that its condition asks for, whatever its logits say.
      const expected = new Float64Array(to - from);
      for (let row = 0; row < ROWS; row++)
        for (let i = from; i < to && asked[row] !== field; i++)
          expected[i - from] += chances.data[row * width + i];
      const { counts } = modes[field];
      const scale = sum(expected) / sum(counts);
      for (const [mode, count] of counts.entries())
        offsets[from + mode] += Math.log((count * scale + 0.1) / (expected[mode] + 0.1));
    });
  }
  const { data } = layers[layers.length - 1].shifts;
  for (let i = 0; i < data.length; i++) data[i] += offsets[i % width];
}

/** Modes moved and stretched so that the numbers generated in each have its mean and deviation. */
export function calibrateSpreads(
  layers: readonly Dense[],
  modes: readonly Modes[],
  products: Products,
): Modes[] {
  const shape = rowShape(modes);
  const { logits, conditions, asked } = trial(layers, modes, products, createRandom());
  softmax(logits, shape);
  const column = (at: number): Float64Array =>
    new Float64Array(ROWS).map((_, row) => logits.data[row * shape.width + at]);
  return modes.map((field, j) => {
    const { from, offset } = shape.spans[j];
    const [means, deviations] = [field.means.slice(), field.deviations.slice()];
    for (let k = 0; k < means.length; k++) {
      const mode = from + field.cells.length + k;
      const offsets = column(offset);
      const chances = column(mode).map(
        (chance, row) => 1e-9 + (asked[row] === j ? Number(conditions[row] === mode) : chance),
      );
      const center = mean(offsets, chances);
      const spread = Math.sqrt(sumOfSquares(offsets, center, chances) / sum(chances));
      const stretch = deviations[k] / Math.max(spread, LEAST_SPREAD);
      means[k] -= stretch * center;
      deviations[k] = stretch / REACH;
    }
    return { ...field, means, deviations };
  });
}
