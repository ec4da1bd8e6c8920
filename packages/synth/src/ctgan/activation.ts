// The generator's last step: tanh for offsets, and for modes the differentiable draw of Jang, Gu and
// Poole, "Categorical Reparameterization with Gumbel-Softmax", at temperature 1/5.
import type { Random } from "@adm/core";
import { once } from "@adm/core/authoring";
import type { Matrix } from "./matrices";
import type { RowShape } from "./spans";

const SHARPNESS = 5;
/** Smaller shares become 0, since their products would be slow subnormal numbers. */
const NEGLIGIBLE = 1e-9;
const TABLE_BITS = 16;

/** `exp(g)` at evenly spaced quantiles `g` of the Gumbel distribution, which saves two logarithms a draw. */
const gumbelTable = /* @__PURE__ */ once(() =>
  new Float32Array(2 ** TABLE_BITS).map((_, i) => -1 / Math.log((i + 0.5) / 2 ** TABLE_BITS)),
);

/** Replaces the logits of each span by their softmax. */
export function softmax({ data, width }: Matrix, { spans }: RowShape): void {
  for (let base = 0; base < data.length; base += width) {
    for (const span of spans) {
      const from = base + span.from;
      const to = base + span.to;
      let most = -Infinity;
      for (let i = from; i < to; i++) most = Math.max(most, data[i]);
      let total = 0;
      for (let i = from; i < to; i++) {
        const odds = data[i] < most - 20 ? 0 : Math.exp(data[i] - most);
        data[i] = odds;
        total += odds;
      }
      for (let i = from; i < to; i++) data[i] /= total;
      if (span.offset >= 0) data[base + span.offset] = Math.tanh(data[base + span.offset]);
    }
  }
}

/** Draws nearly one-hot rows from the chances that {@link softmax} gave. */
export function relax(
  { data: chances, width }: Matrix,
  { spans }: RowShape,
  out: Float32Array,
  random: Random,
): void {
  const table = gumbelTable();
  for (let base = 0; base < chances.length; base += width) {
    for (const span of spans) {
      const from = base + span.from;
      const to = base + span.to;
      let total = 0;
      for (let i = from; i < to; i++) {
        // The top bits of a random word pick an entry of the table.
        const x = chances[i] * table[random.bits() >>> (32 - TABLE_BITS)];
        const squared = x * x;
        const sharpened = x < 1e-7 ? 0 : squared * squared * x;
        out[i] = sharpened;
        total += sharpened;
      }
      for (let i = from; i < to; i++) out[i] = out[i] > NEGLIGIBLE * total ? out[i] / total : 0;
      if (span.offset >= 0) out[base + span.offset] = chances[base + span.offset];
    }
  }
}

/**
 * Turns a gradient in the relaxed rows into one in the logits, in place, and adds that of the mean
 * cross-entropy by which each row misses its condition.
 */
export function backpropagate(
  { data: slopes, rows, width }: Matrix,
  { spans, used }: RowShape,
  chances: Float32Array,
  relaxed: Float32Array,
  conditions: Int32Array,
): void {
  for (let row = 0; row < rows; row++) {
    const base = row * width;
    for (const span of spans) {
      const from = base + span.from;
      const to = base + span.to;
      let mean = 0;
      for (let i = from; i < to; i++) mean += slopes[i] * relaxed[i];
      for (let i = from; i < to; i++) slopes[i] = SHARPNESS * relaxed[i] * (slopes[i] - mean);
      if (span.offset >= 0) slopes[base + span.offset] *= 1 - relaxed[base + span.offset] ** 2;
      if (conditions[row] < span.from || conditions[row] >= span.to) continue;
      for (let i = from; i < to; i++) slopes[i] += chances[i] / rows;
      slopes[base + conditions[row]] -= 1 / rows;
    }
    for (let i = used; i < width; i++) slopes[base + i] = 0;
  }
}
