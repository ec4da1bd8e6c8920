import type { Market } from "@adm/core";

const SAMPLE = 512;
const LEVELS = 256;
/** Lists of this length get a band for each level, and shorter ones fewer in proportion. */
const LONG_LIST = 64;

/** Each applicant's first-choice score as a level, from 0 for the highest. */
function levelsOf(
  listStart: Int32Array,
  score: Float64Array,
  high: number,
  scale: number,
): Uint8ClampedArray {
  const levels = new Uint8ClampedArray(listStart.length - 1);
  for (let a = 0; a < levels.length; a++) {
    let c = listStart[a];
    while (Number.isNaN(score[c]) && c + 1 < listStart[a + 1]) c++;
    levels[a] = (high - score[c]) * scale;
  }
  return levels;
}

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
export function visitingOrder({ listStart, score }: Market): Int32Array {
  const count = listStart.length - 1;
  const sample = new Float64Array(Math.min(count, SAMPLE))
    .map((_, i, { length }) => score[listStart[Math.floor((i * count) / length)]])
    .filter(Number.isFinite)
    .sort();
  const high = sample[sample.length - 1 - (sample.length >> 7)];
  const scale = LEVELS / (high - sample[sample.length >> 4]);
  const shift = Math.max(0, Math.round(Math.log2((LONG_LIST * count) / (score.length + 1))));
  return byBand(levelsOf(listStart, score, high, scale), shift);
}
