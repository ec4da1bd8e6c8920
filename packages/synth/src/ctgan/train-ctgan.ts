// Xu, Skoularidou, Cuesta-Infante and Veeramachaneni, "Modeling Tabular Data using Conditional GAN".
import { AdmError, type LongCallOptions, type Random } from "@adm/core";
import { groupRows, pacer, plural, type RowGroups } from "@adm/core/authoring";
import { runningTotals } from "@adm/core/numeric";
import type { Field } from "../layout/layout";
import { backpropagate, relax, softmax } from "./activation";
import { calibrateShares, calibrateSpreads } from "./calibrate";
import { CriticNetwork } from "./critic-network";
import { type Dense, drawNoise, GeneratorNetwork } from "./generator-network";
import { aligned, loadProducts, type Matrix, type Products, rowRange, zeros } from "./matrices";
import { type Modes, normalize, type Normalized, type RowShape, rowShape } from "./spans";

/**
 * Options of the `"ctgan"` method. Widths are rounded up to a multiple of 4.
 *
 * The original CTGAN has packs of 10, noise of width 128, layers of 256 and a learning rate of 0.0002.
 * Smaller packs learn relations between columns in far fewer epochs, so the networks here are narrower.
 * It also differs in these ways:
 *
 * - A number's modes come from a Gaussian mixture chosen by BIC. Spikes and missing values are modes
 *   of their own, and any mode can be the condition.
 * - A step generates one batch for both networks, and a real and a generated pack share their conditions.
 * - Sampling uses a running average of the generator's weights, and draws conditions at their true
 *   frequency. After training, each mode's share, mean and spread are set to those of the data.
 */
export interface CtganOptions {
  /** Passes over the data, each of at least 4 batches. 300 by default. */
  readonly epochs?: number;
  /** Rows in a step, drawn with replacement and rounded up to whole packs. 500 by default. */
  readonly batchSize?: number;
  /** Rows that the critic sees together. 2 by default. */
  readonly pack?: number;
  /** The width of the generator's noise. 32 by default. */
  readonly noise?: number;
  /** The widths of the generator's hidden layers. `[128, 128]` by default. */
  readonly generatorLayers?: readonly number[];
  /** The widths of the critic's hidden layers. `[128, 128]` by default. */
  readonly criticLayers?: readonly number[];
  /** 0.001 by default. */
  readonly learningRate?: number;
}

/** A trained generator. */
export interface CtganModel {
  readonly modes: readonly Modes[];
  readonly layers: readonly Dense[];
}

const MOST_MODES = 5000;
/** An epoch has at least this many batches, so that a small table trains too. */
const LEAST_STEPS = 4;
/** The batch on which the final normalization is measured. */
const FREEZING_ROWS = 4000;

/** Training by sampling: a field at random, a mode by its log frequency, and a real row that has it. */
class Batches {
  private readonly groups: RowGroups[];
  private readonly totals: Float64Array[];

  constructor(
    private readonly columns: readonly Normalized[],
    private readonly shape: RowShape,
  ) {
    this.groups = columns.map(({ mode, modes }) => groupRows(mode, modes.counts.length));
    this.totals = columns.map(({ modes }) => runningTotals(modes.counts.map(Math.log1p)));
  }

  /** Draws conditions, and writes a real row for each into `real`. */
  draw(count: number, random: Random, real?: Float32Array): Int32Array {
    const { spans, width } = this.shape;
    const conditions = new Int32Array(count);
    real?.fill(0);
    for (let i = 0; i < count; i++) {
      const field = random.integer(spans.length);
      const mode = random.fromCumulative(this.totals[field]);
      conditions[i] = spans[field].from + mode;
      const { start, rows } = this.groups[field];
      const row = rows[start[mode] + random.integer(start[mode + 1] - start[mode])];
      for (let j = 0; real && j < spans.length; j++) {
        real[i * width + spans[j].from + this.columns[j].mode[row]] = 1;
        if (spans[j].offset >= 0) real[i * width + spans[j].offset] = this.columns[j].offset[row];
      }
    }
    return conditions;
  }
}

/** The two networks, and the step that trains both on one generated batch. */
class Training {
  private readonly batches: Batches;
  private readonly generator: GeneratorNetwork;
  private readonly critic: CriticNetwork;
  /** Real packs, fake packs and the critic's scratch space. */
  private readonly packs: Matrix;

  constructor(
    columns: readonly Normalized[],
    private readonly shape: RowShape,
    private readonly options: Required<CtganOptions>,
    products: Products,
    private readonly random: Random,
  ) {
    const { noise, generatorLayers, criticLayers, batchSize, pack } = options;
    const { width, modeCount, spans } = shape;
    this.batches = new Batches(columns, shape);
    this.generator = new GeneratorNetwork(
      [noise, ...generatorLayers, width].map(aligned),
      modeCount,
      products,
      random,
    );
    this.critic = new CriticNetwork(
      [width, ...criticLayers].map(aligned),
      modeCount,
      pack,
      products,
      random,
    );
    this.packs = zeros(3 * Math.ceil(batchSize / pack), pack * width);
    // Starting at the modes' frequencies spares the first epochs, which small data sets do not have.
    columns.forEach(({ modes }, j) =>
      this.generator.outputBias.set(modes.counts.map(Math.log1p), spans[j].from),
    );
  }

  /** Returns the critic's loss. */
  step(): number {
    const { generator, critic, packs, shape, random } = this;
    const { noise, pack, learningRate } = this.options;
    const count = packs.rows / 3;
    const fake = rowRange(packs, count, 2 * count);
    const conditions = this.batches.draw(count * pack, random, rowRange(packs, 0, count).data);
    const pass = generator.forward(drawNoise(count * pack, aligned(noise), random), conditions);
    softmax(pass.logits, shape);
    relax(pass.logits, shape, fake.data, random);

    const { loss, gradients } = critic.criticize(packs, conditions, random);
    for (const [weights, gradient] of gradients) weights.step(gradient, learningRate);

    const slopes = { ...pass.logits, data: critic.judge(fake, conditions, random).slopes.data };
    backpropagate(slopes, shape, pass.logits.data, fake.data, conditions);
    for (const [weights, gradient] of generator.backward(pass, slopes))
      weights.step(gradient, learningRate);
    generator.updateAverage();
    return loss;
  }

  freeze(): Dense[] {
    const noise = drawNoise(FREEZING_ROWS, aligned(this.options.noise), this.random);
    return this.generator.freeze(noise, this.batches.draw(FREEZING_ROWS, this.random));
  }
}

/** Trains CTGAN on the cells of each field. */
export async function trainCtgan(
  fields: readonly Field[],
  cells: readonly Int32Array[],
  options: Required<CtganOptions> & LongCallOptions,
  random: Random,
): Promise<CtganModel> {
  const normalized = pacer(options, "column", fields.length);
  const columns: Normalized[] = [];
  for (const [j, field] of fields.entries())
    await normalized(columns.push(await normalize(field, cells[j], random, options)));
  const modes = columns.map((column) => column.modes);
  const shape = rowShape(modes);
  if (shape.modeCount > MOST_MODES) {
    const message = `CTGAN takes at most ${plural(MOST_MODES, "category", "categories")} over all columns, and the data has ${shape.modeCount}. The "trees" method has no such limit.`;
    throw new AdmError("limit-exceeded", message);
  }

  const products = await loadProducts();
  const training = new Training(columns, shape, options, products, random);
  const steps = Math.max(LEAST_STEPS, Math.floor(cells[0].length / options.batchSize));
  const report = pacer(options, "epoch", options.epochs);
  const rest = pacer({ signal: options.signal }, "batch", steps);
  for (let epoch = 1; epoch <= options.epochs; epoch++) {
    for (let step = 1; step <= steps; step++) {
      if (!Number.isFinite(training.step()))
        throw new AdmError(
          "not-converged",
          `CTGAN diverged in epoch ${epoch}. Lower "ctgan.learningRate".`,
        );
      await rest(step);
    }
    await report(epoch);
  }
  const layers = training.freeze();
  calibrateShares(layers, modes, products, random);
  return { modes: calibrateSpreads(layers, modes, products), layers };
}
