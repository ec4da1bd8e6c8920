import { AdmError } from "@adm/core";
import {
  checked,
  finiteNumber,
  formatNumber,
  optionsSchema,
  Printable,
  wholeNumber,
} from "@adm/core/authoring";
import * as v from "valibot";
import { solveCommonScore } from "./common-score";
import { independentSolver } from "./independent";
import type { Optima, PortfolioSolver } from "./portfolio-kernel";

/**
 * How admissions go together: each is its own lottery (`"independent"`), or one score decides them
 * all, so that a rejection implies rejection by every harder program (`"common-score"`).
 */
export type Admissions = "independent" | "common-score";

/** What one applicant faces. */
export interface Prospects {
  /** What each option is worth to the applicant. */
  readonly utilities: ArrayLike<number>;
  /** The chance, from 0 to 1, that each option would admit them. */
  readonly probabilities: ArrayLike<number>;
  /** The utility of getting in nowhere; 0 by default. */
  readonly outside?: number;
  /** `"independent"` by default. */
  readonly admissions?: Admissions;
  /** What each application costs, in utility; 0 by default. */
  readonly cost?: number;
}

/** A list, and what it is worth. */
export class Portfolio extends Printable {
  /** @internal */
  constructor(
    /** Positions in `utilities`, in list order. Options that would add nothing are left off. */
    readonly choices: number[],
    /** Net of the applications' cost. */
    readonly expectedUtility: number,
  ) {
    super();
  }

  override toString(): string {
    const list =
      this.choices.length > 0
        ? `List options ${this.choices.join(", ")}, in that order`
        : "List nothing";
    return `${list}. Expected utility: ${formatNumber(this.expectedUtility)}.`;
  }
}

type Checked = Required<Omit<Prospects, "utilities" | "probabilities">> &
  Record<"utilities" | "probabilities", number[]>;

/** The schema of an `admissions` option, with its default. */
export function admissionsOption(): v.GenericSchema<Admissions | undefined, Admissions> {
  return v.optional(v.picklist(["independent", "common-score"]), "independent");
}

/** The schema of a cap on a list's length, which may be `Infinity`. */
export function capOption(least = 1): v.GenericSchema<number> {
  return v.lazy((cap) => (cap === Infinity ? v.number() : wholeNumber(least)));
}

/** The solver for up to `options` options under either kind of admissions. */
export function portfolioSolver(admissions: Admissions, options: number): PortfolioSolver {
  return admissions === "independent" ? independentSolver(options) : solveCommonScore;
}

function numbers(item: v.GenericSchema<number>): v.GenericSchema<unknown, number[]> {
  const plain = (value: unknown): unknown =>
    ArrayBuffer.isView(value) ? Array.from(value as Float64Array) : value;
  return v.pipe(v.unknown(), v.transform(plain), v.array(item));
}

function readProspects<Extra>(
  subject: string,
  given: unknown,
  extra: { [Key in keyof Extra]: v.GenericSchema<unknown, Extra[Key]> },
): Checked & Extra {
  const schema = optionsSchema({
    utilities: numbers(finiteNumber()),
    probabilities: numbers(finiteNumber(0, 1)),
    outside: v.optional(finiteNumber(), 0),
    admissions: admissionsOption(),
    cost: v.optional(finiteNumber(0), 0),
    ...(extra as v.ObjectEntries),
  });
  const read = checked(schema, given, subject) as Checked & Extra;
  if (read.utilities.length === read.probabilities.length) return read;
  const message = `${subject}: there are ${read.utilities.length} utilities but ${read.probabilities.length} probabilities.`;
  throw new AdmError("invalid-option", message);
}

function bestLists(prospects: Checked, caps: readonly number[]): Portfolio[] {
  const { utilities, probabilities, outside, admissions, cost } = prospects;
  const optima: Optima = portfolioSolver(admissions, utilities.length)(
    Float64Array.from(utilities, (utility) => utility - outside),
    Float64Array.from(probabilities),
    caps.reduce((most, cap) => Math.max(most, cap), 0),
    cost,
  );
  return caps.map((cap) => {
    const length = Math.min(cap, optima.longest);
    return new Portfolio(
      [...optima.choices(length)],
      outside + optima.value(length) - cost * length,
    );
  });
}

/**
 * The list with the highest expected utility under a cap, a cost per application, or both. It is
 * exact: by Chade and Smith ("Simultaneous Search") for independent admissions, and by Ali and
 * Shorrer ("Hedging When Applying") for a common score.
 *
 * @example
 * optimalPortfolio({ utilities: [10, 7, 4], probabilities: [0.1, 0.5, 0.9], cap: 2 });
 * // { choices: [1, 2], expectedUtility: 5.3 }
 */
export function optimalPortfolio(prospects: Prospects & { readonly cap?: number }): Portfolio {
  const read = readProspects<{ cap: number }>("optimalPortfolio", prospects, {
    cap: v.optional(capOption(0), Infinity),
  });
  return bestLists(read, [read.cap])[0];
}

/** The best list under each of several caps, in the order of `caps`, from one pass. */
export function optimalPortfolios(
  prospects: Prospects & { readonly caps: readonly number[] },
): Portfolio[] {
  const read = readProspects<{ caps: number[] }>("optimalPortfolios", prospects, {
    caps: v.array(capOption(0)),
  });
  return bestLists(read, read.caps);
}

/**
 * The expected utility of any list, for an applicant who takes the first choice on it that admits
 * them and otherwise the outside option. `choices` are positions in `utilities`, in list order.
 */
export function expectedUtility(
  prospects: Prospects & { readonly choices: ArrayLike<number> },
): number {
  const read = readProspects<{ choices: number[] }>("expectedUtility", prospects, {
    choices: numbers(wholeNumber()),
  });
  const { utilities, probabilities, choices } = read;
  const seen = new Set<number>();
  let total = 0;
  let unplaced = 1;
  for (const j of choices) {
    if (j >= utilities.length || seen.has(j)) {
      const fault = seen.has(j)
        ? "is listed twice"
        : `is not among the ${utilities.length} options`;
      throw new AdmError("invalid-option", `expectedUtility, "choices": position ${j} ${fault}.`);
    }
    seen.add(j);
    const rejected = 1 - probabilities[j];
    const left =
      read.admissions === "independent" ? unplaced * rejected : Math.min(unplaced, rejected);
    total += (unplaced - left) * utilities[j];
    unplaced = left;
  }
  return total + unplaced * read.outside - read.cost * choices.length;
}
