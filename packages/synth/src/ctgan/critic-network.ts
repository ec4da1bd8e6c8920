// CTGAN's critic, which scores packs of rows (Lin, Khetan, Fanti and Oh, "PacGAN") and trains with
// the gradient penalty of Gulrajani and others, "Improved Training of Wasserstein GANs".
//
// Given its gates (a leaky rectifier's slope times the dropout mask) the critic is linear. So with g
// its gradient at a point and u = ∂penalty/∂g, the penalty's gradient in the weights is that of the
// score of u under the same gates and no biases, and no second derivative is needed.
import type { Random } from "@adm/core";
import { type Gradients, Weights } from "./adam";
import { addRow, type Matrix, type Products, rowRange, zeros } from "./matrices";

const LEAK = 0.2;
const PENALTY = 10;

/** Draws the gates of a layer, with half of them dropped, and applies them in place. */
function openGates({ data, rows, width }: Matrix, bias: Float32Array, random: Random): Matrix {
  const gates = zeros(rows, width);
  let bits = 0;
  for (let base = 0; base < data.length; base += width) {
    for (let j = 0; j < width; j++) {
      bits = j & 31 ? bits >> 1 : random.bits();
      const value = data[base + j] + bias[j];
      const gate = 2 * (bits & 1) * (LEAK + (1 - LEAK) * Number(value > 0));
      gates.data[base + j] = gate;
      data[base + j] = value * gate;
    }
  }
  return gates;
}

function multiplyInPlace(matrix: Matrix, { data: factors }: Matrix): Matrix {
  const { data } = matrix;
  for (let i = 0; i < data.length; i++) data[i] *= factors[i];
  return matrix;
}

function columnSums({ data, width }: Matrix, weights?: Float32Array): Float32Array {
  const sums = new Float32Array(width);
  for (let base = 0, row = 0; base < data.length; base += width, row++)
    for (let j = 0, weight = weights?.[row] ?? 1; j < width; j++)
      sums[j] += weight * data[base + j];
  return sums;
}

/** Turns each row's gradient `g` into `∂penalty/∂g`, and returns the sum of the penalties. */
function penalize({ data, width }: Matrix): number {
  let total = 0;
  for (let base = 0; base < data.length; base += width) {
    let squares = 1e-12;
    for (let i = base; i < base + width; i++) squares += data[i] * data[i];
    const norm = Math.sqrt(squares);
    const factor = (2 * PENALTY * (norm - 1)) / norm;
    for (let i = base; i < base + width; i++) data[i] *= factor;
    total += PENALTY * (norm - 1) ** 2;
  }
  return total;
}

/** The critic. A row of its input is a pack, and `conditions` has one entry for each row in it. */
export class CriticNetwork {
  private readonly layers: { weights: Weights; bias: Weights }[];
  private readonly shifts: Weights;
  private readonly output: Weights;

  /** `widths` are those of one row and of the hidden layers. */
  constructor(
    widths: readonly number[],
    private readonly conditionCount: number,
    private readonly pack: number,
    private readonly products: Products,
    random: Random,
  ) {
    const inputs = widths.map((width, l) => (l === 0 ? pack * (width + conditionCount) : width));
    this.layers = widths.slice(1).map((width, l) => ({
      weights: new Weights(l === 0 ? pack * widths[0] : widths[l], width).randomize(
        inputs[l],
        random,
      ),
      bias: new Weights(1, width).randomize(inputs[l], random),
    }));
    this.shifts = new Weights(pack * conditionCount, widths[1]).randomize(inputs[0], random);
    this.output = new Weights(1, widths[widths.length - 1]).randomize(
      widths[widths.length - 1],
      random,
    );
  }

  /** Where the weights of a row's condition start. */
  private shiftAt(conditions: Int32Array, row: number): number {
    return ((row % this.pack) * this.conditionCount + conditions[row]) * this.shifts.width;
  }

  private conditionTerms(conditions: Int32Array): Matrix {
    const terms = zeros(conditions.length / this.pack, this.shifts.width);
    for (let row = 0; row < conditions.length; row++)
      addRow(
        terms.data,
        Math.floor(row / this.pack) * terms.width,
        this.shifts.data,
        this.shiftAt(conditions, row),
        terms.width,
      );
    return terms;
  }

  /** From the first layer's sums: each layer's output, its gates, and the gradient in its sums of each score times its weight. */
  private pass(
    sums: Matrix,
    weights: Float32Array,
    random: Random,
  ): Record<"outputs" | "gates" | "slopes", Matrix[]> {
    const { layers, products } = this;
    const outputs: Matrix[] = [];
    const gates = layers.map((layer, l) => {
      outputs.push(l === 0 ? sums : products.plain(outputs[l - 1], layer.weights));
      return openGates(outputs[l], layer.bias.data, random);
    });
    const last = zeros(sums.rows, this.output.width);
    for (let row = 0; row < last.rows; row++)
      for (let j = 0; j < last.width; j++)
        last.data[row * last.width + j] = weights[row] * this.output.data[j];
    const slopes = [multiplyInPlace(last, gates[gates.length - 1])];
    for (let l = layers.length - 1; l > 0; l--)
      slopes.unshift(
        multiplyInPlace(products.rightTransposed(slopes[0], layers[l].weights), gates[l - 1]),
      );
    return { outputs, gates, slopes };
  }

  /** The generator's loss, which is minus the mean score of its packs, and the gradient in them. */
  judge(fake: Matrix, conditions: Int32Array, random: Random): { loss: number; slopes: Matrix } {
    const first = this.layers[0].weights;
    const sums = this.products.plain(fake, first);
    addRow(sums.data, 0, this.conditionTerms(conditions).data, 0, sums.data.length);
    const weights = new Float32Array(fake.rows).fill(-1 / fake.rows);
    const { outputs, slopes } = this.pass(sums, weights, random);
    const loss = this.score(columnSums(outputs[outputs.length - 1], weights));
    return { loss, slopes: this.products.rightTransposed(slopes[0], first) };
  }

  private score(features: Float32Array): number {
    return features.reduce((total, value, j) => total + value * this.output.data[j], 0);
  }

  /** The first layer's sums for real packs, fake ones, and a random point between each pair. */
  private stackedSums(packs: Matrix, conditions: Int32Array, random: Random): Matrix {
    const count = packs.rows / 3;
    const both = this.products.plain(rowRange(packs, 0, 2 * count), this.layers[0].weights).data;
    const { data: terms, width } = this.conditionTerms(conditions);
    const sums = zeros(packs.rows, width);
    const third = count * width;
    for (let base = 0; base < third; base += width) {
      const share = random.uniform();
      for (let i = base; i < base + width; i++) {
        const real = both[i] + terms[i];
        const fake = both[third + i] + terms[i];
        sums.data[i] = real;
        sums.data[third + i] = fake;
        sums.data[2 * third + i] = fake + share * (real - fake);
      }
    }
    return sums;
  }

  /**
   * The critic's loss and its gradients. `packs` holds the real packs, then the fake ones under the
   * same conditions, then as many rows of scratch space.
   */
  criticize(
    packs: Matrix,
    conditions: Int32Array,
    random: Random,
  ): { loss: number; gradients: Gradients } {
    const { layers, products } = this;
    const count = packs.rows / 3;
    const weights = new Float32Array(packs.rows)
      .fill(1 / count)
      .fill(-1 / count, 0, count)
      .fill(1, 2 * count);
    const { outputs, gates, slopes } = this.pass(
      this.stackedSums(packs, conditions, random),
      weights,
      random,
    );
    const scored = (matrix: Matrix): Matrix => rowRange(matrix, 0, 2 * count);
    const between = (matrix: Matrix): Matrix => rowRange(matrix, 2 * count);

    let tangent = products.rightTransposed(between(slopes[0]), layers[0].weights);
    const loss =
      penalize(tangent) / count +
      this.score(columnSums(scored(outputs[outputs.length - 1]), weights));
    for (let i = 0; i < tangent.data.length; i++) tangent.data[i] /= count;
    const gradients: Gradients = [];
    const inputs = [packs, ...outputs];
    layers.forEach((layer, l) => {
      between(inputs[l]).data.set(tangent.data);
      gradients.push(
        [layer.weights, products.leftTransposed(inputs[l], slopes[l]).data],
        [layer.bias, columnSums(scored(slopes[l]))],
      );
      tangent = multiplyInPlace(products.plain(tangent, layer.weights), between(gates[l]));
    });
    between(inputs[layers.length]).data.set(tangent.data);

    const { data, width } = slopes[0];
    const byShift = new Float32Array(this.shifts.data.length);
    addRow(data, 0, data, count * width, count * width);
    for (let row = 0; row < conditions.length; row++)
      addRow(
        byShift,
        this.shiftAt(conditions, row),
        data,
        Math.floor(row / this.pack) * width,
        width,
      );
    gradients.push(
      [this.shifts, byShift],
      [this.output, columnSums(inputs[layers.length], weights)],
    );
    return { loss, gradients };
  }
}
