import type { Market } from "@adm/core";
import { checked, optionsSchema } from "@adm/core/authoring";
import * as v from "valibot";
import { requireMarket } from "../market/options";
import { printable, rulesInForce } from "../market/describe-market";
import { isUnlisted, rankOf } from "../market/market-tables";
import { requireCompatible } from "./combinations";
import { buildFamilies } from "./families";
import { buildLimits, buildMinimumShares } from "./groups";
import { withGuarantee } from "./guarantee";
import { buildQuotas } from "./quotas";
import { rankChoices } from "./ranking";
import { RuleContext } from "./rule-context";
import { ruleEntries } from "./rule-schema";
import type { Rules } from "./rule-set";
import { withSharedCaps } from "./shared-caps";

/** Options of {@link applyRules}. */
export interface ApplyRulesOptions {
  /** Whose rules these are, for errors, such as `policy "noExam"`. */
  readonly name?: string;
}

/** 1 for each listed choice down to rank `cap`; absent where that is all. */
function countedChoices(market: Market, cap: number | undefined): Uint8Array | undefined {
  if (cap === undefined && !market.guarantee) return undefined;
  const { listStart, program } = market;
  const last = cap ?? Infinity;
  const open = new Uint8Array(program.length);
  for (let a = 0; a + 1 < listStart.length; a++)
    for (let c = listStart[a]; c < listStart[a + 1] && rankOf(market, a, c) <= last; c++)
      open[c] = Number(!isUnlisted(market, c));
  return open;
}

/** Throws for a market with rules that later ones cannot be laid over. */
function requireUnruled(context: RuleContext): void {
  const { market } = context;
  const ranked = market.priority?.tier ?? market.priority?.tieBreaks[0];
  const found = ranked
    ? "tiers or tie-breaks"
    : rulesInForce(market).find(([rule]) => rule !== "tracks")?.[1];
  if (found === undefined) return;
  const cause = `the market has ${found} already. Apply all the rules at once to the market from createMarket.`;
  throw context.refuse("the rules", cause);
}

/** Each program's minimum enrollment. One where somebody has a guaranteed place has none. */
function minimumsOf(context: RuleContext, { minimumEnrollment }: Rules): Int32Array | undefined {
  if (minimumEnrollment === undefined) return undefined;
  const { seats, guarantee } = context.market;
  const minimum = context.seats(
    minimumEnrollment,
    "the minimum enrollment",
    undefined,
    Uint8Array.from(seats, Math.sign),
  );
  for (const p of guarantee ?? []) if (p >= 0) minimum[p] = 0;
  return minimum;
}

/**
 * The market under a set of {@link Rules}. It shares the prepared lists, so applicants, programs and
 * choices keep their numbers, and trying another rule costs only the scoring. What the rules leave
 * out stays as it is. Only a guaranteed place that its holder did not list adds a choice.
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
  requireUnruled(context);
  if (rules.seats !== undefined)
    context = new RuleContext(
      { ...market, seats: context.seats(rules.seats, "the seats", market.seats) },
      name,
    );
  if (rules.guarantee !== undefined)
    context = new RuleContext(withGuarantee(context, rules.guarantee), name);
  const base = context.market;
  const listCap =
    rules.listCap === undefined ? base.listCap : Math.min(rules.listCap, base.listCap ?? Infinity);
  const packed = Boolean(base.guarantee ?? rules.families);
  const ranked = rankChoices(context, rules, base, { open: countedChoices(base, listCap), packed });
  const quotas = buildQuotas(context, rules, ranked, packed);
  const whole = { seats: base.seats, reach: base.seats, score: ranked.score, within: "" };
  let ruled: Market = {
    ...base,
    ...ranked,
    ...(rules.families && buildFamilies(context, rules.families)),
    listCap,
    lotteryOnly: rules.score === undefined ? base.lotteryOnly : undefined,
    quotas,
    limits: quotas ? undefined : buildLimits(context, rules, {}, whole),
    minimumShares: buildMinimumShares(context, rules.minimumShares ?? [], ranked.score),
    minimumEnrollment: minimumsOf(context, rules),
  };
  if (rules.sharedCaps?.length) ruled = withSharedCaps(context, ruled, rules.sharedCaps);
  requireCompatible(context, ruled);
  return printable(ruled);
}
