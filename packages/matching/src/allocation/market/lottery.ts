import type { Market, MechanismOptions } from "@adm/core";
import { argsort } from "@adm/core/numeric";
import { applicantOfChoices } from "./market-tables";
import { mechanismOptions, type TieOptions } from "./options";
import { withScores } from "./pools";
import { type Criterion, packKeys } from "./priority";
import { TieBreaker } from "./tie-breaker";

/**
 * The lottery that the built-in mechanisms and a study use, as a number for each choice. Among
 * applicants with equal scores at a program, the lowest number goes first. `options` are those that
 * your mechanism was called with.
 *
 * @example
 * const number = lotteryNumbers(market, options);
 * const byPriority = (c, d) => market.score[d] - market.score[c] || number[c] - number[d];
 */
export function lotteryNumbers(market: Market, options: MechanismOptions = {}): Float64Array {
  const { lottery: kind, seed } = options;
  const settings = mechanismOptions(market, { lottery: kind, seed }, "lotteryNumbers");
  const lottery = new TieBreaker(market, settings);
  const applicant = applicantOfChoices(market);
  const draws = new Float64Array(applicant.length);
  const redraws = new Float64Array(applicant.length);
  for (let c = 0; c < applicant.length; c++) {
    draws[c] = lottery.draw(applicant[c], market.program[c]);
    redraws[c] = lottery.redraw(applicant[c], market.program[c]);
  }
  const parts = lottery.supplied ? [lottery.supplied, draws, redraws] : [draws, redraws];
  return packKeys(parts.map((values): Criterion => ({ values, first: "highest" })));
}

/** The scores, with equal ones raised in their last digits so that they follow the lottery. */
function withoutTies(score: Float64Array, numbers: Float64Array): Float64Array {
  const keys = packKeys([
    { values: score, first: "highest" },
    { values: numbers, first: "lowest" },
  ]);
  const strict = score.slice();
  let [lastKey, last] = [NaN, -Infinity];
  for (const c of argsort(keys)) {
    if (Number.isNaN(keys[c])) break;
    if (keys[c] !== lastKey)
      last = score[c] > last ? score[c] : last + Math.max(1, Math.abs(last)) * Number.EPSILON;
    lastKey = keys[c];
    strict[c] = last;
  }
  return strict;
}

/** The market in which the lottery has settled every tie, so that scores alone give the order. */
export function withTiesBroken(market: Market, options: TieOptions): Market {
  const numbers = lotteryNumbers(market, options);
  const strict = withScores(market, (score) => withoutTies(score, numbers));
  return market.quotas ? { ...strict, score: withoutTies(market.score, numbers) } : strict;
}
