import type { Quota } from "@adm/core";
import { quote, suggest } from "@adm/core/authoring";
import { OPEN } from "../market/pools";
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
    const sizes = Number(rule.seats !== undefined) + Number(rule.share !== undefined);
    if (names.indexOf(rule.name) < k || rule.name === PASSED_ON)
      throw refuse("another quota has this name.");
    if (rule.name !== OPEN && sizes !== 1) throw refuse("give either seats or share.");
    if (rule.name === OPEN && (sizes > 0 || rule.programs !== undefined))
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

/** A quota's seats at each program, before rounding. */
function exactSeats(context: RuleContext, rule: QuotaRule): Float64Array {
  const part = partOf(rule);
  const total = context.market.seats;
  const chosen =
    rule.programs === undefined
      ? undefined
      : context.programsIn(rule.programs, `the programs of ${part}`);
  const where = Uint8Array.from(total, (seats, p) => (seats > 0 ? (chosen?.[p] ?? 1) : 0));
  if (rule.seats !== undefined)
    return new Float64Array(context.seats(rule.seats, `the seats of ${part}`, undefined, where));
  return context.perProgram(rule.share ?? 0, `the share of ${part}`, where).map((share, p) => {
    if (!where[p]) return 0;
    if (share >= 0 && share <= 1) return Number((share * total[p]).toPrecision(14));
    throw context.refuse(
      part,
      `${context.describeProgram(p)} gets a share of ${share}, which is not from 0 to 1.`,
    );
  });
}

/** Each quota's seats. Where rounding up would overfill a program, the later quotas round down. */
function splitSeats(context: RuleContext, rules: readonly QuotaRule[]): Int32Array[] {
  const total = context.market.seats;
  const exact = rules.map((rule) => exactSeats(context, rule));
  const seats = exact.map((counts) => Int32Array.from(counts, Math.floor));
  const open = seats[rules.findIndex(({ name }) => name === OPEN)];
  for (let p = 0; p < total.length; p++) {
    const wanted = exact.reduce((sum, counts) => sum + counts[p], 0);
    if (wanted > total[p] * (1 + 1e-12)) {
      const used = rules.filter((_, k) => exact[k][p] > 0);
      const cause = `${context.describeProgram(p)} has ${total[p]} seats, but its quotas need ${Number(wanted.toPrecision(12))}.`;
      throw context.refuse(used.map(partOf).join(" and "), cause);
    }
    let left = seats.reduce((rest, counts) => rest - counts[p], total[p]);
    for (let k = 0; k < rules.length && left > 0; k++) {
      if (exact[k][p] - seats[k][p] < 0.5) continue;
      seats[k][p]++;
      left--;
    }
    open[p] = left;
  }
  return seats;
}

/** The quotas of a market whose general score is `score`. */
export function buildQuotas(
  context: RuleContext,
  rules: Rules,
  score: Float64Array,
): Quota[] | undefined {
  const ordered = inOrder(context, rules);
  if (!rules.quotas?.length) return undefined;
  const passTo = passTargets(context, ordered);
  const seats = splitSeats(context, ordered);
  // A quota's rules must be computable wherever it has seats or may be passed some.
  const reach = seats.map((own) => own.slice());
  const quotas = ordered.map((rule, k): Quota => {
    if (reach[passTo[k]])
      reach[passTo[k]] = reach[passTo[k]].map((count, p) => count + reach[k][p]);
    const ownRanking =
      rule.score !== undefined || rule.eligibility !== undefined || rule.bonuses?.length;
    const where = rule.name === OPEN ? context.market.seats : reach[k];
    const own = ownRanking
      ? rankChoices(
          context,
          rule,
          score,
          choicesInPlay(score, context.market.program, where),
          ` of ${partOf(rule)}`,
        )
      : score;
    return { name: rule.name, seats: seats[k], score: own, passTo: passTo[k] };
  });
  if (!passTo.includes(quotas.length)) return quotas;
  const open = quotas.find(({ name }) => name === OPEN) as Quota;
  return [
    ...quotas,
    { name: PASSED_ON, seats: open.seats.map(() => 0), score: open.score, passTo: -1 },
  ];
}
