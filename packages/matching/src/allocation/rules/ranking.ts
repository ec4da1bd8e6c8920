import { toTable } from "@adm/core";
import { quote } from "@adm/core/authoring";
import { compileRule, type Rule } from "@adm/core/rules";
import type { RuleContext } from "./rule-context";
import type { Ranking } from "./rule-set";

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
  const parts = [
    { text: score ?? 'given["given score"]', name: `the score${within}` },
    ...bonuses.map(({ name, points, when }, i) => {
      const part = `bonus ${name === undefined ? i + 1 : quote(name)}${within}`;
      for (const text of [points, when])
        if (typeof text === "string") compileRule(text, { name: context.nameOf(part) });
      return {
        text: when === undefined ? String(points) : `(${when}) ? (${points}) : 0`,
        name: part,
      };
    }),
  ].map(({ text, name }) => compileRule(text, { name: context.nameOf(name) }));
  if (parts.length === 1) return evaluate(parts[0]);
  try {
    const sum = parts.map(({ text }) => `(${text})`).join(" + ");
    return evaluate(compileRule(sum, { name: context.nameOf(`the score and bonuses${within}`) }));
  } catch (error) {
    parts.forEach(evaluate);
    throw error;
  }
}

/**
 * The score of each choice under a ranking, with NaN where it cannot admit. `base` is the score so
 * far, `open` marks the choices still in play, and `within` names the quota in errors.
 */
export function rankChoices(
  context: RuleContext,
  ranking: Ranking,
  base: Float64Array,
  open: Uint8Array | undefined,
  within = "",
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
