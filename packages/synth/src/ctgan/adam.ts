import type { Random } from "@adm/core";
import type { Matrix } from "./matrices";

const MOMENTUM = 0.5;
const SMOOTHING = 0.9;

/** Weights that train by Kingma and Ba's "Adam: A Method for Stochastic Optimization". */
export class Weights implements Matrix {
  readonly data: Float32Array;
  private readonly first: Float32Array;
  private readonly second: Float32Array;
  private steps = 0;

  constructor(
    readonly rows: number,
    readonly width: number,
  ) {
    this.data = new Float32Array(rows * width);
    this.first = new Float32Array(rows * width);
    this.second = new Float32Array(rows * width);
  }

  /** Draws the weights uniformly within `±1 / √inputs`. */
  randomize(inputs: number, random: Random): this {
    const scale = 2 ** -31 / Math.sqrt(inputs);
    for (let i = 0; i < this.data.length; i++) this.data[i] = random.bits() * scale;
    return this;
  }

  step(gradient: Float32Array, learningRate: number): void {
    const { data, first, second } = this;
    this.steps++;
    const rate =
      (learningRate * Math.sqrt(1 - SMOOTHING ** this.steps)) / (1 - MOMENTUM ** this.steps);
    for (let i = 0; i < data.length; i++) {
      // The two floors keep idle weights clear of slow subnormal numbers; the second is Adam's ε².
      const slope = gradient[i] + 1e-20;
      const mean = MOMENTUM * first[i] + (1 - MOMENTUM) * slope;
      const square = SMOOTHING * second[i] + (1 - SMOOTHING) * slope * slope + 1e-17;
      first[i] = mean;
      second[i] = square;
      data[i] -= (rate * mean) / Math.sqrt(square);
    }
  }
}

/** Weights with the gradient of a loss in them. */
export type Gradients = [weights: Weights, gradient: Float32Array][];
