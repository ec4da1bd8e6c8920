import { type Data, type Saved, type Seed, toTable } from "@adm/core";
import {
  checked,
  codesIn,
  finiteNumber,
  formatNumber,
  labelsOf,
  optionsSchema,
  plural,
  restore,
  seedOption,
  wholeNumber,
} from "@adm/core/authoring";
import { encodeRows, type Pooling, poolOption, type Variable } from "@adm/core/formula";
import {
  FittedModel,
  modelEntries,
  type ModelKind,
  type ModelParts,
  type SaveOptions,
} from "@adm/core/model";
import { clamp } from "@adm/core/numeric";
import * as v from "valibot";
import type { Term } from "./features";
import { fitsWidths, type Machine, machineSchema, MOST_FACTORS, sideOf } from "./machine";

export const KIND = "factorization-machine";

/** What defines a factorization machine beside its formula. */
export interface FactorizationSettings<Name extends string = string> {
  /** A column of ids that gives each person an effect and a vector, which are saved only on request. */
  readonly person?: Name;
  /** The length of each vector; 4 by default. With 0 the machine is a ridge regression. */
  readonly factors?: number;
  /** Sweeps over all parameters at each penalty that is tried; 8 by default. */
  readonly sweeps?: number;
  /** The column of each row's weight. */
  readonly weights?: Name;
  /** The factors whose rare levels share one effect and one vector. */
  readonly pool?: Pooling<Name>;
  /** Seeds the starting vectors and the choice of held-out rows. */
  readonly seed?: Seed;
}

/** The schema entries of {@link FactorizationSettings}. */
export function settingsEntries(): {
  [Key in keyof FactorizationSettings]-?: v.GenericSchema<FactorizationSettings[Key]>;
} {
  return {
    person: v.optional(v.string()),
    factors: v.optional(wholeNumber(0, MOST_FACTORS)),
    sweeps: v.optional(wholeNumber(1, 10_000)),
    weights: v.optional(v.string()),
    pool: poolOption(),
    seed: seedOption(),
  };
}

/** What to save beside a machine's shared parameters. */
export interface SaveMachineOptions extends SaveOptions {
  /** The same as `confidential`: saves each person's id and vector, so the file is as confidential as the data. */
  readonly personVectors?: boolean;
}

/** Checks the options of a machine's `save`, and says whether they ask for a confidential copy. */
export function keepsPersons(options: SaveMachineOptions): boolean {
  const flag = v.optional(v.boolean(), false);
  const given = checked(
    optionsSchema({ confidential: flag, personVectors: flag }),
    options,
    "save",
  );
  return given.confidential || given.personVectors;
}

/** A fitted machine as plain data. */
export interface MachineParts extends ModelParts {
  readonly settings: FactorizationSettings;
  /** The mean and standard deviation of each variable; 0 and 1 for a factor. */
  readonly scales: readonly (readonly [number, number])[];
  /** With a `person`, its term comes last. */
  readonly machine: Machine;
  readonly persons: readonly string[];
  /** The range that predictions are kept in: 0 to 1 if the outcome lies there, and else unbounded. */
  readonly range: readonly [number, number];
  readonly rmse: number;
}

export function termsOf(variables: readonly Variable[], scales: MachineParts["scales"]): Term[] {
  return variables.map((variable, j) =>
    variable.kind === "factor"
      ? { width: variable.levels.length, codes: variable.codes }
      : { width: 1, values: variable.values.map((value) => (value - scales[j][0]) / scales[j][1]) },
  );
}

export function predictTerms(
  { machine, range }: Pick<MachineParts, "machine" | "range">,
  terms: readonly Term[],
  rowCount: number,
): Float64Array {
  return sideOf(machine, terms, rowCount).effect.map((effect) =>
    clamp(machine.intercept + effect, range[0], range[1]),
  );
}

/** A fitted factorization machine. */
export class FactorizationMachine extends FittedModel<MachineParts> {
  readonly kind = KIND;
  /** The root mean squared error on the rows fitted. */
  readonly rmse: number;

  /** @internal */
  constructor(kind: ModelKind, parts: MachineParts) {
    const { settings } = parts;
    super(kind, parts, settings, settings.person === undefined ? [] : [settings.person]);
    this.rmse = parts.rmse;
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

  /** Plain JSON for `loadFactorizationMachine`. Unless the copy is confidential, it predicts everyone as a newcomer. */
  override save(options: SaveMachineOptions = {}): Saved {
    return super.save({ confidential: keepsPersons(options) });
  }

  protected override content(options: SaveOptions): object {
    const { machine, settings } = this.parts;
    if (options.confidential || settings.person === undefined) return super.content(options);
    const terms = machine.terms.with(-1, {
      weights: new Float64Array(0),
      vectors: new Float64Array(0),
    });
    return { ...super.content(options), persons: [], machine: { ...machine, terms } };
  }

  override toString(): string {
    const fact = `${plural(this.parts.machine.factors, "factor")}; training RMSE ${formatNumber(this.rmse, 3)}`;
    return this.describe({ title: "Factorization machine", facts: [fact] });
  }
}

function isCoherent({ encoding, settings, scales, machine, persons }: MachineParts): boolean {
  const widths = encoding.variables.map((each) => ("levels" in each ? each.levels.length : 1));
  return (
    scales.length === widths.length &&
    fitsWidths(machine, settings.person === undefined ? widths : [...widths, persons.length])
  );
}

/** The parts of a saved machine. */
export function restoreMachine(saved: Saved): MachineParts {
  const parts = v.object({
    ...modelEntries(),
    settings: v.object(settingsEntries()),
    scales: v.array(v.tuple([finiteNumber(), finiteNumber(Number.MIN_VALUE)])),
    machine: machineSchema(),
    persons: v.array(v.string()),
    range: v.strictTuple([v.number(), v.number()]),
    rmse: v.number(),
  }) as v.GenericSchema<MachineParts>;
  return restore(
    saved,
    KIND,
    1,
    v.pipe(parts, v.check(isCoherent, "its parameters do not fit its formula.")),
  );
}
