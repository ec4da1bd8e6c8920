// CTGAN's generator. Each layer reads the noise and all earlier layers, then normalizes over the batch
// and rectifies. The conditional vector is one-hot, so its product with the weights is a row of them.
import type { Random } from "@adm/core";
import { type Gradients, Weights } from "./adam";
import { addRow, type Matrix, type Products, rowRange, sideBySide, zeros } from "./matrices";

/** A layer for sampling: `x · weights + shifts[condition]`, with the normalization folded in. */
export interface Dense {
  readonly weights: Matrix;
  readonly shifts: Matrix;
}

/** A layer in training. The last has no normalization, so its `scale` stays unused. */
interface Layer<Part extends Matrix> {
  readonly weights: Part;
  readonly shifts: Part;
  readonly scale: Part;
  readonly bias: Part;
}

/** The mean and the inverse deviation of each column of a batch. */
interface Moments {
  readonly means: Float64Array;
  readonly precisions: Float64Array;
}

/** What a forward pass leaves for the backward one. */
export interface Pass {
  readonly conditions: Int32Array;
  readonly inputs: Matrix[];
  readonly hidden: (Moments & { readonly standard: Matrix })[];
  readonly logits: Matrix;
}

function apply(
  { weights, shifts }: Dense,
  input: Matrix,
  conditions: Int32Array,
  products: Products,
): Matrix {
  const out = products.plain(input, weights);
  for (let row = 0; row < out.rows; row++)
    addRow(out.data, row * out.width, shifts.data, conditions[row] * out.width, out.width);
  return out;
}

/** Standard normal noise. */
export function drawNoise(rows: number, width: number, random: Random): Matrix {
  const noise = zeros(rows, width);
  for (let i = 0; i < noise.data.length; i++) noise.data[i] = random.normal();
  return noise;
}

/** The logits of a trained generator. */
export function generate(
  layers: readonly Dense[],
  noise: Matrix,
  conditions: Int32Array,
  products: Products,
): Matrix {
  let input = noise;
  for (const layer of layers.slice(0, -1)) {
    const out = apply(layer, input, conditions, products);
    for (let i = 0; i < out.data.length; i++)
      out.data[i] = (out.data[i] + Math.abs(out.data[i])) / 2;
    input = sideBySide(input, out);
  }
  return apply(layers[layers.length - 1], input, conditions, products);
}

function momentsOf({ data, rows, width }: Matrix): Moments {
  const means = new Float64Array(width);
  const squares = new Float64Array(width);
  for (let base = 0; base < data.length; base += width) {
    for (let j = 0; j < width; j++) {
      means[j] += data[base + j];
      squares[j] += data[base + j] * data[base + j];
    }
  }
  for (let j = 0; j < width; j++) means[j] /= rows;
  return {
    means,
    precisions: squares.map((total, j) => 1 / Math.sqrt(total / rows - means[j] ** 2 + 1e-5)),
  };
}

/** Standardizes a batch in place, and returns `input` with the scaled, rectified batch beside it. */
function normalizeInto(
  input: Matrix,
  { data, rows, width }: Matrix,
  { means, precisions }: Moments,
  scale: Float32Array,
  bias: Float32Array,
): Matrix {
  const next = zeros(rows, input.width + width);
  const out = next.data;
  for (let row = 0; row < rows; row++) {
    out.set(input.data.subarray(row * input.width, (row + 1) * input.width), row * next.width);
    const base = row * width;
    const at = row * next.width + input.width;
    for (let j = 0; j < width; j++) {
      const standard = (data[base + j] - means[j]) * precisions[j];
      const value = standard * scale[j] + bias[j];
      data[base + j] = standard;
      out[at + j] = (value + Math.abs(value)) / 2;
    }
  }
  return next;
}

function forward(
  layers: readonly Layer<Matrix>[],
  noise: Matrix,
  conditions: Int32Array,
  products: Products,
): Pass {
  const inputs = [noise];
  const hidden = layers.slice(0, -1).map((layer, l) => {
    const standard = apply(layer, inputs[l], conditions, products);
    const moments = momentsOf(standard);
    inputs.push(normalizeInto(inputs[l], standard, moments, layer.scale.data, layer.bias.data));
    return { ...moments, standard };
  });
  const last = layers[hidden.length];
  const logits = apply(last, inputs[hidden.length], conditions, products);
  for (let row = 0; row < logits.rows; row++)
    addRow(logits.data, row * logits.width, last.bias.data, 0, logits.width);
  return { conditions, inputs, hidden, logits };
}

/** The gradient before a layer's normalization, from that in its columns of `above`, from `from` on. */
function normalizationSlopes(
  layer: Layer<Weights>,
  { standard, precisions }: Pass["hidden"][number],
  above: Matrix,
  from: number,
  gradients: Gradients,
): Matrix {
  const { data, rows, width } = standard;
  const [scale, bias] = [layer.scale.data, layer.bias.data];
  const out = zeros(rows, width);
  const slopes = out.data;
  const byScale = new Float32Array(width);
  const byBias = new Float32Array(width);
  for (let row = 0; row < rows; row++) {
    const base = row * width;
    const at = row * above.width + from;
    for (let j = 0; j < width; j++) {
      const slope = above.data[at + j] * Number(data[base + j] * scale[j] + bias[j] > 0);
      slopes[base + j] = slope;
      byBias[j] += slope;
      byScale[j] += slope * data[base + j];
    }
  }
  const share = 1 / rows;
  for (let base = 0; base < slopes.length; base += width)
    for (let j = 0; j < width; j++)
      slopes[base + j] =
        scale[j] *
        precisions[j] *
        (slopes[base + j] - share * (byBias[j] + data[base + j] * byScale[j]));
  gradients.push([layer.scale, byScale], [layer.bias, byBias]);
  return out;
}

/** The generator in training, with a running average of its weights, which is what samples. */
export class GeneratorNetwork {
  private readonly layers: Layer<Weights>[];
  private readonly average: Layer<Matrix>[];
  private averaged = 0;

  /** `widths` are those of the noise, the hidden layers and the output. */
  constructor(
    widths: readonly number[],
    conditionCount: number,
    private readonly products: Products,
    random: Random,
  ) {
    let inputs = 0;
    this.layers = widths.slice(1).map((width, l) => {
      inputs += widths[l];
      const scale = new Weights(1, width);
      scale.data.fill(1);
      return {
        weights: new Weights(inputs, width).randomize(inputs + conditionCount, random),
        shifts: new Weights(conditionCount, width).randomize(inputs + conditionCount, random),
        scale,
        bias: new Weights(1, width),
      };
    });
    const like = ({ rows, width }: Matrix): Matrix => zeros(rows, width);
    this.average = this.layers.map(({ weights, shifts, scale, bias }) => ({
      weights: like(weights),
      shifts: like(shifts),
      scale: like(scale),
      bias: like(bias),
    }));
  }

  /** The bias of the logits. */
  get outputBias(): Float32Array {
    return this.layers[this.layers.length - 1].bias.data;
  }

  forward(noise: Matrix, conditions: Int32Array): Pass {
    return forward(this.layers, noise, conditions, this.products);
  }

  /** The gradient in every weight, given that in the logits. */
  backward({ conditions, inputs, hidden }: Pass, logitSlopes: Matrix): Gradients {
    const { layers, products } = this;
    const noise = inputs[0].width;
    const gradients: Gradients = [];
    let above: Matrix | undefined;
    for (let l = hidden.length; l >= 0; l--) {
      const { weights, shifts, bias } = layers[l];
      const slopes = above
        ? normalizationSlopes(layers[l], hidden[l], above, inputs[l].width - noise, gradients)
        : logitSlopes;
      const { data, rows, width } = slopes;
      const byShift = new Float32Array(shifts.data.length);
      for (let row = 0; row < rows; row++)
        addRow(byShift, conditions[row] * width, data, row * width, width);
      gradients.push([weights, products.leftTransposed(inputs[l], slopes).data], [shifts, byShift]);
      if (!above) {
        const byBias = new Float32Array(width);
        for (let at = 0; at < byShift.length; at += width) addRow(byBias, 0, byShift, at, width);
        gradients.push([bias, byBias]);
      }
      if (l === 0) break;
      const below = products.rightTransposed(slopes, rowRange(weights, noise));
      for (let row = 0; above && row < rows; row++)
        addRow(below.data, row * below.width, above.data, row * above.width, below.width);
      above = below;
    }
    return gradients;
  }

  /** Moves the average towards the weights. It spans about the last tenth of training. */
  updateAverage(): void {
    const share = 10 / (10 + this.averaged++);
    this.layers.forEach((layer, l) => {
      for (const part of ["weights", "shifts", "scale", "bias"] as const) {
        const [now, mean] = [layer[part].data, this.average[l][part].data];
        for (let i = 0; i < now.length; i++) mean[i] += share * (now[i] - mean[i]);
      }
    });
  }

  /** The averaged layers, normalized by their moments on one large batch. */
  freeze(noise: Matrix, conditions: Int32Array): Dense[] {
    const { hidden } = forward(this.average, noise, conditions, this.products);
    return this.average.map(({ weights, shifts, scale, bias }, l) => {
      const { width } = weights;
      const gain = (j: number): number => (hidden[l] ? scale.data[j] * hidden[l].precisions[j] : 1);
      const shifted = (value: number, j: number): number =>
        (value - (hidden[l]?.means[j] ?? 0)) * gain(j) + bias.data[j];
      return {
        weights: { ...weights, data: weights.data.map((value, i) => value * gain(i % width)) },
        shifts: { ...shifts, data: shifts.data.map((value, i) => shifted(value, i % width)) },
      };
    });
  }
}
