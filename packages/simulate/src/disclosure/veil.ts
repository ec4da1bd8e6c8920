// The cell key method: Hundepool and others, "Handbook on Statistical Disclosure Control", chapter 5.
import type { StudyBlur, StudyEstimate } from "@adm/core";
import { scramble } from "@adm/core/authoring";
import { roundStep, roundToStep } from "@adm/core/numeric";
import { MINIMUM_COUNT } from "../figures/small-counts";
import type { Cell } from "./cells";
import { wordsOf } from "./secret";

/**
 * A count's noise is an even draw up to `flat` either way, plus a normal one. Its standard deviation is
 * 2.2, and 2.6 with the rounding. The flat top keeps large errors rare, and the tails leave no bound.
 */
const NOISE = { flat: 2.8, normal: 1.5 };
/** The margin is about four times that error. A share of 50 people is within 10 points 19 times in 20. */
const BLUR: StudyBlur = { step: 5, margin: 10, smallestGroup: 50 };

/** What stands between a study's exact figures and their reader. */
export interface Veil {
  /** Absent where figures pass unchanged. */
  readonly blur?: StudyBlur;
  /** How many people a count can be off by. */
  readonly margin: number;
  /** Each applicant's key. */
  readonly keys: Int32Array;
  /** The figure for a cell. `ceiling` is a number that the reader knows it cannot exceed, such as its seats. */
  count(cell: Cell, ceiling?: number): number;
  /** The figure for a mean, sum or index that one person can move by about `unit`. */
  estimate(value: number, unit: number, key: number): StudyEstimate;
  /** The noise that belongs to a key, in people. */
  noise(key: number): number;
  /** Whether a published count is enough to show what needs `people` in public, and anyone otherwise. */
  isEnough(count: number, people: number): boolean;
}

/** The veil of an internal summary. */
export function noVeil(applicants: number): Veil {
  return {
    margin: 0,
    keys: new Int32Array(applicants),
    count: ({ people }) => people,
    estimate: (value) => ({ value, margin: 0 }),
    noise: () => 0,
    isEnough: (count) => count > 0,
  };
}

/** The veil of a public summary. A figure depends on the secret and the people in it, and on nothing else. */
export function cellKeyVeil(secret: string, idHashes: Int32Array): Veil {
  const words = wordsOf(secret);
  const keyed = (bits: number, first: number): number =>
    scramble(scramble(bits ^ words[first]) + words[first + 1]);
  const keys = new Int32Array(idHashes.length);
  for (let a = 0; a < keys.length; a++) keys[a] = keyed(idHashes[a], 0);

  // Keys add up, so they are scrambled again: the noise of a union owes nothing to that of its parts.
  function noise(key: number): number {
    const mixed = keyed(key, 2);
    // Box and Muller's normal draw. Two words give its radius 52 bits, and a third gives its angle.
    const radius = ((keyed(mixed, 4) >>> 6) * 2 ** 26 + (keyed(mixed, 5) >>> 6) + 0.5) / 2 ** 52;
    const normal =
      Math.sqrt(-2 * Math.log(radius)) * Math.cos((Math.PI * keyed(mixed, 6)) / 2 ** 31);
    return NOISE.normal * normal + (NOISE.flat * keyed(mixed, 1)) / 2 ** 31;
  }

  return {
    blur: BLUR,
    margin: BLUR.margin,
    keys,
    noise,
    count({ people, key }, ceiling = Infinity) {
      // An empty cell stays 0, so any other figure proves that someone is there. Under a known
      // ceiling of a few, that would prove a count of a few.
      if (people === 0 || Math.max(people, ceiling) < MINIMUM_COUNT) return 0;
      return Math.max(0, BLUR.step * Math.round((people + noise(key)) / BLUR.step));
    },
    estimate: (value, unit, key) => ({
      value: roundToStep(value + unit * noise(key), roundStep(2 * unit)),
      margin: roundToStep(BLUR.margin * unit, roundStep(unit / 2), Math.ceil),
    }),
    isEnough: (count, people) => count >= people,
  };
}
