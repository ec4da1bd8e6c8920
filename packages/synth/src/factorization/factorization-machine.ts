import {
  AdmError,
  type ColumnName,
  createRandom,
  type Data,
  type FitOptions,
  type Learner,
  type LongCallOptions,
  type Model,
  type Reference,
  type Saved,
  type Seed,
  type Support,
  toTable,
} from "@adm/core";
import {
  checked,
  codesIn,
  finiteNumber,
  formatNumber,
  labelsOf,
  longCallEntries,
  optionsSchema,
  plural,
  Printable,
  quote,
  restore,
  save,
  seedOption,
  wholeNumber,
} from "@adm/core/authoring";
import {
  buildDesign,
  describeLeftOut,
  encodeRows,
  type Encoding,
  encodingSchema,
  type LeftOut,
  leftOutCounts,
  leftOutSchema,
  type Variable,
} from "@adm/core/formula";
import { mean, standardDeviation, sumOfSquares } from "@adm/core/numeric";
import * as v from "valibot";
import type { Term } from "./features";
import { fitMachine } from "./fit-machine";
import { fitsWidths, type Machine, machineSchema, MOST_FACTORS, sideOf } from "./machine";

const KIND = "factorization-machine";

/** Options of {@link factorizationMachine}. */
export interface FactorizationOptions<Name extends string = string> extends LongCallOptions {
  /** A column of ids that gives each person an effect and a vector, which are saved only on request. */
  readonly person?: Name;
  /** The length of each vector; 4 by default. With 0 the machine is a ridge regression. */
  readonly factors?: number;
  /** Sweeps over all parameters at each penalty that is tried; 8 by default. */
  readonly sweeps?: number;
  readonly weights?: Name;
  readonly seed?: Seed;
}

/** What to save beside a machine's shared parameters. */
export interface SaveMachineOptions {
  /** Saves each person's id and vector. The file is then as confidential as the data. */
  readonly personVectors?: boolean;
}

type Settings = Omit<FactorizationOptions, keyof LongCallOptions>;

interface Parts {
  readonly encoding: Encoding;
  readonly settings: Settings;
  /** The mean and standard deviation of each variable; 0 and 1 for a factor. */
  readonly scales: readonly (readonly [number, number])[];
  /** With a `person`, its term comes last. */
  readonly machine: Machine;
  readonly persons: readonly string[];
  /** The range that predictions are kept in: 0 to 1 if the outcome lies there, and else unbounded. */
  readonly range: readonly [number, number];
  readonly rowCount: number;
  readonly leftOut: LeftOut;
  readonly rmse: number;
}

function termsOf(variables: readonly Variable[], scales: Parts["scales"]): Term[] {
  return variables.map((variable, j) =>
    variable.kind === "factor"
      ? { width: variable.levels.length, codes: variable.codes }
      : { width: 1, values: variable.values.map((value) => (value - scales[j][0]) / scales[j][1]) },
  );
}

function predictTerms(
  { machine, range }: Pick<Parts, "machine" | "range">,
  terms: readonly Term[],
  rowCount: number,
): Float64Array {
  return sideOf(machine, terms, rowCount).effect.map((effect) =>
    Math.min(Math.max(machine.intercept + effect, range[0]), range[1]),
  );
}

/** A fitted factorization machine. */
export class FactorizationMachine extends Printable implements Model {
  readonly outcome: string;
  readonly inputs: readonly string[];
  readonly support: Support;
  readonly learner: Learner<FactorizationMachine>;
  /** The rows fitted, those left out, and the root mean squared error on the former. */
  readonly rowCount: number;
  readonly leftOut: LeftOut;
  readonly rmse: number;

  constructor(private readonly parts: Parts) {
    super();
    const { encoding, settings } = parts;
    const { formula } = encodeRows(encoding, []);
    this.outcome = formula.outcome.name;
    this.inputs =
      settings.person === undefined ? formula.inputs : [...formula.inputs, settings.person];
    this.support = encoding.support;
    this.learner = factorizationLearner({ formula: encoding.formula, options: settings });
    [this.rowCount, this.leftOut, this.rmse] = [parts.rowCount, parts.leftOut, parts.rmse];
  }

  get reference(): Reference {
    return {
      module: "@adm/synth",
      export: "loadFactorizationMachine",
      input: this.save({ personVectors: true }),
    };
  }

  /** One value for each row; NaN where an input is missing. A level or person not seen in training adds nothing. */
  predict(data: Data): Float64Array {
    const { encoding, scales, settings, persons } = this.parts;
    const { variables, rowCount, missing } = encodeRows(encoding, data);
    const terms = termsOf(variables, scales);
    const ids =
      settings.person !== undefined && rowCount > 0
        ? labelsOf(toTable(data, { only: [settings.person] }), settings.person)
        : undefined;
    if (ids) terms.push({ width: persons.length, codes: codesIn(ids, persons) });
    return predictTerms(this.parts, terms, rowCount).map((value, row) =>
      missing[row] || ids?.codes[row] === -1 ? NaN : value,
    );
  }

  /** Plain JSON for {@link loadFactorizationMachine}. Without person vectors, all are predicted as newcomers. */
  save(options: SaveMachineOptions = {}): Saved {
    const { personVectors } = checked(
      optionsSchema({ personVectors: v.optional(v.boolean()) }),
      options,
      "save",
    );
    const { machine, settings, leftOut } = this.parts;
    const none = { weights: new Float64Array(0), vectors: new Float64Array(0) };
    const withheld = settings.person !== undefined &&
      !personVectors && {
        persons: [],
        machine: { ...machine, terms: machine.terms.with(-1, none) },
      };
    return save(KIND, 1, { ...this.parts, leftOut: leftOutCounts(leftOut), ...withheld });
  }

  toJSON(): Saved {
    return this.save();
  }

  override toString(): string {
    const { encoding, machine } = this.parts;
    const size = `${plural(machine.factors, "factor")}, ${plural(this.rowCount, "row")}, training RMSE ${formatNumber(this.rmse, 3)}`;
    return [
      `Factorization machine: ${encoding.formula}`,
      size,
      ...(this.leftOut.count > 0 ? [describeLeftOut(this.leftOut)] : []),
    ].join("\n");
  }
}

function settingsEntries(): { [Key in keyof Settings]-?: v.GenericSchema<Settings[Key]> } {
  return {
    person: v.optional(v.string()),
    factors: v.optional(wholeNumber(0, MOST_FACTORS)),
    sweeps: v.optional(wholeNumber(1, 10_000)),
    weights: v.optional(v.string()),
    seed: seedOption(),
  };
}

async function fit(
  data: Data,
  formula: string,
  options: FactorizationOptions,
  rowWeights?: Float64Array,
): Promise<FactorizationMachine> {
  const caller = "factorizationMachine";
  const { signal, onProgress, ...settings } = checked(
    optionsSchema({ ...settingsEntries(), ...longCallEntries() }),
    options,
    caller,
  );
  const { person, factors = 4, sweeps = 8 } = settings;
  const design = buildDesign(data, formula, {
    caller,
    weights: settings.weights,
    rowWeights,
    person,
    groups: person === undefined ? [] : [person],
  });
  const { y, variables, groups, rowCount, weights } = design;
  const ids = design.formula.inputs.find(
    (name) => name === person || /^(applicant|person|student)$/i.test(name),
  );
  if (ids !== undefined)
    throw new AdmError(
      "invalid-formula",
      `${caller}: take ${quote(ids)} out of the formula and pass it as "person", which keeps ids out of a saved model.`,
    );
  if (design.formula.terms.some((term) => term.length > 1))
    throw new AdmError(
      "invalid-formula",
      `${caller}: the machine crosses all terms itself. Join them with "+" only.`,
    );
  const scales = variables.map((each): [number, number] =>
    each.kind === "number" ? [mean(each.values), standardDeviation(each.values) || 1] : [0, 1],
  );
  const terms = termsOf([...variables, ...groups], scales);
  const random = createRandom(settings.seed, "factorization machine");
  const machine = await fitMachine(terms, y, {
    factors,
    sweeps,
    random,
    weights,
    stage: "sweep",
    signal,
    onProgress,
  });
  const range = y.every((value) => value >= 0 && value <= 1)
    ? ([0, 1] as const)
    : ([-Infinity, Infinity] as const);
  const errors = predictTerms({ machine, range }, terms, rowCount).map(
    (value, row) => value - y[row],
  );
  const rmse = Math.sqrt(sumOfSquares(errors, 0) / rowCount);
  const { encoding, leftOut } = design;
  return new FactorizationMachine({
    encoding,
    settings,
    scales,
    machine,
    persons: groups[0]?.levels ?? [],
    range,
    rowCount,
    leftOut,
    rmse,
  });
}

/**
 * Predicts an outcome from its terms and all their pairs, with a short vector for each level and
 * number (Rendle, "Factorization Machines"; Bayer, "fastFM"). So it can say how someone would fare
 * in a program that nobody like them attended. Numbers are standardized and the penalties are learned,
 * so raw columns need no tuning. An outcome that lies from 0 to 1 is predicted in that range.
 *
 * @example
 * const model = await factorizationMachine(students, "grade ~ gpa + gender + program");
 * model.predict(choiceTable(market));
 */
export function factorizationMachine<D extends Data>(
  data: D,
  formula: string,
  options: FactorizationOptions<ColumnName<D>> = {},
): Promise<FactorizationMachine> {
  return fit(data, formula, options);
}

/** The `Learner` of {@link factorizationMachine}, for bootstraps and cross-validation. */
export function factorizationLearner(input: {
  readonly formula: string;
  readonly options?: Settings;
}): Learner<FactorizationMachine> {
  return {
    reference: { module: "@adm/synth", export: "factorizationLearner", input },
    fit: (data: Data, { weights, seed }: FitOptions = {}) =>
      fit(data, input.formula, { ...input.options, seed: seed ?? input.options?.seed }, weights),
  };
}

function isCoherent({ encoding, settings, scales, machine, persons }: Parts): boolean {
  const widths = encoding.variables.map((each) => ("levels" in each ? each.levels.length : 1));
  return (
    scales.length === widths.length &&
    fitsWidths(machine, settings.person === undefined ? widths : [...widths, persons.length])
  );
}

/** Opens a saved factorization machine, given as the object or its JSON text. */
export function loadFactorizationMachine(saved: unknown): FactorizationMachine {
  const parts = v.object({
    encoding: encodingSchema(),
    settings: v.object(settingsEntries()),
    scales: v.array(v.tuple([finiteNumber(), finiteNumber(Number.MIN_VALUE)])),
    machine: machineSchema(),
    persons: v.array(v.string()),
    range: v.tuple([v.number(), v.number()]),
    rowCount: wholeNumber(),
    leftOut: leftOutSchema(),
    rmse: v.number(),
  }) as v.GenericSchema<Parts>;
  return new FactorizationMachine(
    restore(
      saved,
      KIND,
      1,
      v.pipe(parts, v.check(isCoherent, "its parameters do not fit its formula.")),
    ),
  );
}
