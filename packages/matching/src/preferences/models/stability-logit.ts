import { AdmError, type Data } from "@adm/core";
import { checked, dataSchema, numbersOf } from "@adm/core/authoring";
import { countBelow, sequence } from "@adm/core/numeric";
import * as v from "valibot";
import type { MarketData } from "../../allocation/market/create-market";
import { readAllocation } from "../../allocation/audit/official-seating";
import { deferredAcceptance } from "../../allocation/mechanisms/deferred-acceptance";
import { ChoiceFit } from "./choice-fit";
import type { Choices } from "../design/choices";
import { type CohortLists, nationalRanks, readCohort, requireSeats } from "../design/cohort";
import { cohortChoices } from "../design/cohort-choices";
import { availableOption } from "../design/menus";
import type { Assumption } from "../logit/choice-likelihood";
import { type ChoiceModelOptions, choiceModelSchema, fitChoices } from "./fit-choices";
import { withOutside } from "../logit/list-assumptions";
import { choiceModelKind, type PersonColumn } from "./rank-ordered-logit";

const CALLER = "stabilityLogit";

/** Options of {@link stabilityLogit}. */
export interface StabilityLogitOptions<
  Name extends string = string,
> extends ChoiceModelOptions<Name> {
  /**
   * The applicants' column of national ranks, where 1 is the best. By default it is `nationalRank`,
   * or else the order of the applications' scores, if each applicant has only one.
   */
  readonly examRank?: Name;
  /**
   * In place of `examRank`, every applicant's score at every program, listed or not, as arithmetic such as
   * `"exam + 2 * sameCity"`. Higher has priority.
   */
  readonly score?: string;
  /** Who was placed where: `applicant` and `program`. By default deferred acceptance runs on the lists. */
  readonly placements?: Data;
  /**
   * The programs' column of published cutoffs, as a rank or a score to match, and blank where there
   * was room. Give it with `placements` when the applicants are only a sample of the market.
   */
  readonly cutoff?: string;
  /** Takes the unplaced to prefer going nowhere, with utility 0, to all that they could have had. */
  readonly outside?: boolean;
  /** The programs open to each applicant: a condition, or a table of `applicant` and `program`. */
  readonly available?: string | Data;
}

/** An applicant's score at each of some programs, or their one score at all of them. */
type Scores = (applicant: number, programs: Int32Array) => Float64Array | number;

interface Cutoffs {
  readonly placed: Int32Array;
  readonly cutoff: Float64Array;
  /** 1 where someone with exactly the cutoff was refused, so that a lottery decided. */
  readonly tied: Uint8Array;
}

function readScores(cohort: CohortLists, rank?: string, score?: string): Scores {
  if (score === undefined) {
    const ranks = nationalRanks(cohort, rank, CALLER);
    return (applicant) => -ranks[applicant];
  }
  if (rank !== undefined)
    throw new AdmError("invalid-option", `${CALLER}: give "examRank" or "score", not both.`);
  const { inputs, at } = cohort.space.expression(score);
  cohort.space.refuseBlanks(inputs, "applicant");
  cohort.space.refuseBlanks(inputs, "program");
  return cohort.space.sideOf(inputs) === "applicant"
    ? (applicant) => at(applicant, sequence(1))[0]
    : at;
}

function scoreAt(scores: Scores, applicant: number, program: number): number {
  const found = scores(applicant, Int32Array.of(program));
  return typeof found === "number" ? found : found[0];
}

/** The lowest score placed at each program, or −∞ where it has room. */
function lowestAdmitted(seats: Int32Array, placed: Int32Array, scores: Scores): Float64Array {
  const free = seats.slice();
  const lowest = new Float64Array(seats.length).fill(Infinity);
  placed.forEach((j, a) => {
    if (j < 0) return;
    free[j]--;
    lowest[j] = Math.min(lowest[j], scoreAt(scores, a, j));
  });
  return lowest.map((value, j) => (free[j] > 0 ? -Infinity : value));
}

function publishedCutoffs(
  { space }: CohortLists,
  options: StabilityLogitOptions,
): Float64Array | undefined {
  if (options.cutoff === undefined) return undefined;
  if (!options.placements)
    throw new AdmError("invalid-option", `${CALLER}: "cutoff" needs "placements" too.`);
  const sign = options.score === undefined ? -1 : 1;
  return numbersOf(space.programs, options.cutoff).map((value) =>
    Number.isNaN(value) ? -Infinity : sign * value,
  );
}

function findCutoffs(cohort: CohortLists, scores: Scores, options: StabilityLogitOptions): Cutoffs {
  const { market } = cohort;
  const { placements } = options;
  const published = publishedCutoffs(cohort, options);
  if (!published) requireSeats(cohort, CALLER);
  const { listStart, program, seats } = market;
  const score = new Float64Array(program.length);
  market.applicantIds.forEach((_, a) => {
    const own = scores(a, program.subarray(listStart[a], listStart[a + 1]));
    if (typeof own === "number") score.fill(own, listStart[a], listStart[a + 1]);
    else score.set(own, listStart[a]);
  });
  const placed = placements
    ? readAllocation(market, placements)
    : deferredAcceptance({ ...market, score, lotteryOnly: undefined }).program;
  const cutoff = published ?? lowestAdmitted(seats, placed, scores);
  const tied = new Uint8Array(seats.length);
  placed.forEach((own, a) => {
    for (let c = listStart[a]; c < listStart[a + 1] && program[c] !== own; c++)
      if (score[c] === cutoff[program[c]]) tied[program[c]] = 1;
  });
  return { placed, cutoff, tied };
}

/** `bestOfFeasible` where each applicant has one score. The choice sets then nest, from the easiest program on. */
function bestOfNested(
  choices: Choices,
  score: Float64Array,
  { placed, cutoff, tied }: Cutoffs,
  outside: boolean,
): Assumption {
  const nowhere = choices.design.optionCount - 1;
  const meets = (person: number, j: number): boolean =>
    j === nowhere || score[person] > cutoff[j] || (score[person] === cutoff[j] && !tied[j]);
  let last: { menu?: Int32Array; byCutoff: Int32Array; cutoffs: Float64Array } = {
    byCutoff: new Int32Array(0),
    cutoffs: new Float64Array(0),
  };
  return {
    menuKind: choices.menuKind,
    longestMenu: choices.longestMenu + 1,
    turn: score,
    menu: (person) => withOutside(choices, choices.menu(person)),
    add(person, _, to, weight) {
      const menu = choices.menu(person);
      if (menu !== last.menu) {
        const sorted = menu.toSorted((a, b) => cutoff[a] - cutoff[b] || tied[a] - tied[b] || a - b);
        const byCutoff = outside ? Int32Array.from([nowhere, ...sorted]) : sorted;
        last = {
          menu,
          byCutoff,
          cutoffs: Float64Array.from(byCutoff, (j) => cutoff[j] ?? -Infinity),
        };
      }
      const { byCutoff } = last;
      const own = placed[person] < 0 && outside ? nowhere : placed[person];
      if (own < 0 || !meets(person, own) || !byCutoff.includes(own)) return 0;
      let count = countBelow(last.cutoffs, score[person]);
      while (count < byCutoff.length && meets(person, byCutoff[count])) count++;
      if (count < 2) return 0;
      to.addAgainstFirst(own, byCutoff, count, weight);
      return 1;
    },
  };
}

/** Each applicant's place beats every other program whose cutoff they meet. */
function bestOfFeasible(
  choices: Choices,
  scores: Scores,
  { placed, cutoff, tied }: Cutoffs,
  outside: boolean,
): Assumption {
  const nowhere = choices.design.optionCount - 1;
  const beaten = new Int32Array(nowhere + 1);
  return {
    menuKind: choices.menuKind,
    longestMenu: choices.longestMenu + 1,
    menu: (person) => withOutside(choices, choices.menu(person)),
    add(person, menu, to, weight) {
      const own = placed[person];
      const score = scores(person, menu.subarray(0, -1));
      let count = 0;
      let isSure = own < 0 && outside;
      for (let k = 0; k < menu.length - 1; k++) {
        const j = menu[k];
        const points = typeof score === "number" ? score : score[k];
        // Who would win a lottery is unknown, and the logit stays right on the rest of the set.
        if (!(points > cutoff[j] || (points === cutoff[j] && !tied[j]))) continue;
        if (j === own) isSure = true;
        else beaten[count++] = j;
      }
      if (outside && own >= 0) beaten[count++] = nowhere;
      if (!isSure || count === 0) return 0;
      to.add(Int32Array.of(own < 0 ? nowhere : own), beaten.subarray(0, count), weight);
      return 1;
    },
  };
}

/**
 * Estimates preferences from placements alone, which is right for strategic lists too (Fack, Grenet and
 * He, "Beyond Truth-Telling"). In a stable match each applicant has their favorite among the
 * programs whose cutoff they meet, so this is a logit on those sets. It is biased to the extent
 * that the match is not stable: under a tight cap, or where cutoffs were hard to foresee.
 *
 * The name before the formula's `~` is only a label. Applicants whose place a lottery decided are
 * not used, nor are the unplaced without `outside`; the result counts them.
 *
 * @example
 * stabilityLogit(cohort, "placed ~ distance + selectivity + major", { examRank: "nationalRank" });
 */
export function stabilityLogit<D extends MarketData>(
  cohort: D,
  formula: string,
  options: StabilityLogitOptions<PersonColumn<D>> = {},
): ChoiceFit {
  const schema = choiceModelSchema({
    examRank: v.optional(v.string()),
    score: v.optional(v.string()),
    placements: v.optional(dataSchema()),
    cutoff: v.optional(v.string()),
    outside: v.optional(v.boolean(), false),
    available: availableOption(),
  });
  const given = checked(schema, options, CALLER);
  const { outside } = given;
  const lists = readCohort(cohort, given.pairs);
  const choices = cohortChoices(lists, formula, { ...given, caller: CALLER });
  const scores = readScores(lists, given.examRank, given.score);
  const cutoffs = findCutoffs(lists, scores, given);
  const assumption =
    choices.menuKind && typeof scores(0, sequence(1)) === "number"
      ? bestOfNested(
          choices,
          choices.weights.map((_, a) => scoreAt(scores, a, 0)),
          cutoffs,
          outside,
        )
      : bestOfFeasible(choices, scores, cutoffs, outside);
  const parts = fitChoices(CALLER, choices, assumption, given, {
    assumption: "stability",
    outside,
    tastes: "independent",
  });
  return new ChoiceFit(choiceModelKind, parts);
}
