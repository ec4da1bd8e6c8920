import { once } from "@adm/core/authoring";

// An applicant's situation under a policy is one small number: the band of the rank received, the
// move from the baseline, and envy. Every count in a study is a set of situations.

/** The ranks in each band. Band 0 is the unplaced, so band `b` is `BAND_NAMES[b - 1]`. */
export const BAND_NAMES = ["1", "2", "3", "4 to 5", "6 or lower"];

const MOVES = ["none", "up", "down", "in", "out"] as const;
const BANDS = 6;

/** How many situations there are. */
export const SITUATIONS = 60;

/** A situation spelled out. A move `in` gains a place, and a move `out` loses one. */
export interface Situation {
  readonly band: number;
  readonly move: (typeof MOVES)[number];
  readonly envious: boolean;
}

/**
 * The situation of someone who received `rank` (0 for no place). `standing` orders their placements
 * as they do, from 1 for the best and with 0 for none; `baseline` is their standing under the baseline.
 */
export function situationOf(
  rank: number,
  standing: number,
  baseline: number,
  envious: number,
): number {
  // Comparisons count as 0 or 1 here, because branches on people's results cannot be predicted.
  const band = Math.min(rank, 4) + Number(rank > 5);
  const hadNone = Number(baseline === 0);
  const hasNone = Number(standing === 0);
  const within = Number(standing < baseline) + 2 * Number(standing > baseline);
  const move = (1 - hadNone) * (1 - hasNone) * within + Number(hadNone !== hasNone) * (3 + hasNone);
  return (move * BANDS + band) * 2 + Number(rank !== 1) * envious;
}

/** The situations that meet a condition. */
export function situationsWhere(holds: (situation: Situation) => boolean): number[] {
  return Array.from({ length: SITUATIONS }, (_, code) => code).filter((code) =>
    holds({
      band: (code >> 1) % BANDS,
      move: MOVES[Math.floor(code / (2 * BANDS))],
      envious: code % 2 === 1,
    }),
  );
}

/** The counts that a study reports, besides those of the rank bands. */
const MEASURES = {
  placed: ({ band }) => band > 0,
  unplaced: ({ band }) => band === 0,
  firstChoice: ({ band }) => band === 1,
  envious: ({ envious }) => envious,
  winners: ({ move }) => move === "up" || move === "in",
  losers: ({ move }) => move === "down" || move === "out",
  unchanged: ({ move }) => move === "none",
  newlyPlaced: ({ move }) => move === "in",
  newlyUnplaced: ({ move }) => move === "out",
} satisfies Record<string, (situation: Situation) => boolean>;

/** The name of a count. */
export type MeasureName = keyof typeof MEASURES;

/** The situations of each count. */
export const measureSituations = /* @__PURE__ */ once(() => {
  const sets = Object.entries(MEASURES).map(([name, holds]) => [name, situationsWhere(holds)]);
  return Object.fromEntries(sets) as Record<MeasureName, number[]>;
});
