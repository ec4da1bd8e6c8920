import {
  AdmError,
  type Column,
  type Mechanism,
  type Progress,
  type RunOptions,
  Table,
  toTable,
  type WelfareUnit,
} from "@adm/core";
import {
  checked,
  formatNumber,
  formatPercent,
  idColumn,
  labelColumn,
  optionsSchema,
  plural,
  runEntries,
  wholeNumber,
} from "@adm/core/authoring";
import {
  type AdmissionBeliefs,
  createMarket,
  deferredAcceptance,
  type MarketData,
  type PersonColumn,
  stabilityLogit,
  type StrategicLists,
  strategicLists,
  type StrategyOptions,
  type UtilityModel,
  welfareUnit,
} from "@adm/matching";
import { levelOption } from "@adm/core/numeric";
import { POOLED } from "@adm/core/formula";
import { capsOption, strategyEntries } from "@adm/matching/schemas";
import * as v from "valibot";
import { readProfiles } from "../figures/populations";
import { studyEntries } from "../cohort/options";
import { describeStrategy } from "./assumptions";
import { type CapOutcome, placeLists } from "./cap-outcome";
import { type CapDraw, capTables, measure, subsetsOf } from "./cap-tables";
import { equilibriumOption, type EquilibriumOptions, settle } from "./equilibrium";
import { ListCapStudy } from "./list-cap-result";

const CALLER = "listCapStudy";

/** Options of {@link listCapStudy}. */
export interface ListCapOptions<Name extends string = string>
  extends Partial<StrategyOptions<Name>>, RunOptions {
  /** The caps to compare; `Infinity` is no cap. */
  readonly caps: readonly number[];
  /** The cap that the others are compared with. By default it is the one nearest the cohort's longest list. */
  readonly baseline?: number;
  /**
   * A fitted choice model, your own model, or a function of the two rows. By default `stabilityLogit`
   * is fitted to the cohort, on distance and the programs' `selectivity`.
   */
  readonly utilities?: StrategyOptions["utilities"];
  /** A disliked column of the model to count welfare in, or `"utility"`. By default it is `distance`, if the model has it. */
  readonly unit?: string;
  /** Lets beliefs update under each cap until the cutoffs settle. By default they stay fixed, as in the paper. */
  readonly equilibrium?: boolean | EquilibriumOptions;
  /** Columns of the applicants to give figures by. An inner array crosses its columns. */
  readonly groups?: readonly (Name | readonly Name[])[];
  /** The number of equal bands of rank to give figures by; 10 by default. */
  readonly bands?: number;
  /**
   * How many times the taste shocks are drawn; 1 by default. With several, the figures are their means
   * and the intervals come from their spread. With one, the intervals come from the spread of the
   * applicants' changes, and are on the wide side, since one applicant's gain is often another's loss.
   */
  readonly replicates?: number;
  /** The confidence level of the intervals; 0.95 by default. */
  readonly level?: number;
  /** `deferredAcceptance` by default. */
  readonly mechanism?: Mechanism;
}

function usualModel(
  cohort: MarketData,
  options: Pick<StrategyOptions, "examRank" | "available">,
): UtilityModel {
  const has = (data: MarketData["applicants"], name: string): boolean =>
    !!data && toTable(data).columns.has(name);
  const terms = [
    has(cohort.applicants, "homeX") && has(cohort.programs, "campusX") && "distance",
    has(cohort.programs, "selectivity") && "selectivity",
  ].filter(Boolean);
  if (terms.length > 0) return stabilityLogit(cohort, `placed ~ ${terms.join(" + ")}`, options);
  const message = `${CALLER}: give "utilities", such as a fit by stabilityLogit. The default model needs "selectivity" in the programs, or homeX, homeY, campusX and campusY.`;
  throw new AdmError("invalid-option", message);
}

function baselineOf(cohort: MarketData, caps: readonly number[], given?: number): number {
  // This also checks the seats before the long work begins.
  const { listStart, applicantIds } = createMarket(cohort, { scores: "none" });
  if (applicantIds.length === 0)
    throw new AdmError("invalid-data", `${CALLER}: the cohort has no applicants.`);
  if (given !== undefined && !caps.includes(given))
    throw new AdmError(
      "invalid-option",
      `${CALLER}, "baseline": ${given} is not among the caps ${caps.join(", ")}.`,
    );
  const longest = applicantIds.reduce(
    (most, _, a) => Math.max(most, listStart[a + 1] - listStart[a]),
    0,
  );
  return (
    given ??
    caps.reduce((best, cap) => (Math.abs(cap - longest) < Math.abs(best - longest) ? cap : best))
  );
}

function unitOf(
  cohort: MarketData,
  utilities: StrategyOptions["utilities"],
  unit?: string,
): WelfareUnit {
  if (typeof utilities !== "function") return welfareUnit(cohort, utilities, unit);
  if ((unit ?? "utility") === "utility") return { name: "utility", utility: 1 };
  throw new AdmError(
    "invalid-option",
    `${CALLER}, "unit": utilities from a function can only be counted in "utility".`,
  );
}

function describeBeliefs(
  beliefs: AdmissionBeliefs,
  draws: readonly CapDraw[],
  equilibrium?: Required<EquilibriumOptions>,
): string[] {
  if (!equilibrium) return [`Beliefs are the same under every cap. ${beliefs}`];
  const unsettled = [
    ...new Set(draws.filter(({ updates }) => !updates?.settled).map(({ cap }) => cap)),
  ];
  const kept = `Beliefs update under each cap, and stay uncertain by ${formatNumber(equilibrium.uncertainty)} in log rank.`;
  if (unsettled.length === 0) return [kept];
  return [
    kept,
    `The cutoffs did not settle in ${plural(equilibrium.maxIterations, "round")} under the cap of ${unsettled.join(" or ")}; those figures are from the last round.`,
  ];
}

function placementTable(outcomes: readonly CapOutcome[]): ListCapStudy["placements"] {
  const [{ applicantIds, programIds }] = outcomes;
  return new Table([
    ["applicant", idColumn(applicantIds)],
    ...outcomes.map(({ cap, program: codes }): [string, Column] => [
      `cap${cap}`,
      labelColumn(codes, programIds),
    ]),
  ]);
}

/**
 * What a cap on the length of lists costs, by the method of Ekbatani's "Cost of Strategic Play in
 * Centralized School Choice Mechanisms". Under each cap, every applicant submits the list with the
 * highest expected utility and the mechanism places them by national rank. Every cap sees the same taste shocks.
 *
 * @example
 * const study = await listCapStudy(cohort, { caps: [10, 100, 150], utilities: fit, groups: ["gender"] });
 * study.welfare; // the change in kilometers, winners, losers and the unplaced under each cap
 */
export async function listCapStudy<D extends MarketData>(
  cohort: D,
  options: ListCapOptions<PersonColumn<D>>,
): Promise<ListCapStudy> {
  const entries = strategyEntries();
  const schema = optionsSchema({
    ...entries,
    ...runEntries(),
    caps: capsOption(),
    utilities: v.optional(entries.utilities),
    baseline: v.optional(v.number()),
    unit: v.optional(v.string()),
    equilibrium: equilibriumOption(),
    groups: studyEntries().groups,
    bands: v.optional(wholeNumber(1, 1000), 10),
    replicates: v.optional(wholeNumber(1, 1000), 1),
    level: levelOption(),
    mechanism: v.optional(
      v.custom<Mechanism>((value) => typeof value === "function", "expected a mechanism."),
    ),
  });
  const {
    baseline: wanted,
    unit: column,
    equilibrium,
    groups,
    bands,
    replicates,
    level,
    mechanism = deferredAcceptance,
    ...given
  } = checked(schema, options, CALLER);
  const caps = given.caps.toSorted((a, b) => a - b);
  const baseline = baselineOf(cohort, caps, wanted);
  const { examRank, available, seed } = given;
  const strategy = {
    ...given,
    utilities: given.utilities ?? usualModel(cohort, { examRank, available }),
  };
  const unit = unitOf(cohort, strategy.utilities, column);
  const people = cohort.applicants ? toTable(cohort.applicants, { name: "applicants" }) : undefined;
  const known = people && readProfiles(people, groups);

  const play = async (
    draw: number,
    beliefs = given.beliefs,
  ): Promise<{ lists: StrategicLists; outcomes: CapOutcome[] }> => {
    const own = draw === 0 ? seed : `${seed}, draw ${draw}`;
    const onProgress = ({ stage, done, total }: Progress): void =>
      given.onProgress?.({ stage, done: draw * total + done, total: replicates * total });
    const listsUnder = (some: number[], held?: AdmissionBeliefs): Promise<StrategicLists> =>
      strategicLists<MarketData>(cohort, {
        ...strategy,
        caps: some,
        beliefs: held,
        seed: own,
        onProgress,
      });
    const lists = await listsUnder(caps, beliefs);
    const outcomes: CapOutcome[] = [];
    for (const cap of caps) {
      const first = placeLists(lists, cap, mechanism, own);
      const replay = async (held: AdmissionBeliefs): Promise<CapOutcome> =>
        placeLists(await listsUnder([cap], held), cap, mechanism, own);
      outcomes.push(equilibrium ? await settle(first, lists.ranks, equilibrium, replay) : first);
    }
    return { lists, outcomes };
  };
  const { lists, outcomes: first } = await play(0);
  const subsets = subsetsOf(
    lists.ranks,
    bands,
    known ?? readProfiles(lists.at(caps[0]).applicants, groups),
  );
  const byCap = caps.map((): CapDraw[] => []);
  for (let draw = 0; draw < replicates; draw++) {
    const outcomes = draw === 0 ? first : (await play(draw, lists.beliefs)).outcomes;
    outcomes.forEach((outcome, k) =>
      byCap[k].push(measure(outcome, outcomes[caps.indexOf(baseline)], unit.utility, subsets)),
    );
  }
  const source =
    replicates > 1
      ? `${replicates} draws of the taste shocks`
      : "the spread of the applicants' changes in one draw";
  const assumptions = [
    ...describeStrategy(strategy),
    ...describeBeliefs(lists.beliefs, byCap.flat(), equilibrium),
    `The ${formatPercent(level)} intervals come from ${source}. They take the utilities, beliefs and programs as known.`,
    ...(subsets.some(({ group }) => group === POOLED)
      ? [`Groups of fewer than 5 applicants are pooled in ${POOLED}.`]
      : []),
  ];
  return new ListCapStudy(
    {
      applicants: lists.ranks.length,
      baseline,
      unit,
      assumptions,
      ...capTables(byCap, subsets, level),
    },
    placementTable(first),
  );
}
