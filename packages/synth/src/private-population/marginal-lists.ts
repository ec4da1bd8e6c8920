// Choices under differential privacy. A person picks a program in proportion to its base weight times
// one factor from each table, where a table crosses a term of the person with a term of the program.
// As in McKenna and others' AIM, each round picks the table that the model gets most wrong, measures it
// with noise, and refits. The data is read only inside `budget.choose` and `budget.measure`.
import type { Random } from "@adm/core";
import { finiteArray, wholeNumber } from "@adm/core/authoring";
import { clamp, sum, tally } from "@adm/core/numeric";
import * as v from "valibot";
import { Urn } from "../lists/urn";
import type { NoiseBudget, Noisy } from "../privacy/noise-budget";
import type { Levelled } from "./additive-column";

const ROUNDS = 7;
const CHOOSING_SHARE = 0.12;
const FITTING_SWEEPS = 4;
/** Each round refits once, and this many refits follow the last. */
const LAST_REFITS = 5;
/** A cell that no simulated choice fell in shows no response, so its factor must not run away. */
const MOST_GROWTH = 3;
/** A refit weighs at most this many pairs of person and program, and draws this many choices. */
const FITTING_PAIRS = 6_000_000;
const FITTING_DRAWS = 120_000;
/** One person moves a table's error by 2 at most, and rounding it by 1 more. */
const ERROR_SENSITIVITY = 3;

/** Factors for each level of a term of the person, by each level of a term of the program. */
interface Crossing {
  readonly person: number;
  readonly program: number;
  readonly factors: Float64Array;
}

export interface ChoiceModel {
  readonly base: Float64Array;
  readonly tables: readonly Crossing[];
}

/** Choices: the terms of who made each, and the program. */
export interface Picks {
  readonly terms: readonly Levelled[];
  readonly program: Int32Array;
}

/** Draws choices from a model, for one person at a time. */
export class Chooser {
  readonly urn: Urn;
  private readonly products: Float64Array[];
  private readonly used: number[];

  constructor(
    private readonly model: ChoiceModel,
    private readonly programs: readonly Levelled[],
  ) {
    this.urn = new Urn(model.base.length);
    this.products = programs.map(({ width }) => new Float64Array(width));
    this.used = [...new Set(model.tables.map(({ program }) => program))];
  }

  /** Fills the urn for person `i`, who cannot pick the program `without`. */
  fill(terms: readonly Levelled[], i: number, without = -1): Urn {
    const { products, urn } = this;
    const { weights } = urn;
    for (const g of this.used) products[g].fill(1);
    for (const { person, program, factors } of this.model.tables) {
      const product = products[program];
      const from = terms[person].codes[i] * product.length;
      if (from >= 0)
        for (let level = 0; level < product.length; level++)
          product[level] *= factors[from + level];
    }
    weights.set(this.model.base);
    for (const g of this.used) {
      const product = products[g];
      const { codes } = this.programs[g];
      for (let j = 0; j < weights.length; j++) weights[j] *= product[codes[j]];
    }
    if (without >= 0) weights[without] = 0;
    urn.prepare();
    return urn;
  }
}

/** Noisy counts, each moved toward what was expected by as much as noise is likely to be the cause of the gap. */
export function shrunk({ values, deviation }: Noisy, expected: Float64Array): Float64Array {
  const excess = values.reduce(
    (total, count, at) => total + (count - expected[at]) ** 2 - deviation ** 2,
    0,
  );
  const spread = Math.max(
    excess / (expected.reduce((total, count) => total + count ** 2, 0) || 1),
    0.02,
  );
  return values.map((count, at) => {
    const signal = spread * expected[at] ** 2;
    const trust = count - expected[at] > 4 * deviation ? 1 : signal / (signal + deviation ** 2);
    return Math.max(expected[at] + trust * (count - expected[at]), 0.01 * expected[at], 1e-3);
  });
}

function crossCodes(
  { terms, program }: Picks,
  programs: readonly Levelled[],
  { person, program: g }: Omit<Crossing, "factors">,
): Int32Array {
  const [{ codes }, by] = [terms[person], programs[g]];
  const cells = new Int32Array(program.length);
  for (let c = 0; c < cells.length; c++)
    cells[c] = codes[c] < 0 ? -1 : codes[c] * by.width + by.codes[program[c]];
  return cells;
}

/** A table's rows, of `width` cells each, scaled to the totals of another's. */
function withRowTotals(table: Float64Array, other: Float64Array, width: number): Float64Array {
  const out = new Float64Array(table.length);
  for (let from = 0; from < table.length; from += width) {
    const total = Math.max(sum(other.subarray(from, from + width)), 0);
    const own = sum(table.subarray(from, from + width));
    for (let at = from; at < from + width; at++)
      out[at] = own > 0 ? (total * table[at]) / own : total / width;
  }
  return out;
}

/** Choices drawn from a model by some of the generated people, who make many each. */
function simulate(
  model: ChoiceModel,
  people: readonly Levelled[],
  programs: readonly Levelled[],
  random: Random,
): Picks {
  const count = Math.min(people[0].codes.length, Math.ceil(FITTING_PAIRS / model.base.length));
  const each = Math.ceil(Math.min(FITTING_DRAWS, 1000 * model.base.length) / count);
  const chooser = new Chooser(model, programs);
  const program = new Int32Array(count * each);
  for (let i = 0; i < count; i++) {
    const urn = chooser.fill(people, i);
    for (let c = i * each; c < (i + 1) * each; c++) urn.draw(random, program, c, c + 1);
  }
  return {
    program,
    terms: people.map(({ width, codes }) => ({
      width,
      codes: program.map((_, c) => codes[Math.floor(c / each)]),
    })),
  };
}

/** Iterative proportional fitting on simulated choices, whose weights follow the model as it moves. */
function refit(
  model: ChoiceModel,
  targets: readonly Float64Array[],
  wanted: Float64Array,
  simulated: Picks,
  programs: readonly Levelled[],
): Float64Array {
  const { program } = simulated;
  const weights = new Float64Array(program.length).fill(1);
  const adjust = (
    factors: Float64Array,
    cells: Int32Array,
    target: Float64Array,
    width: number,
  ): void => {
    const got = tally(cells, factors.length, weights);
    const ratios = withRowTotals(target, got, width).map((count, at) =>
      Math.min((count + 1) / (got[at] + 1), MOST_GROWTH),
    );
    factors.set(ratios.map((ratio, at) => clamp(factors[at] * ratio, 1e-9, 1e9)));
    for (let c = 0; c < weights.length; c++) if (cells[c] >= 0) weights[c] *= ratios[cells[c]];
  };
  const cells = model.tables.map((table) => crossCodes(simulated, programs, table));
  for (let sweep = 0; sweep < FITTING_SWEEPS; sweep++) {
    model.tables.forEach(({ factors, program: g }, t) =>
      adjust(factors, cells[t], targets[t], programs[g].width),
    );
    adjust(model.base, program, wanted, wanted.length);
  }
  return weights;
}

/**
 * Spends `budget` on a model of `real`, which holds one choice of a person at most. `wanted` is each
 * program's demand, measured already, and `people` are the terms of generated persons. It yields the
 * model after each round.
 */
export function* fitChoices(
  stage: string,
  real: Picks,
  given: {
    readonly wanted: Float64Array;
    readonly people: readonly Levelled[];
    readonly programs: readonly Levelled[];
  },
  budget: NoiseBudget,
  random: Random,
): Generator<ChoiceModel> {
  const { wanted, people, programs } = given;
  const tables: Crossing[] = [];
  const targets: Float64Array[] = [];
  const model = { base: wanted.slice(), tables };
  const candidates = people.flatMap((a, person) =>
    programs.map((b, program) => ({ person, program, size: a.width * b.width })),
  );
  const counts = candidates.map((pair) => tally(crossCodes(real, programs, pair), pair.size));
  const rounds = Math.min(ROUNDS, candidates.length);
  const share = (1 - CHOOSING_SHARE) / rounds;
  for (let round = 0; round < rounds; round++) {
    const simulated = simulate(model, people, programs, random);
    const weights = refit(model, targets, wanted, simulated, programs);
    const modeled = candidates.map((pair) =>
      tally(crossCodes(simulated, programs, pair), pair.size, weights).map((count) => count + 0.1),
    );
    const errors = candidates.map(({ program, size }, k) => {
      const error = withRowTotals(modeled[k], counts[k], programs[program].width).reduce(
        (total, count, at) => total + Math.abs(count - counts[k][at]),
        0,
      );
      return Math.round(error - 0.8 * budget.deviationAt(share) * size);
    });
    const k = budget.choose(
      `pick a table of ${stage}`,
      errors,
      CHOOSING_SHARE / rounds,
      ERROR_SENSITIVITY,
    );
    const [[{ person, program, size }], [table]] = [candidates.splice(k, 1), counts.splice(k, 1)];
    const noisy = budget.measure(`table of ${stage}`, table, share);
    targets.push(shrunk(noisy, withRowTotals(modeled[k], noisy.values, programs[program].width)));
    tables.push({ person, program, factors: new Float64Array(size).fill(1) });
    yield model;
  }
  // Noisy tables can contradict the demand for each program, so that has the last word.
  for (let pass = 0; rounds > 0 && pass < LAST_REFITS; pass++) {
    const fitted = pass < 2 ? model : { ...model, tables: [] };
    refit(fitted, targets, wanted, simulate(model, people, programs, random), programs);
  }
  yield model;
}

/** Whether a model fits terms of these widths. */
export function fitsTerms(
  { base, tables }: ChoiceModel,
  people: readonly number[],
  programs: readonly Levelled[],
  count: number,
): boolean {
  const isPositive = (values: Float64Array): boolean =>
    values.every((value) => value >= 1e-9 && value <= 1e12);
  const fits = ({ person, program, factors }: Crossing): boolean =>
    factors.length === people[person] * programs[program]?.width && isPositive(factors);
  return base.length === count && isPositive(base) && tables.length <= ROUNDS && tables.every(fits);
}

export function choiceModelSchema(): v.GenericSchema<ChoiceModel> {
  return v.object({
    base: finiteArray(),
    tables: v.array(
      v.object({ person: wholeNumber(), program: wholeNumber(), factors: finiteArray() }),
    ),
  });
}
