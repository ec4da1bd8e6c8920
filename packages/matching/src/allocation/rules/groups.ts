import type { GroupLimits, MinimumShares, Quota } from "@adm/core";
import { quote } from "@adm/core/authoring";
import { compileRule } from "@adm/core/rules";
import { describeChoice } from "../market/market-tables";
import { hasGroup, MOST_GROUPS } from "../proposals/group-limits";
import {
  apportion,
  type Part,
  programsWith,
  requireOneSize,
  roundedSeats,
  sharesOf,
} from "./apportion";
import { choicesInPlay } from "./ranking";
import type { RuleContext } from "./rule-context";
import type { GroupRule, GroupRules, MinimumShareRule } from "./rule-set";

const NO_CEILING = 2 ** 31 - 1;

interface Group extends Part {
  readonly rule: GroupRule;
}

function requireDistinct(context: RuleContext, groups: readonly Part[]): void {
  const names = groups.map(({ rule }) => rule.name);
  const repeated = groups.find(({ rule }, i) => names.indexOf(rule.name) < i);
  if (repeated) throw context.refuse(repeated.label, "another has this name.");
}

/** Sets a group's bit in `member` for each of the `open` choices that are in it. */
function markGroup(
  context: RuleContext,
  member: Uint16Array,
  bit: number,
  { rule, label }: Group,
  open: Uint8Array,
): void {
  const test = compileRule(rule.eligibility, {
    name: context.nameOf(`the eligibility of ${label}`),
  });
  const holds = context.holds(test, open);
  // Both flags are 0 or 1, so this sets the group's bit where both hold.
  for (let c = 0; c < member.length; c++) member[c] |= (holds[c] & open[c]) << bit;
}

/** Throws where groups overlap so that a stable matching need not exist. */
function requireSoundOverlaps(
  context: RuleContext,
  member: Uint16Array,
  horizontal: readonly Group[],
  ceilings: readonly Group[],
): void {
  if (ceilings.length === 0) return;
  const { market } = context;
  /** For each program, a choice of each combination of groups that applies to it. */
  const seen = market.programIds.map(() => new Map<number, number>());
  member.forEach((groups, c) => seen[market.program[c]].set(groups, c));
  for (const examples of seen) {
    const example = (has: readonly number[], lacks?: number): number | undefined =>
      [...examples].find(
        ([groups]) =>
          has.every((i) => hasGroup(groups, i)) &&
          (lacks === undefined || !hasGroup(groups, lacks)),
      )?.[1];
    for (const [j, { label }] of ceilings.entries()) {
      const own = MOST_GROUPS + j;
      for (const [i, other] of horizontal.entries()) {
        const c = example([own, i]);
        if (c === undefined) continue;
        const cause = `${describeChoice(market, c)} is in both groups, so a stable matching need not exist. Leave one group out of the other.`;
        throw context.refuse(`${label} and ${other.label}`, cause);
      }
      for (const [i, other] of ceilings.slice(0, j).entries()) {
        const theirs = MOST_GROUPS + i;
        const c = example([own, theirs]);
        if (
          c === undefined ||
          example([own], theirs) === undefined ||
          example([theirs], own) === undefined
        )
          continue;
        const cause = `${describeChoice(market, c)} is in both groups, but neither lies within the other, so a stable matching need not exist.`;
        throw context.refuse(`${other.label} and ${label}`, cause);
      }
    }
  }
}

/** Where some seats are, and who competes for them. */
export interface SeatsWithRanking extends Pick<Quota, "seats" | "score"> {
  /** The most seats that it can come to have at each program. */
  readonly reach: Int32Array;
  /** Names the quota in errors. */
  readonly within: string;
}

/** The horizontal reserves and ceilings of a quota, or of a market without quotas: the `general` ones and its `own`. */
export function buildLimits(
  context: RuleContext,
  general: GroupRules,
  own: GroupRules,
  { seats, score, reach, within }: SeatsWithRanking,
): GroupLimits | undefined {
  const groups = (kind: string, rules: readonly GroupRule[] = [], suffix = within): Group[] =>
    rules.map((rule) => ({ rule, label: `${kind} ${quote(rule.name)}${suffix}` }));
  const horizontal = groups("horizontal reserve", [
    ...(general.horizontal ?? []),
    ...(own.horizontal ?? []),
  ]);
  const ofProgram = groups("ceiling", general.ceilings, "");
  const ceilings = [...ofProgram, ...groups("ceiling", own.ceilings)];
  const all = [...horizontal, ...ceilings];
  if (all.length === 0) return undefined;
  for (const kind of [horizontal, ceilings]) {
    requireDistinct(context, kind);
    if (kind.length > MOST_GROUPS)
      throw context.refuse(
        kind[MOST_GROUPS].label,
        `with the general ones there are more than ${MOST_GROUPS}.`,
      );
  }
  for (const group of all) requireOneSize(context, group);

  const { market } = context;
  const member = new Uint16Array(score.length);
  const mark = (group: Group, bit: number, where: ArrayLike<number>): void =>
    markGroup(
      context,
      member,
      bit,
      group,
      choicesInPlay(
        score,
        market.program,
        reach.map((count, p) => count * Math.sign(where[p])),
      ),
    );
  const reserved = apportion(context, horizontal, seats, "horizontal reserves").seats;
  horizontal.forEach((group, i) => mark(group, i, reserved[i]));
  const most = ceilings.map((group, j) => {
    const { seats: given } = group.rule;
    const has = programsWith(context, group).map((listed, p) =>
      typeof given === "object" && !Object.hasOwn(given, market.programIds[p]) ? 0 : listed,
    );
    mark(group, MOST_GROUPS + j, has);
    const total = j < ofProgram.length ? market.seats : seats;
    return roundedSeats(context, group, total, "down").map((count, p) =>
      has[p] ? count : NO_CEILING,
    );
  });
  requireSoundOverlaps(context, member, horizontal, ceilings);
  return {
    horizontal: horizontal.map(({ rule }, i) => ({ name: rule.name, seats: reserved[i] })),
    ceilings: ceilings.map(({ rule }, j) => ({ name: rule.name, seats: most[j] })),
    member,
  };
}

/** Throws unless, at each program, the group of each of the first `count` ceilings competes in one quota alone. */
export function requireOneQuotaEach(
  context: RuleContext,
  quotas: readonly Quota[],
  count: number,
): void {
  const { program, seats } = context.market;
  for (let j = 0; j < count; j++) {
    const quotaAt = new Int32Array(seats.length).fill(-1);
    quotas.forEach(({ name, limits }, k) =>
      limits?.member.forEach((groups, c) => {
        if (!hasGroup(groups, MOST_GROUPS + j)) return;
        const other = quotaAt[program[c]];
        quotaAt[program[c]] = k;
        if (other < 0 || other === k) return;
        const cause = `at ${context.describeProgram(program[c])} its group competes in the quotas ${quote(quotas[other].name)} and ${quote(name)}, so a stable matching need not exist. Give each quota its own \`ceilings\`, or leave the group out of all quotas but one.`;
        throw context.refuse(`ceiling ${quote(limits.ceilings[j].name)}`, cause);
      }),
    );
  }
}

/** The minimum shares of a market whose general score is `score`. */
export function buildMinimumShares(
  context: RuleContext,
  rules: readonly MinimumShareRule[],
  score: Float64Array,
): MinimumShares | undefined {
  if (rules.length === 0) return undefined;
  const { program, seats } = context.market;
  const parts = rules.map((rule) => ({ rule, label: `minimum share ${quote(rule.name)}` }));
  requireDistinct(context, parts);
  const member = new Uint16Array(score.length);
  const groups = parts.map((part, i) => {
    const share = sharesOf(context, part.rule.share, part.label, Uint8Array.from(seats, Math.sign));
    markGroup(
      context,
      member,
      i,
      part,
      choicesInPlay(score, program, Int32Array.from(share, Math.sign)),
    );
    return { name: part.rule.name, share };
  });
  return { groups, member };
}
