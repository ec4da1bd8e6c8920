import type { Market } from "@adm/core";

const BANDS = 64;
const SAMPLE = 1024;

/**
 * The applicants, roughly from the highest first-choice score down. Deferred acceptance gives the
 * same result in any order, but in this one few who are held are displaced later.
 */
export function visitingOrder({ listStart, score }: Market): Int32Array {
  const count = listStart.length - 1;
  const sample = new Float64Array(Math.min(count, SAMPLE))
    .map((_, i, { length }) => score[listStart[Math.floor((i * count) / length)]])
    .filter(Number.isFinite)
    .sort();
  const trimmed = sample.length >> 7;
  const high = sample[sample.length - 1 - trimmed];
  const scale = BANDS / (high - sample[trimmed]);
  const band = new Uint8Array(count);
  const next = new Int32Array(BANDS + 1);
  for (let a = 0; a < count; a++) {
    const below = listStart[a] < score.length ? (high - score[listStart[a]]) * scale : BANDS;
    band[a] = below < BANDS ? (below > 0 ? below : 0) : BANDS - 1;
    next[band[a] + 1]++;
  }
  for (let b = 0; b < BANDS; b++) next[b + 1] += next[b];
  const order = new Int32Array(count);
  for (let a = 0; a < count; a++) order[next[band[a]]++] = a;
  return order;
}
