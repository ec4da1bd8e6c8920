import { AdmError, type Data, type LongCallOptions, type Seed } from "@adm/core";
import {
  checked,
  longCallEntries,
  optionsSchema,
  pacer,
  seedOption,
  wholeNumber,
} from "@adm/core/authoring";
import { type FactorValues, INTERCEPT } from "@adm/core/formula";
import { clamp, levelOption, quantileBands, sequence } from "@adm/core/numeric";
import * as v from "valibot";
import type { MarketData } from "../../allocation/market/create-market";
import { PreferenceBounds, type TermBounds } from "./bounds-result";
import { type CellPlan, findCells } from "./cells";
import { type MomentKinds, Moments, NO_VIOLATION } from "./moments";
import { edgeOfSet, leastObjective } from "./search";
import type { Choices } from "../design/choices";
import { isCohort, nationalRanks } from "../design/cohort";
import { cohortChoices } from "../design/cohort-choices";
import { longChoices } from "../design/long-choices";
import { availableOption } from "../design/menus";
import { type PairColumns, pairsOption } from "../design/pair-columns";
import { readRankedCohort, requireLongOptions } from "../design/read-choices";
import type { PersonColumn } from "../models/rank-ordered-logit";
import { readBundles, shareOneSide } from "../models/revealed-pairs";
import { type Tastes, tastesSchema } from "../models/utility-model";

const CALLER = "preferenceBounds";
const MOST_BANDS = 10;
const PEOPLE_PER_BAND = 200;

/** Options of {@link preferenceBounds}. */
export interface BoundsOptions<Name extends string = string> extends LongCallOptions {
  /**
   * `"independent"`, the default, compares any two programs. The columns `{ major, school }` of a
   * cohort give the two-dimensional model, which compares within a school and within a major.
   */
  readonly tastes?: Exclude<Tastes, "none">;
  /**
   * `"inequalities"`, the default, assumes only that lists are in true order. `"equalities"` assumes
   * that being listed together says nothing about taste shocks; `"both"` uses the two.
   */
  readonly moments?: MomentKinds;
  /**
   * The column of national ranks; in a cohort `nationalRank` by default, if it is there. People of like
   * rank list the same programs, so bands of rank make the bounds much tighter.
   */
  readonly examRank?: Name;
  /** With one table, the column that says whose option each row is. */
  readonly person?: Name;
  /** With one table, the column that says which program each row is. */
  readonly program?: Name;
  /** For a cohort, the columns of an applicant and a program together. */
  readonly pairs?: PairColumns;
  /** Each person's own choice set, as in `rankOrderedLogit`. */
  readonly available?: string | Data;
  /** The confidence level; 0.95 by default. */
  readonly level?: number;
  /** The bootstrap draws behind each critical value; 300 by default. */
  readonly replicates?: number;
  /** Fixes the bootstrap's draws. */
  readonly seed?: Seed;
}

interface Read extends Pick<CellPlan, "programOf" | "programs" | "comparable"> {
  readonly choices: Choices;
  readonly ranks?: Float64Array;
}

function read(
  data: Data | MarketData,
  formula: string,
  options: BoundsOptions & { pairs: PairColumns },
): Read {
  const { tastes, examRank: rank, program } = options;
  const given = { ...options, caller: CALLER };
  if (!isCohort(data)) {
    if (program === undefined || typeof tastes === "object")
      throw new AdmError(
        "invalid-option",
        `${CALLER}: one table needs "program", and takes independent tastes only.`,
      );
    const choices = longChoices(data, formula, { ...given, ...requireLongOptions(given) });
    const { codes, levels } = choices.programs as FactorValues;
    return {
      choices,
      programOf: codes,
      programs: levels.length,
      comparable: () => true,
      ranks: choices.ranks,
    };
  }
  const cohort = readRankedCohort(data, formula, options.pairs);
  const { space } = cohort;
  const bundles = typeof tastes === "object" ? readBundles(space, tastes) : undefined;
  const isRanked = rank !== undefined || space.applicants.columns.has("nationalRank");
  return {
    choices: cohortChoices(cohort, formula, given),
    programOf: sequence(space.programs.rowCount),
    programs: space.programs.rowCount,
    comparable: (first, second) => !bundles || shareOneSide(bundles, first, second),
    ranks: isRanked ? nationalRanks(cohort, rank, CALLER) : undefined,
  };
}

/**
 * Bounds on preferences that hold for strategic lists, since they assume only that nobody lists a worse
 * program above a better one (Fack, Grenet and He, "Beyond Truth-Telling"). The result is a
 * confidence set, which may be empty or unbounded and then says so.
 *
 * It uses the pairs of programs that are most often listed together. The more seldom that is, as with
 * thousands of programs or short lists, the wider the set.
 *
 * @example
 * const bounds = await preferenceBounds(cohort, "rank ~ distance + selectivity");
 * [bounds.status, bounds.lower.distance, bounds.upper.distance];
 */
export async function preferenceBounds<D extends Data | MarketData>(
  data: D,
  formula: string,
  options: BoundsOptions<PersonColumn<D>> = {},
): Promise<PreferenceBounds> {
  const schema = optionsSchema({
    ...longCallEntries(),
    tastes: v.optional(
      v.pipe(
        tastesSchema(),
        v.check((tastes) => tastes !== "none", "bounds need taste shocks."),
      ),
    ),
    moments: v.optional(v.picklist(["inequalities", "equalities", "both"]), "inequalities"),
    examRank: v.optional(v.string()),
    person: v.optional(v.string()),
    program: v.optional(v.string()),
    pairs: pairsOption(),
    available: availableOption(),
    level: levelOption(),
    replicates: v.optional(wholeNumber(20, 2000), 300),
    seed: seedOption(),
  });
  const given = checked(schema, options, CALLER);
  const { choices, ranks, ...programs } = read(
    data,
    formula,
    given as BoundsOptions & { pairs: PairColumns },
  );
  const people = choices.weights.length;
  const bands = ranks ? clamp(Math.floor(people / PEOPLE_PER_BAND), 1, MOST_BANDS) : 1;
  const band = ranks ? quantileBands(ranks, bands) : new Int32Array(people);
  const { cells, terms } = findCells(choices, { ...programs, band, bands }, CALLER);
  const moments = new Moments(cells, terms.length, given.moments, { ...given, people });

  const step = pacer(given, "bounds", terms.length);
  const { x, value } = leastObjective(moments, new Float64Array(terms.length));
  const isEmpty = !moments.accepts(x, value);
  const scales = moments.scales();
  const rows: TermBounds[] = [];
  for (const [j, term] of choices.design.terms.entries()) {
    const k = terms.indexOf(j);
    const edge = async (sign: number): Promise<number> =>
      isEmpty
        ? NaN
        : k < 0
          ? sign * Infinity
          : edgeOfSet(moments, x, k, sign / scales[k], () => step(k));
    if (term !== INTERCEPT)
      rows.push({
        term,
        estimate: k < 0 || value < NO_VIOLATION ? NaN : x[k],
        lower: await edge(-1),
        upper: await edge(1),
      });
  }
  await step(terms.length);
  const varying = terms.map((j) => choices.design.terms[j]);
  const { leftOut } = choices;
  return new PreferenceBounds(
    {
      level: given.level,
      rows,
      varying,
      least: value,
      critical: moments.critical(x),
      isEmpty,
      leftOut,
      withheld: choices.encoding.rare?.terms ?? [],
    },
    moments,
  );
}
