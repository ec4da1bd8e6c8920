import type { Quota } from "@adm/core";
import { quote, suggest } from "@adm/core/authoring";
import { OPEN } from "../market/pools";
import type { Ranked } from "../market/priority";
import { apportion, requireOneSize } from "./apportion";
import { buildLimits, requireOneQuotaEach } from "./groups";
import { choicesInPlay, rankChoices } from "./ranking";
import type { RuleContext } from "./rule-context";
import type { QuotaRule, Rules } from "./rule-set";

/** The quota that takes the unused seats of reserves that are filled after the open seats. */
const PASSED_ON = "open (passed on)";

const partOf = ({ name }: QuotaRule): string => `quota ${quote(name)}`;

/** The quotas in order of precedence, with the open one. */
function inOrder(context: RuleContext, { quotas = [], precedence }: Rules): QuotaRule[] {
  const all = quotas.some(({ name }) => name === OPEN) ? [...quotas] : [...quotas, { name: OPEN }];
  const names = all.map(({ name }) => name);
  for (const [k, rule] of all.entries()) {
    const refuse = (cause: string): Error => context.refuse(partOf(rule), cause);
    if (names.indexOf(rule.name) < k || rule.name === PASSED_ON)
      throw refuse("another quota has this name.");
    if (rule.name !== OPEN) requireOneSize(context, { rule, label: partOf(rule) });
    else if ((rule.seats ?? rule.share ?? rule.rounding ?? rule.programs) !== undefined)
      throw refuse(
        "it has the seats that the others leave, so it takes no seats, share or programs.",
      );
    if (rule.hard && rule.passTo !== undefined)
      throw refuse("a hard quota passes no seats on. Remove hard or passTo.");
  }
  if (!precedence) return all;
  const refuse = (cause: string): Error => context.refuse("the precedence", cause);
  for (const [k, name] of precedence.entries()) {
    if (!names.includes(name))
      throw refuse(`there is no quota ${quote(name)}. ${suggest(name, names)}`);
    if (precedence.indexOf(name) < k) throw refuse(`${quote(name)} comes twice.`);
  }
  const missing = names.find((name) => name !== OPEN && !precedence.includes(name));
  if (missing !== undefined) throw refuse(`it leaves out the quota ${quote(missing)}.`);
  return [...new Set([...precedence, OPEN])].map((name) => all[names.indexOf(name)]);
}

/** Where each quota's unused seats go; one past the last quota stands for those passed on to the open ranking. */
function passTargets(context: RuleContext, rules: readonly QuotaRule[]): number[] {
  const names = rules.map(({ name }) => name);
  return rules.map((rule, k) => {
    if (rule.hard || (rule.name === OPEN && rule.passTo === undefined)) return -1;
    const { passTo = OPEN } = rule;
    const target = names.indexOf(passTo);
    if (target > k) return target;
    if (passTo === OPEN && target < k) return rules.length;
    const cause =
      target < 0
        ? `there is no quota ${quote(passTo)} to pass seats to. ${suggest(passTo, names)}`
        : `seats can pass only to a quota that is filled later, and ${quote(passTo)} is not.`;
    throw context.refuse(partOf(rule), cause);
  });
}

/** Each quota's seats. The open one has those that the others leave. */
function splitSeats(context: RuleContext, rules: readonly QuotaRule[]): Int32Array[] {
  const sized = rules.filter(({ name }) => name !== OPEN);
  const parts = sized.map((rule) => ({ rule, label: partOf(rule) }));
  const { seats, left } = apportion(context, parts, context.market.seats, "quotas");
  return rules.map((rule) => seats[sized.indexOf(rule)] ?? left);
}

/** Throws for general limits that have no one meaning within quotas. */
function requireDivisible(context: RuleContext, { horizontal = [] }: Rules): void {
  const counted = horizontal.find(({ seats }) => seats !== undefined);
  if (!counted) return;
  const cause = `its seats could be meant for the program or for each quota. Give a share, or move it into the quotas' own \`horizontal\`.`;
  throw context.refuse(`horizontal reserve ${quote(counted.name)}`, cause);
}

/** The quotas of a market whose general ranking is `general`. `packed` is as in `rankChoices`. */
export function buildQuotas(
  context: RuleContext,
  rules: Rules,
  general: Ranked,
  packed: boolean,
): Quota[] | undefined {
  const ordered = inOrder(context, rules);
  if (!rules.quotas?.length) return undefined;
  requireDivisible(context, rules);
  const passTo = passTargets(context, ordered);
  const seats = splitSeats(context, ordered);
  // A quota's rules must be computable wherever it has seats or may be passed some.
  const reach = [...seats, seats[0].map(() => 0)];
  const quotas = ordered.map((rule, k): Quota => {
    if (passTo[k] >= 0) reach[passTo[k]] = reach[passTo[k]].map((count, p) => count + reach[k][p]);
    const within = ` of ${partOf(rule)}`;
    const ownRanking =
      (rule.score ?? rule.eligibility ?? rule.tiers ?? rule.first ?? rule.tieBreaks) !==
        undefined || rule.bonuses?.length;
    const where = rule.name === OPEN ? context.market.seats : reach[k];
    const { score, priority } = ownRanking
      ? rankChoices(context, rule, general, {
          open: choicesInPlay(general.score, context.market.program, where),
          within,
          packed,
        })
      : general;
    const limits = buildLimits(context, rules, rule, {
      seats: seats[k],
      score,
      reach: reach[k],
      within,
    });
    return { name: rule.name, seats: seats[k], score, priority, limits, passTo: passTo[k] };
  });
  if (passTo.includes(quotas.length)) {
    const k = ordered.findIndex(({ name }) => name === OPEN);
    if (ordered[k].ceilings?.length) {
      const cause = `reserves that are filled after the open seats pass theirs on beyond this ceiling. Make them hard, or fill them first.`;
      throw context.refuse(
        `ceiling ${quote(ordered[k].ceilings[0].name)} of ${partOf(ordered[k])}`,
        cause,
      );
    }
    const none = seats[k].map(() => 0);
    const scope = { seats: none, score: quotas[k].score, reach: reach[quotas.length], within: "" };
    const limits = buildLimits(context, { ceilings: rules.ceilings }, {}, scope);
    quotas.push({ ...quotas[k], name: PASSED_ON, seats: none, limits, passTo: -1 });
  }
  requireOneQuotaEach(context, quotas, rules.ceilings?.length ?? 0);
  return quotas;
}
