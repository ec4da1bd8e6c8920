import type { Market } from "@adm/core";

const SAMPLE = 512;
const LEVELS = 256;
/** Lists of this length get a band for each level, and shorter ones fewer in proportion. */
const LONG_LIST = 64;

/** An applicant's first choice that can admit them. */
function firstOpen({ listStart, score }: Market, a: number): number {
  let c = listStart[a];
  while (Number.isNaN(score[c]) && c + 1 < listStart[a + 1]) c++;
  return c;
}

/** The applicants by level, where 2 to the power of `shift` levels make one band. */
function byBand(levels: Uint8ClampedArray, shift: number): Int32Array {
  const next = new Int32Array(LEVELS + 1);
  for (let a = 0; a < levels.length; a++) next[(levels[a] >> shift) + 1]++;
  for (let band = 0; band < LEVELS; band++) next[band + 1] += next[band];
  const order = new Int32Array(levels.length);
  for (let a = 0; a < levels.length; a++) order[next[levels[a] >> shift]++] = a;
  return order;
}

/**
 * The applicants, roughly from the highest first-choice score down. Deferred acceptance gives the
 * same result in any order, but in this one few who are held are displaced later. Short lists get
 * few bands, since reading memory in order then matters more.
 */
export function visitingOrder(market: Market): Int32Array {
  const { listStart, score, priority } = market;
  const count = listStart.length - 1;
  // Tiers differ between programs and leave wide gaps in the keys, so the points are the better guide.
  const points = priority?.score ?? score;
  const rows = priority?.rows;
  const sign = priority?.first === "lowest" ? -1 : 1;
  const pointsAt = (c: number): number => sign * points[rows === undefined ? c : rows[c]];
  const sample = new Float64Array(Math.min(count, SAMPLE))
    .map((_, i, { length }) => pointsAt(listStart[Math.floor((i * count) / length)]))
    .filter(Number.isFinite)
    .sort();
  // The levels span all but the top 1/128 and the bottom 1/16 of the sample; the rest are clamped.
  const [low, median] = [sample[sample.length >> 4], sample[sample.length >> 1]];
  // A few keys far above the rest, as for siblings, must not squeeze the others into one level.
  const high = Math.min(
    sample[sample.length - 1 - (sample.length >> 7)],
    median > low ? median + 3 * (median - low) : Infinity,
  );
  const scale = LEVELS / (high - low);
  const levels = new Uint8ClampedArray(count);
  for (let a = 0; a < count; a++) levels[a] = (high - pointsAt(firstOpen(market, a))) * scale;
  const shift = Math.max(0, Math.round(Math.log2((LONG_LIST * count) / (score.length + 1))));
  return byBand(levels, shift);
}
