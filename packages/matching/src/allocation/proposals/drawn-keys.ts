import type { Market } from "@adm/core";
import { openQuota, quotasOf, withScores } from "../market/pools";
import type { TieBreaker } from "../market/tie-breaker";

const SAMPLE = 256;
/** With fewer distinct scores than this in a sample, most comparisons would go to the lottery. */
const FEW_SCORES = 16;

function mostlyTied(score: Float64Array): boolean {
  if (score.length < 4 * SAMPLE) return false;
  const seen = new Set<number>();
  for (let i = 0; i < SAMPLE && seen.size < FEW_SCORES; i++)
    seen.add(score[Math.floor((i * score.length) / SAMPLE)]);
  return seen.size < FEW_SCORES;
}

/** Whole scores, each with a fraction below ½ added that falls with the draw; absent if a score is not whole. */
function withDraws(
  { listStart, program }: Market,
  score: Float64Array,
  lottery: TieBreaker,
): Float64Array | undefined {
  const keys = new Float64Array(score.length);
  // A draw is a signed number of 32 bits.
  const fraction = (draw: number): number => 0.25 - draw / 2 ** 33;
  for (let a = 0; a + 1 < listStart.length; a++) {
    const single = lottery.isSingle ? fraction(lottery.draw(a, 0)) : NaN;
    for (let c = listStart[a], end = listStart[a + 1]; c < end; c++) {
      const s = score[c];
      if (s > Math.floor(s)) return undefined;
      keys[c] = s + (lottery.isSingle ? single : fraction(lottery.draw(a, program[c])));
    }
  }
  return keys;
}

/**
 * The market with the lottery drawn into its scores, where these are a few classes. The order is
 * the same, since keys that round to one number still go to the lottery, but it is quicker to compare.
 */
export function withLotteryDrawn(market: Market, lottery: TieBreaker): Market {
  if (lottery.supplied || market.sharedCaps || !mostlyTied(market.score)) return market;
  const drawn = withScores(market, (score) => withDraws(market, score, lottery) ?? score);
  // The open quota's keys also guide the order in which applicants propose.
  return { ...drawn, score: quotasOf(drawn)[openQuota(drawn)].score, priority: undefined };
}
