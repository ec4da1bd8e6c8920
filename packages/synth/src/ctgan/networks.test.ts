import { createRandom } from "@adm/core";
import { describe, expect, it } from "vitest";
import { backpropagate, relax, softmax } from "./activation";
import { CriticNetwork } from "./critic-network";
import { drawNoise, generate, GeneratorNetwork } from "./generator-network";
import { loadProducts, rowRange } from "./matrices";

const products = await loadProducts();
const shape = {
  spans: [
    { from: 0, to: 2, offset: -1 },
    { from: 2, to: 5, offset: 5 },
  ],
  modeCount: 5,
  used: 6,
  width: 8,
};
const conditions = Int32Array.from({ length: 12 }, (_, row) => (row * 3) % 5);

/** Compares a gradient with central differences. A step may cross a rectifier's kink, so it takes the median error. */
function expectGradient(values, gradient, loss, step = 2e-3) {
  const size = Math.max(1e-3, ...gradient.map(Math.abs));
  const errors = Array.from(gradient, (slope, i) => {
    const kept = values[i];
    const [above, below] = [step, -step].map((move) => ((values[i] = kept + move), loss()));
    values[i] = kept;
    const numeric = (above - below) / (2 * step);
    return Math.abs(numeric) + Math.abs(slope) > 0.02 * size
      ? Math.abs(numeric - slope) / size
      : NaN;
  });
  const sorted = errors.filter((error) => !Number.isNaN(error)).sort((a, b) => a - b);
  expect(sorted[Math.floor(0.75 * sorted.length)] ?? 0).toBeLessThan(0.02);
  return sorted.length;
}

describe("CTGAN's hand-derived gradients", () => {
  it("match finite differences in the critic, penalty included", () => {
    const critic = new CriticNetwork([8, 8, 4], 5, 2, products, createRandom(1));
    const packs = drawNoise(18, 16, createRandom(2));
    const run = () => critic.criticize(packs, conditions, createRandom(3));
    const compared = run().gradients.map(([weights, gradient]) =>
      expectGradient(weights.data, gradient, () => run().loss),
    );
    expect(Math.min(...compared)).toBeGreaterThan(0);

    const fake = rowRange(packs, 6, 12);
    const judge = () => critic.judge(fake, conditions, createRandom(4));
    expect(expectGradient(fake.data, judge().slopes.data, () => judge().loss)).toBeGreaterThan(20);
  });

  it("match finite differences through the generator, its activation and the cross-entropy", () => {
    const generator = new GeneratorNetwork([4, 8, 4, 8], 5, products, createRandom(1));
    const noise = drawNoise(12, 4, createRandom(2));
    const pull = drawNoise(12, 8, createRandom(3));
    const run = () => {
      const pass = generator.forward(noise, conditions);
      const rows = new Float32Array(96);
      softmax(pass.logits, shape);
      relax(pass.logits, shape, rows, createRandom(4));
      const entropy = [...conditions].reduce(
        (total, mode, row) => total - Math.log(pass.logits.data[8 * row + mode]) / 12,
        0,
      );
      return {
        pass,
        rows,
        loss: rows.reduce((total, value, i) => total + value * pull.data[i], entropy),
      };
    };
    const { pass, rows } = run();
    const slopes = { ...pull, data: pull.data.slice() };
    backpropagate(slopes, shape, pass.logits.data, rows, conditions);
    const compared = generator
      .backward(pass, slopes)
      .map(([weights, gradient]) => expectGradient(weights.data, gradient, () => run().loss));
    expect(Math.min(...compared)).toBeGreaterThan(0);
  });

  it("folds the normalization into layers that give the same logits", () => {
    const generator = new GeneratorNetwork([4, 8, 4, 8], 5, products, createRandom(1));
    const noise = drawNoise(12, 4, createRandom(2));
    generator.updateAverage();
    const folded = generate(generator.freeze(noise, conditions), noise, conditions, products);
    generator
      .forward(noise, conditions)
      .logits.data.forEach((logit, i) => expect(folded.data[i]).toBeCloseTo(logit, 4));
  });
});
