import { type Priority, toTable } from "@adm/core";
import { once, quote } from "@adm/core/authoring";
import { compileRule, type Rule } from "@adm/core/rules";
import { type Criterion, packKeys, pointsOf, type Ranked } from "../market/priority";
import type { RuleContext } from "./rule-context";
import type { Ranking, TieBreak, Tier } from "./rule-set";

/** The scores, with NaN where `open` has 0. */
function closed(
  score: Float64Array,
  open: Uint8Array,
  out: Float64Array = new Float64Array(score.length),
): Float64Array {
  // Adding 0 or NaN spares a branch that cannot be predicted.
  const shift = Float64Array.of(NaN, 0);
  for (let c = 0; c < score.length; c++) out[c] = score[c] + shift[open[c]];
  return out;
}

function ranked(score: Float64Array, open: Uint8Array | undefined): Uint8Array {
  const both = new Uint8Array(score.length);
  for (let c = 0; c < score.length; c++)
    both[c] = Number(!Number.isNaN(score[c])) & (open ? open[c] : 1);
  return both;
}

/**
 * The score with its bonuses, as one rule so that the sum is exact. A failure is traced to the part
 * that causes it, so that the error quotes what the user wrote.
 */
function scoreWithBonuses(
  context: RuleContext,
  { score, bonuses = [] }: Ranking,
  base: Float64Array,
  open: Uint8Array | undefined,
  within: string,
): Float64Array {
  const given =
    score === undefined ? [{ name: "given", table: toTable({ "given score": base }) }] : [];
  const evaluate = (rule: Rule): Float64Array => context.perChoice(rule, open, given);
  const compileScore = (text: string, part: string): Rule =>
    compileRule(text, { name: context.nameOf(part), isScore: true });
  const parts = [
    { text: score ?? 'given["given score"]', name: `the score${within}` },
    ...bonuses.map(({ name, points, when }, i) => {
      const part = `bonus ${name === undefined ? i + 1 : quote(name)}${within}`;
      if (typeof points === "string") compileScore(points, part);
      if (when !== undefined) compileRule(when, { name: context.nameOf(part) });
      return {
        text: when === undefined ? String(points) : `(${when}\n) ? (${points}\n) : 0`,
        name: part,
      };
    }),
  ].map(({ text, name }) => compileScore(text, name));
  if (parts.length === 1) return evaluate(parts[0]);
  try {
    const sum = parts.map(({ text }) => `(${text}\n)`).join(" + ");
    return evaluate(compileRule(sum, { name: context.nameOf(`the score and bonuses${within}`) }));
  } catch (error) {
    parts.forEach(evaluate);
    throw error;
  }
}

/** The points of each choice, with NaN where it cannot admit. `base` has the points so far. */
function scoreChoices(
  context: RuleContext,
  ranking: Ranking,
  base: Float64Array,
  open: Uint8Array | undefined,
  within: string,
): Float64Array {
  const { score, bonuses = [], eligibility } = ranking;
  if (score === undefined && bonuses.length > 0) open = ranked(base, open);
  if (eligibility !== undefined) {
    const rule = compileRule(eligibility, { name: context.nameOf(`the eligibility${within}`) });
    const eligible = context.holds(rule, open);
    if (open) for (let c = 0; c < eligible.length; c++) eligible[c] &= open[c];
    open = eligible;
  }
  if (score === undefined && bonuses.length === 0) return open ? closed(base, open) : base;
  const scores = scoreWithBonuses(context, ranking, base, open, within);
  return open ? closed(scores, open, scores) : scores;
}

function tiersOf(
  context: RuleContext,
  tiers: NonNullable<Ranking["tiers"]>,
  open: Uint8Array,
  within: string,
): Pick<Priority, "tiers" | "tier"> {
  if (tiers.length === 0) return { tiers: [], tier: undefined };
  const tier = new Uint8Array(open.length).fill(tiers.length);
  // A tier needs no inputs from those who are in a higher one.
  const left = open.slice();
  const names = tiers.map((each, t) => {
    const { when, name = when }: Exclude<Tier, string> =
      typeof each === "string" ? { when: each } : each;
    const holds = context.holds(
      compileRule(when, { name: context.nameOf(`tier ${t + 1}${within}`) }),
      left,
    );
    for (let c = 0; c < tier.length; c++) {
      if (holds[c] === 0 || left[c] === 0) continue;
      tier[c] = t;
      left[c] = 0;
    }
    return name;
  });
  return { tiers: names, tier };
}

function tieBreaksOf(
  context: RuleContext,
  tieBreaks: NonNullable<Ranking["tieBreaks"]>,
  open: Uint8Array,
  within: string,
): Priority["tieBreaks"] {
  return tieBreaks.map((each, i) => {
    const {
      score,
      first = "highest",
      name = score,
    }: Exclude<TieBreak, string> = typeof each === "string" ? { score: each } : each;
    const rule = compileRule(score, { name: context.nameOf(`tie-break ${i + 1}${within}`) });
    const values = context.perChoice(rule, open);
    return { name, first, values: closed(values, open, values) };
  });
}

/** Which scores go first. Throws where the ranking can be read in two ways. */
function directionOf(
  context: RuleContext,
  ranking: Ranking,
  base: Ranked,
  within: string,
): Priority["first"] {
  const inherited = base.priority?.first ?? "highest";
  if (within && inherited === "lowest" && ranking.score !== undefined && !ranking.first) {
    const cause = `the general ranking puts the lowest score first, and this score does not say. Add first: "lowest" or first: "highest".`;
    throw context.refuse(`the score${within}`, cause);
  }
  const first = ranking.first ?? (ranking.score === undefined ? inherited : "highest");
  if (first === "lowest" && ranking.bonuses?.length) {
    const cause = `the lowest score goes first, so added points would do harm. Subtract them in the score, or use a tier.`;
    throw context.refuse(`the bonuses${within}`, cause);
  }
  return first;
}

/** Where a ranking applies. */
export interface RankingScope {
  /** 1 for each choice still in play; all by default. */
  readonly open?: Uint8Array;
  /** Names the quota in errors. */
  readonly within?: string;
  /** Whether the keys must be packed, so that siblings and guarantees can go before them. */
  readonly packed: boolean;
}

/** The choices under a ranking. What it leaves out stays as in `base`. */
export function rankChoices(
  context: RuleContext,
  ranking: Ranking,
  base: Ranked,
  { open, within = "", packed }: RankingScope,
): Ranked {
  const first = directionOf(context, ranking, base, within);
  const score = scoreChoices(context, ranking, pointsOf(base), open, within);
  const inPlay = once(() => ranked(score, undefined));
  const { tiers = [], tier } = ranking.tiers
    ? tiersOf(context, ranking.tiers, inPlay(), within)
    : (base.priority ?? {});
  const tieBreaks = ranking.tieBreaks
    ? tieBreaksOf(context, ranking.tieBreaks, inPlay(), within)
    : (base.priority?.tieBreaks ?? []);
  const priority = { tiers, tier, score, first, tieBreaks };
  if (!packed && !tier && tieBreaks.length === 0)
    return first === "highest"
      ? { score, priority: undefined }
      : { score: score.map((s) => 0 - s), priority };
  const byTier: Criterion[] = tier ? [{ values: tier, first: "lowest" }] : [];
  return { score: packKeys([...byTier, { values: score, first }, ...tieBreaks]), priority };
}

/** 1 for each choice that has a score, at the programs that have some of these seats. */
export function choicesInPlay(
  score: Float64Array,
  program: Int32Array,
  seats: Int32Array,
): Uint8Array {
  const open = new Uint8Array(score.length);
  for (let c = 0; c < score.length; c++)
    open[c] = Number(!Number.isNaN(score[c])) & Number(seats[program[c]] > 0);
  return open;
}
