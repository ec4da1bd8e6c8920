import type { Market } from "@adm/core";
import { checked, optionsSchema } from "@adm/core/authoring";
import * as v from "valibot";
import { requireMarket } from "../market/options";
import { buildQuotas } from "./quotas";
import { rankChoices } from "./ranking";
import { RuleContext } from "./rule-context";
import { ruleEntries, type Rules } from "./rule-set";
import { withSharedCaps } from "./shared-caps";

/** Options of {@link applyRules}. */
export interface ApplyRulesOptions {
  /** Whose rules these are, for errors, such as `policy "noExam"`. */
  readonly name?: string;
}

/** 1 for each of the first `cap` choices of every list. */
function withinCap({ listStart, program }: Market, cap: number): Uint8Array {
  const open = new Uint8Array(program.length);
  for (let a = 0; a + 1 < listStart.length; a++)
    for (let c = listStart[a], end = Math.min(listStart[a + 1], c + cap); c < end; c++) open[c] = 1;
  return open;
}

/**
 * The market under a set of rules: score, bonuses, eligibility, seats, list cap, quotas and shared
 * caps. It shares the prepared lists, so applicants, programs and choices keep their numbers, and
 * trying another rule costs only the scoring. What the rules leave out stays as it is.
 *
 * @example
 * const reserved = applyRules(market, {
 *   score: "0.6 * gpa + 0.4 * exam",
 *   quotas: [{ name: "lowIncome", share: 0.15, eligibility: 'income == "low"' }],
 * });
 * deferredAcceptance(reserved).cutoffs();
 */
export function applyRules(market: Market, rules: Rules, options: ApplyRulesOptions = {}): Market {
  requireMarket(market, "applyRules");
  const { name } = checked(optionsSchema({ name: v.optional(v.string()) }), options, "applyRules");
  rules = checked(optionsSchema(ruleEntries()), rules, name ?? "applyRules", "invalid-rule");
  let context = new RuleContext(market, name);
  if (market.quotas || market.sharedCaps) {
    const cause =
      "the market has quotas or shared caps already. Apply all the rules at once to the market from createMarket.";
    throw context.refuse("the rules", cause);
  }
  if (rules.seats !== undefined)
    context = new RuleContext(
      { ...market, seats: context.seats(rules.seats, "the seats", market.seats) },
      name,
    );
  const listCap =
    rules.listCap === undefined
      ? market.listCap
      : Math.min(rules.listCap, market.listCap ?? Infinity);
  const score = rankChoices(
    context,
    rules,
    market.score,
    listCap === undefined ? undefined : withinCap(market, listCap),
  );
  const ruled: Market = {
    ...context.market,
    score,
    listCap,
    lotteryOnly: rules.score === undefined ? market.lotteryOnly : undefined,
    quotas: buildQuotas(context, rules, score),
  };
  return rules.sharedCaps?.length ? withSharedCaps(context, ruled, rules.sharedCaps) : ruled;
}
