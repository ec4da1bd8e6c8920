import type { Matching } from "@adm/core";
import { gather } from "@adm/core/authoring";
import { FEWEST_PEOPLE } from "@adm/core/formula";
import { type Grouping, sequence, tCdf, tQuantile } from "@adm/core/numeric";
import { Contrast, type Estimate, restrict, type Stack } from "./contrast";
import type { Trait } from "./records";

/** A difference that an offer, or enrolling, makes. */
export interface CausalEffect {
  /** The difference, in the units of what is compared. */
  readonly estimate: number;
  /** It allows for unequal variances, and for any clusters. */
  readonly standardError: number;
  /** Of the t distribution behind the interval. */
  readonly degreesOfFreedom: number;
  /** At the level asked for. */
  readonly interval: readonly [low: number, high: number];
  /** Of no difference. */
  readonly pValue: number;
}

/** How those who were offered differ, in one earlier trait, from those who were not. */
export type BalanceRow = {
  /** The column, with its level if it is a category. */
  readonly trait: string;
  /** The difference among all who listed a treated program. */
  readonly raw: number | null;
  /** Its p-value. */
  readonly rawPValue: number | null;
  /** The difference among those at risk, given their chances. It should be near 0. */
  readonly difference: number;
  /** Its standard error. */
  readonly standardError: number;
  /** Its p-value. */
  readonly pValue: number;
};

/** An estimate with its interval and p-value. */
export function effectOf(found: Estimate, level: number): CausalEffect {
  const { estimate, standardError, degreesOfFreedom } = found;
  const reach = tQuantile((1 + level) / 2, degreesOfFreedom) * standardError;
  const pValue =
    estimate === 0 ? 1 : 2 * tCdf(-Math.abs(estimate) / standardError, degreesOfFreedom);
  return { ...found, interval: [estimate - reach, estimate + reach], pValue };
}

/** Everyone who listed a treated program, in one cell, as if the offers had been random. */
export function allApplicants(
  { market }: Matching,
  treated: Uint8Array,
  offer: Float64Array,
): Stack {
  const { listStart, program } = market;
  const lists = (a: number): boolean => {
    for (let c = listStart[a]; c < listStart[a + 1]; c++) if (treated[program[c]]) return true;
    return false;
  };
  const applicant = sequence(offer.length).filter(lists);
  const cells = { codes: new Int32Array(applicant.length), count: 1 };
  return { applicant, cells, instrument: gather(offer, applicant), controls: [] };
}

/** Compares applicants on a stack, each time among those whose value is known. */
export class Comparer {
  private readonly stack: Stack;
  private readonly whole: Contrast;

  constructor(
    stack: Stack,
    private readonly clusters: Grouping,
  ) {
    this.stack = restrict(stack, () => true);
    this.whole = new Contrast(this.stack, clusters);
  }

  /** The effect of `cause` on `values`; undefined where the instrument does not move the cause. */
  effect(values: Float64Array, cause: Float64Array): Estimate | undefined {
    const isKnown = (a: number): boolean => Number.isFinite(values[a]);
    const contrast = this.stack.applicant.every(isKnown)
      ? this.whole
      : new Contrast(restrict(this.stack, isKnown), this.clusters);
    return contrast.effect(values, cause);
  }
}

/** Whether enough of the applicants differ from the commonest value for a mean to give nobody away. */
function isCommon(values: Float64Array, applicants: Int32Array): boolean {
  const known = gather(values, applicants).filter(Number.isFinite);
  // A value that all but a few share is the commonest among the first few, too.
  return (
    known.length >= 4 * FEWEST_PEOPLE &&
    known.subarray(0, FEWEST_PEOPLE).every((candidate) => {
      let others = 0;
      for (let i = 0; i < known.length && others < FEWEST_PEOPLE; i++)
        if (known[i] !== candidate) others++;
      return others === FEWEST_PEOPLE;
    })
  );
}

/** The balance of each trait that varies among those at risk. */
export function balanceOf(
  traits: readonly Trait[],
  offer: Float64Array,
  atRisk: Int32Array,
  { adjusted, raw }: { readonly adjusted: Comparer; readonly raw: Comparer },
): BalanceRow[] {
  return traits.flatMap(({ name, values }) => {
    const given = isCommon(values, atRisk) && adjusted.effect(values, offer);
    if (!given) return [];
    const plain = raw.effect(values, offer);
    // The controls can fit a trait exactly, as they do the score itself.
    const isExact = given.standardError <= 1e-9 * (plain?.standardError ?? 0);
    const { estimate, standardError, pValue } = effectOf(
      isExact ? { ...given, estimate: 0, standardError: 0 } : given,
      0.95,
    );
    return {
      trait: name,
      raw: plain?.estimate ?? null,
      rawPValue: plain ? effectOf(plain, 0.95).pValue : null,
      difference: estimate,
      standardError,
      pValue,
    };
  });
}
