import type { Table, Task } from "@adm/core";
import { chanceReader, type Curves } from "../beliefs/chances";
import { type Admissions, portfolioSolver } from "../portfolio/portfolio";
import { type CohortLists, readCohort } from "../design/cohort";
import { readMenus } from "../design/menus";
import type { PairColumns } from "../design/pair-columns";
import { personalUtilities, type UtilitySource } from "./personal-utilities";

/** The applicants in one replicate. */
export const BATCH = 250;

/** Everything that decides the lists, as data that can travel to a worker. */
export interface BestListsInput extends UtilitySource {
  readonly applicants: Table;
  readonly programs: Table;
  readonly pairs: PairColumns;
  readonly ranks: Float64Array;
  readonly curves: Curves;
  /** Each program's position in `curves`. */
  readonly positions: Int32Array;
  readonly available?: string | Table;
  readonly caps: readonly number[];
  readonly admissions: Admissions;
  readonly cost: number;
}

/** Some applicants' lists under one cap, one after another. */
export interface ListBatch {
  readonly applicants: Int32Array;
  readonly lengths: Int32Array;
  readonly program: Int32Array;
  readonly utility: Float64Array;
  readonly chance: Float64Array;
}

/** The applicants and programs of the input, with no lists yet. */
function openCohort({ applicants, programs, pairs }: BestListsInput): CohortLists {
  return readCohort({ applicants, programs, applications: [] }, pairs);
}

/** Each replicate finds one batch of applicants' best lists, under every cap. */
export const bestLists: Task<BestListsInput, ListBatch[]> = (input) => {
  const { ranks, positions, caps, cost } = input;
  const cohort = openCohort(input);
  const utilities = personalUtilities(cohort, input, "strategicLists");
  const menus = readMenus(cohort, input.available);
  const readChances = chanceReader(input.curves);
  const solve = portfolioSolver(input.admissions, positions.length);
  const highest = Math.max(...caps);
  const believed = new Float64Array(positions.length);
  const p = input.available === undefined ? believed : new Float64Array(positions.length);
  return (replicate) => {
    const applicants = utilities.order.slice(replicate * BATCH, (replicate + 1) * BATCH);
    const lists = caps.map(() => ({
      lengths: new Int32Array(applicants.length),
      program: [] as number[],
      utility: [] as number[],
      chance: [] as number[],
    }));
    applicants.forEach((a, at) => {
      const u = utilities.of(a);
      readChances(ranks[a], positions, believed);
      if (p !== believed) {
        p.fill(0);
        for (const j of menus.menu(a)) p[j] = believed[j];
      }
      const optima = solve(u, p, highest, cost);
      lists.forEach(({ lengths, program, utility, chance }, k) => {
        lengths[at] = Math.min(caps[k], optima.longest);
        for (const j of optima.choices(lengths[at])) {
          program.push(j);
          utility.push(u[j]);
          chance.push(p[j]);
        }
      });
    });
    return lists.map(({ lengths, program, utility, chance }) => ({
      applicants,
      lengths,
      program: new Int32Array(program),
      utility: new Float64Array(utility),
      chance: new Float64Array(chance),
    }));
  };
};
