// Tiers, scores and tie-breaks are packed into one number for each choice, its key, so that every
// mechanism compares a single number. Results read the parts from `Priority` instead.
import type { First, Quota } from "@adm/core";
import { argsort } from "@adm/core/numeric";

/** A ranking of the choices: the keys, and the parts that they stand for. */
export type Ranked = Pick<Quota, "score" | "priority">;

/** Packed keys are whole numbers below this. Multiples of it are added for what goes before the tiers. */
export const KEY_RANGE = 2 ** 40;
/** Added where a sibling has been placed at the school. */
export const SIBLING = KEY_RANGE;
/** The key of a guaranteed place in a quota that its holder is not eligible for. */
export const ANY_SEAT = 2 * KEY_RANGE;
/** Added at a guaranteed place. */
export const GUARANTEED = 3 * KEY_RANGE;
/** Added for each stage still to come, where stages compete for a program. */
export const STAGE = 4 * KEY_RANGE;

const SCALES = [1, 10, 100, 1000, 10_000, 1_000_000];

/** Whole numbers from 0 up to but not including `range`, with NaN for none. */
interface Codes {
  readonly codes: Float64Array;
  readonly range: number;
}

/** One criterion of an order. */
export interface Criterion {
  readonly values: Float64Array | Uint8Array;
  readonly first: First;
}

/** Each value's position among the distinct values. An applicant's repeated value is sorted once. */
function distinctPositions(values: Criterion["values"]): Codes {
  const runs = new Float64Array(values.length);
  let count = 0;
  for (let c = 0, last = NaN; c < values.length; c++) {
    if (values[c] === last || Number.isNaN(values[c])) continue;
    last = values[c];
    runs[count++] = last;
  }
  const order = argsort(runs.subarray(0, count));
  let range = 0;
  for (let i = 0, last = NaN; i < count; i++) {
    if (runs[order[i]] !== last) range++;
    last = runs[order[i]];
    runs[order[i]] = range - 1;
  }
  const codes = new Float64Array(values.length).fill(NaN);
  for (let c = 0, run = -1, last = NaN; c < values.length; c++) {
    if (Number.isNaN(values[c])) continue;
    if (values[c] !== last) run++;
    last = values[c];
    codes[c] = runs[run];
  }
  return { codes, range: Math.max(1, range) };
}

/** Values with few decimals, as whole numbers. Marks and points mostly are such, and need no sorting. */
function scaledDecimals(values: Criterion["values"]): Codes | undefined {
  const codes = new Float64Array(values.length);
  for (const scale of SCALES) {
    let [least, most, c] = [Infinity, -Infinity, 0];
    for (; c < values.length; c++) {
      const whole = Math.floor(values[c] * scale + 0.5);
      if (whole / scale !== values[c] && !Number.isNaN(whole)) break;
      codes[c] = whole;
      if (whole < least) least = whole;
      if (whole > most) most = whole;
    }
    if (c < values.length) continue;
    if (!(most >= least && most - least < KEY_RANGE)) return undefined;
    if (least !== 0) for (c = 0; c < codes.length; c++) codes[c] -= least;
    return { codes, range: most - least + 1 };
  }
  return undefined;
}

function codesOf({ values, first }: Criterion): Codes {
  const { codes, range } = scaledDecimals(values) ?? distinctPositions(values);
  if (first === "lowest") for (let c = 0; c < codes.length; c++) codes[c] = range - 1 - codes[c];
  return { codes, range };
}

/** Keys that order choices by the first criterion, then by the second, and so on. Any NaN gives NaN. */
export function packKeys(criteria: readonly Criterion[]): Float64Array {
  let keys = codesOf(criteria[0]);
  for (const criterion of criteria.slice(1)) {
    let next = codesOf(criterion);
    const overflows = (): boolean => keys.range * next.range > Number.MAX_SAFE_INTEGER;
    if (overflows()) keys = distinctPositions(keys.codes);
    if (overflows()) next = distinctPositions(next.codes);
    const { codes } = keys;
    const { codes: digits, range: base } = next;
    for (let c = 0; c < codes.length; c++) codes[c] = codes[c] * base + digits[c];
    keys = { codes, range: keys.range * base };
  }
  return (keys.range > KEY_RANGE ? distinctPositions(keys.codes) : keys).codes;
}

/** A choice's score in points; NaN where it cannot admit. */
export function pointsAt({ score, priority }: Ranked, c: number): number {
  if (!priority || Number.isNaN(score[c])) return score[c];
  return priority.score[priority.rows?.[c] ?? c] ?? NaN;
}

/** Every choice's score in points. */
export function pointsOf(ranked: Ranked): Float64Array {
  return ranked.priority ? ranked.score.map((_, c) => pointsAt(ranked, c)) : ranked.score;
}
