import { AdmError, type Market, type Matching, type MechanismOptions } from "@adm/core";
import { quote } from "@adm/core/authoring";
import * as v from "valibot";
import { mechanismOptions, type TieOptions } from "../market/options";
import type { Placement } from "../market/pools";
import { assignQuotas } from "./assign-quotas";
import { MatchingResult, programsOf } from "./matching-result";

/** Options of {@link createMatching}. */
export interface CreateMatchingOptions extends MechanismOptions {
  /** The name that the matching prints. */
  readonly mechanism?: string;
}

/**
 * The `Matching` of your own mechanism, with cutoffs and explanations. `choice` has, for each
 * applicant, the position in `market.program` of the choice that admits them, or −1. Where the
 * market has quotas, each program fills them in order from those whom it admits.
 *
 * @example
 * const nobody: Mechanism = (market, options) =>
 *   createMatching(market, market.applicantIds.map(() => -1), { ...options, mechanism: "nobody" });
 */
export function createMatching(
  market: Market,
  choice: ArrayLike<number>,
  options: CreateMatchingOptions = {},
): Matching {
  // A mechanism may pass on all that it was called with, its own options too.
  const { ties, lottery, seed, mechanism } = options;
  const settings = mechanismOptions(market, { ties, lottery, seed, mechanism }, "createMatching", {
    mechanism: v.optional(v.string(), "a custom mechanism"),
  });
  const placement = placementOf(market, choice, settings, "createMatching");
  return new MatchingResult(market, settings.mechanism, settings, placement);
}

/** Checks each applicant's choice, and finds the quotas. `subject` opens any error. */
export function placementOf(
  market: Market,
  choice: ArrayLike<number>,
  options: TieOptions,
  subject: string,
): Placement {
  const { applicantIds, listStart } = market;
  if (choice?.length !== applicantIds.length) {
    const message = `${subject}: expected a choice for each of ${applicantIds.length} applicants, but got ${choice?.length}.`;
    throw new AdmError("invalid-option", message);
  }
  for (let a = 0; a < choice.length; a++) {
    const c = choice[a];
    if (c === -1 || (Number.isInteger(c) && c >= listStart[a] && c < listStart[a + 1])) continue;
    const message = `${subject}: choice ${c} is not on the list of applicant ${quote(applicantIds[a])}.`;
    throw new AdmError("invalid-option", message);
  }
  const own = Int32Array.from(choice);
  return {
    choice: own,
    quota: assignQuotas(market, { choice: own, program: programsOf(market, own) }, options),
  };
}
