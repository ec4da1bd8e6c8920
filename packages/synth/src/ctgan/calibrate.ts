import type { Random } from "@adm/core";
import { sum } from "@adm/core/numeric";
import { runningTotals } from "../synthesizer/generator";
import { softmax } from "./activation";
import { type Dense, drawNoise, generate } from "./generator-network";
import type { Products } from "./matrices";
import { type Modes, rowShape } from "./spans";

const ROWS = 6000;
const ROUNDS = 8;

/**
 * Shifts the output logits, in place, so that each mode is generated as often as it occurs. The critic
 * sees rare modes far more often than they occur, and so is slow to correct their overall shares.
 */
export function calibrate(
  layers: readonly Dense[],
  modes: readonly Modes[],
  products: Products,
  random: Random,
): void {
  const shape = rowShape(modes);
  const { spans, width } = shape;
  const totals = modes.map(({ counts }) => runningTotals(counts));
  const asked = new Int32Array(ROWS).map(() => random.integer(spans.length));
  const conditions = asked.map((field) => spans[field].from + random.fromCumulative(totals[field]));
  const logits = generate(
    layers,
    drawNoise(ROWS, layers[0].weights.rows, random),
    conditions,
    products,
  );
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
      counts.forEach(
        (count, mode) =>
          (offsets[from + mode] += Math.log((count * scale + 0.1) / (expected[mode] + 0.1))),
      );
    });
  }
  const { data } = layers[layers.length - 1].shifts;
  for (let i = 0; i < data.length; i++) data[i] += offsets[i % width];
}
