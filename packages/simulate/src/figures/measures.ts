import { AdmError } from "@adm/core";
import { quote } from "@adm/core/authoring";
import type { FigureRow } from "./row-types";
import type { Figures } from "./tally";

/** The columns of a table of figures. Each outcome's mean follows them, under its own name. */
export const FIGURE_COLUMNS = {
  applicants: (f) => f.applicants,
  placed: (f) => f.placed,
  placedShare: (f) => f.placed / f.applicants,
  firstChoice: (f) => f.firstChoice,
  firstChoiceShare: (f) => f.firstChoice / f.applicants,
  meanRank: (f) => f.rankSum / f.placed,
  winners: (f) => f.winners,
  losers: (f) => f.losers,
  unchanged: (f) => f.unchanged,
  newlyPlaced: (f) => f.newlyPlaced,
  newlyUnplaced: (f) => f.newlyUnplaced,
  envious: (f) => f.envious,
} satisfies Record<keyof FigureRow, (figures: Figures) => number>;

/** The names of those columns. */
export const FIGURE_NAMES = Object.keys(FIGURE_COLUMNS) as (keyof FigureRow)[];

const TAKEN = [
  "policy",
  "grouping",
  "level",
  "applicant",
  "program",
  "netWinners",
  "lotterySeats",
  "aboveSeats",
  "splitFamilies",
  "closedPrograms",
  "admitted",
  "cutoff",
];

/** Refuses an outcome whose name a table of figures uses already. */
export function checkOutcomeNames(names: readonly string[]): void {
  const taken = names.find((name) => Object.hasOwn(FIGURE_COLUMNS, name) || TAKEN.includes(name));
  if (taken === undefined) return;
  const message = `A study's tables have a column ${quote(taken)} already. Give the outcome another name.`;
  throw new AdmError("invalid-option", message);
}

/** One row of a table of figures. */
export function figureRow(figures: Figures, outcomes: readonly string[]): FigureRow {
  return Object.fromEntries([
    ...Object.entries(FIGURE_COLUMNS).map(([name, of]) => [name, of(figures)]),
    ...outcomes.map((name, o) => [name, figures.outcomes[o]]),
  ]) as FigureRow;
}
