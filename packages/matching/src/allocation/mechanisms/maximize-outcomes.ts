import type { Market, Matching, MechanismOptions, Portable } from "@adm/core";
import { formatNumber, plural } from "@adm/core/authoring";
import * as v from "valibot";
import { type ChoiceValues, choiceValuesSchema, valuesOfChoices } from "../market/predictions";
import { settledSeats } from "../market/seat-ledger";
import { MatchingResult } from "../results/matching-result";
import { blockingPairs } from "../results/blocking-pairs";
import { placeByAuction } from "./auction";
import {
  mechanismOptions,
  portable,
  refuseSharedCaps,
  requireLottery,
  type TieOptions,
} from "../market/options";
import type { Placement } from "../market/pools";
import { placeByProposals } from "../proposals/proposals";

/** Options of {@link maximizeOutcomes}. */
export interface MaximizeOutcomesOptions extends MechanismOptions {
  /** The outcome of each choice if it admits the applicant. Without it the scores are the outcomes. */
  readonly outcome?: ChoiceValues;
  /** The outcome of having no place, 0 by default. Nobody gets a place whose outcome is no higher. */
  readonly unplaced?: number;
}

/** A matching with what it gains over deferred acceptance, and at what price. */
export interface OutcomeMatching extends Matching {
  /** The sum of all applicants' outcomes. */
  readonly total: number;
  /** The same under deferred acceptance. */
  readonly stableTotal: number;
  /** The blocking pairs, and the applicants who are in one. */
  readonly justifiedEnvy: { readonly pairs: number; readonly applicants: number };
}

class OutcomeResult extends MatchingResult implements OutcomeMatching {
  readonly justifiedEnvy: OutcomeMatching["justifiedEnvy"];

  constructor(
    market: Market,
    options: TieOptions,
    placement: Placement,
    readonly total: number,
    readonly stableTotal: number,
  ) {
    super(market, "maximizing outcomes", options, placement);
    const pairs = blockingPairs(market, this);
    this.justifiedEnvy = {
      pairs: pairs.rowCount,
      applicants: new Set<unknown>(pairs.column("applicant")).size,
    };
  }

  protected override notes(): string[] {
    const { pairs, applicants } = this.justifiedEnvy;
    return [
      `The outcomes total ${formatNumber(this.total)}, against ${formatNumber(this.stableTotal)} under deferred acceptance.`,
      `The price is justified envy for ${plural(applicants, "applicant")}, in ${plural(pairs, "blocking pair")}.`,
      ...super.notes(),
    ];
  }
}

/** The schema entries of `outcome` and `unplaced`. */
export function outcomeEntries(): {
  outcome: v.OptionalSchema<v.GenericSchema<ChoiceValues>, undefined>;
  unplaced: v.OptionalSchema<v.GenericSchema<number>, undefined>;
} {
  return {
    outcome: v.optional(choiceValuesSchema()),
    unplaced: v.optional(v.pipe(v.number(), v.finite())),
  };
}

/**
 * The assignment with the greatest sum of predicted outcomes under the seat limits and quotas. It
 * places people only at programs that they list and are eligible for, and otherwise heeds neither
 * their order nor their scores. The result states the gain and the justified envy that it costs.
 *
 * @example
 * const best = maximizeOutcomes(market, { outcome: creditsModel });
 * best.total - best.stableTotal; best.justifiedEnvy.applicants;
 */
export const maximizeOutcomes: Portable &
  ((market: Market, options?: MaximizeOutcomesOptions) => OutcomeMatching) =
  /* @__PURE__ */ portable(
    "maximizeOutcomes",
    (market: Market, options?: MaximizeOutcomesOptions) => {
      const settings = mechanismOptions(market, options, "maximizeOutcomes", outcomeEntries());
      requireLottery(settings, "maximizeOutcomes");
      refuseSharedCaps(market, "maximizeOutcomes");
      const { outcome = market.score, unplaced = 0 } = settings;
      const values = valuesOfChoices(market, outcome, "outcome");
      const totalOf = ({ choice }: Placement): number =>
        choice.reduce((sum, c) => sum + (c < 0 ? unplaced : values[c]), 0);
      const stable = placeByProposals(market, settings);
      const best = placeByAuction(
        market,
        values.map((value) => value - unplaced),
        settledSeats(market, stable),
        settings,
      );
      return new OutcomeResult(market, settings, best, totalOf(best), totalOf(stable));
    },
  );
