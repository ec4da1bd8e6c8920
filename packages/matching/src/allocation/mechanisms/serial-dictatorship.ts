import { AdmError, type Market, type Mechanism, type MechanismOptions } from "@adm/core";
import { optionsSchema, quote } from "@adm/core/authoring";
import * as v from "valibot";
import { choiceNumbers } from "../market/column-values";
import { MatchingResult } from "../results/matching-result";
import type { TieOptions } from "../market/options";
import { withScores } from "../market/pools";
import { runProcedure } from "../procedure/run-procedure";
import { builtIn, declared } from "./declare";
import { placeByProposals } from "../proposals/proposals";

/** Options of {@link serialDictatorship}. */
export interface SerialDictatorshipOptions extends MechanismOptions {
  /**
   * The order in which applicants pick: by score, by lottery, or by a column with the highest first.
   * By default it is by score where each applicant has the same one everywhere, and else by lottery.
   */
  readonly order?: "score" | "lottery" | { readonly column: string };
}

/** The schema of the `order` option. */
export function orderOption(): v.OptionalSchema<
  v.GenericSchema<NonNullable<SerialDictatorshipOptions["order"]>>,
  undefined
> {
  return v.optional(
    v.union([v.picklist(["score", "lottery"]), optionsSchema({ column: v.string() })]),
  );
}

/** An applicant whose open choices differ in value, or −1. */
function firstUneven({ listStart, score }: Market, values: Float64Array): number {
  for (let a = 0; a + 1 < listStart.length; a++) {
    for (let c = listStart[a], seen = NaN; c < listStart[a + 1]; c++) {
      if (Number.isNaN(score[c])) continue;
      if (values[c] !== seen && !Number.isNaN(seen)) return a;
      seen = values[c];
    }
  }
  return -1;
}

function requireEven(market: Market, values: Float64Array, what: string): Float64Array {
  const a = firstUneven(market, values);
  if (a < 0) return values;
  const message = `serialDictatorship needs one order of applicants, but the ${what} of applicant ${quote(market.applicantIds[a])} differs between programs.`;
  throw new AdmError("invalid-option", message);
}

/** The turn of each choice that can admit, or 0 for all where there are no turns. */
function byTurn(score: Float64Array, turn: Float64Array | undefined): Float64Array {
  if (turn === score) return score;
  const keys = new Float64Array(score.length);
  // Zero times the score is NaN just where the score is.
  for (let c = 0; c < keys.length; c++) keys[c] = 0 * score[c] + (turn === undefined ? 0 : turn[c]);
  return keys;
}

/** Each choice's turn, highest first; absent where the lottery alone gives the order. */
function turnsOf(
  market: Market,
  { order, lottery }: SerialDictatorshipOptions & TieOptions,
): { by: string; turn?: Float64Array } {
  if (lottery === "per-program")
    throw new AdmError(
      "invalid-option",
      `serialDictatorship needs one order of applicants, so the lottery cannot be "per-program".`,
    );
  if (lottery !== "single")
    requireEven(market, choiceNumbers(market, lottery.column, "lottery"), "lottery number");
  if (typeof order === "object") {
    const by = order.column;
    return { by, turn: requireEven(market, choiceNumbers(market, by, "order"), by) };
  }
  if (order === "lottery") return { by: order };
  // Tiers and tie-breaks are never dropped unasked.
  if (order ?? market.priority?.tier ?? market.priority?.tieBreaks[0])
    return {
      by: "score",
      turn: requireEven(market, market.score, market.priority ? "priority" : "score"),
    };
  return firstUneven(market, market.score) < 0
    ? { by: "score", turn: market.score }
    : { by: "lottery" };
}

/**
 * Serial dictatorship: applicants pick one after another, each taking their best choice that has a
 * seat for them. It is efficient and strategy-proof, and stable only if the order is by a score
 * that all programs share. Eligibility, quotas and shared caps still apply.
 */
export const serialDictatorship: Mechanism<SerialDictatorshipOptions> =
  /* @__PURE__ */ declared<SerialDictatorshipOptions>(
    /* @__PURE__ */ builtIn(
      "serialDictatorship",
      ["quotas", "sharedCaps", "horizontal", "ceilings", "tracks", "minimumEnrollment"],
      ["order"],
    ),
    () => ({ order: orderOption() }),
    (market, settings) => {
      const { by, turn } = turnsOf(market, settings);
      // Deferred acceptance is serial dictatorship when every program ranks by the turn.
      const ranked = withScores(market, (score) => byTurn(score, turn));
      const score = market.quotas ? byTurn(market.score, turn) : ranked.score;
      const ordered = { ...ranked, score, priority: undefined };
      const placement = runProcedure(ordered, settings, (stage) =>
        placeByProposals(stage, settings),
      );
      return new MatchingResult(market, `serial dictatorship by ${by}`, settings, placement);
    },
  );
