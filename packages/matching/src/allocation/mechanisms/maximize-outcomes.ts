import {
  AdmError,
  type Market,
  type Matching,
  type Mechanism,
  type MechanismOptions,
} from "@adm/core";
import { formatNumber, plural } from "@adm/core/authoring";
import * as v from "valibot";
import { type ChoiceValues, choiceValuesSchema, valuesOfChoices } from "../market/predictions";
import { passingSeatsOn, settledSeats } from "../market/seat-ledger";
import { MatchingResult } from "../results/matching-result";
import { blockingPairs } from "../results/blocking-pairs";
import { placeByAuction } from "../outcomes/auction";
import type { TieOptions } from "../market/options";
import { pointsOf } from "../market/priority";
import { builtIn, declared } from "./declare";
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
export const maximizeOutcomes: ((
  market: Market,
  options?: MaximizeOutcomesOptions,
) => OutcomeMatching) &
  Mechanism<MaximizeOutcomesOptions> = /* @__PURE__ */ declared<
  MaximizeOutcomesOptions,
  OutcomeMatching
>(
  /* @__PURE__ */ builtIn("maximizeOutcomes", ["quotas"], ["outcome", "unplaced"]),
  outcomeEntries,
  (market, settings) => {
    if (settings.outcome === undefined && market.priority?.first === "lowest") {
      const message = `maximizeOutcomes: the lowest score goes first, so scores are no outcome to maximize. Give an \`outcome\`.`;
      throw new AdmError("invalid-option", message);
    }
    const { outcome = pointsOf(market), unplaced = 0 } = settings;
    const values = valuesOfChoices(market, outcome, "outcome");
    const gains = values.map((value) => value - unplaced);
    const totalOf = ({ choice }: Placement): number =>
      choice.reduce((sum, c) => sum + (c < 0 ? unplaced : values[c]), 0);
    const stable = placeByProposals(market, settings);
    const best = passingSeatsOn(market, settledSeats(market, stable), (seats) =>
      placeByAuction(market, gains, seats, settings.seed),
    );
    return new OutcomeResult(market, settings, best, totalOf(best), totalOf(stable));
  },
);
