import { type Data, type MechanismOptions, select, toTable } from "@adm/core";
import {
  checked,
  dataSchema,
  isRecord,
  matchColumn,
  once,
  optionsSchema,
  pacer,
  quote,
  wholeNumber,
} from "@adm/core/authoring";
import { levelOption } from "@adm/core/numeric";
import { type AllocationAudit, auditMatching, readAllocation } from "@adm/matching";
import * as v from "valibot";
import { checkSecret } from "../disclosure/secret";
import { causalOutcomesOf } from "../effects/in-study";
import { loadAdmissionEffects } from "../effects/saved-effects";
import { checkOutcomeNames } from "../figures/measures";
import type { Profiles } from "../figures/populations";
import { tally } from "../figures/tally";
import { OutcomePredictor } from "../predictions/outcomes";
import { estimateEffects } from "../uncertainty/effects";
import { type CohortData, prepareCohort, type PrepareCohortOptions } from "../cohort/cohort";
import { placementsOf } from "../cohort/findings";
import { type ApplicantColumn, studyEntries, type StudyOptions } from "../cohort/options";
import { checkPolicies, type Policy, type PolicyWithOptions } from "../policy/policy";
import type { PolicyRun } from "../policy/run-policy";
import { Study } from "./study";

const REPLICATES = { least: 10, most: 1_000_000 };

/** Options of {@link comparePolicies}. All but the functions and tables among them can come from JSON. */
export interface ComparePoliciesOptions<
  Column extends string = string,
  PolicyName extends string = string,
  OutcomeName extends string = string,
  Own extends MechanismOptions = MechanismOptions,
>
  extends StudyOptions<Column, OutcomeName>, PrepareCohortOptions {
  /** The policies by name. The first is the baseline; one with no `score` uses the applications' own. */
  readonly policies: Readonly<Record<PolicyName, Policy | PolicyWithOptions<Own>>>;
  /** The real offers (`applicant`, `program`), to measure how many of them the baseline reproduces, and why not the rest. */
  readonly official?: Data;
  /** How many other lotteries and resampled cohorts give the intervals: 0 (the default), or 10 or more. */
  readonly replicates?: number;
  /** The level of the intervals; 0.95 by default. */
  readonly level?: number;
  /**
   * At least 16 characters, from which the noise of the public figures is made. By default it comes
   * from the lists and their scores. Give one where those are public, or may be corrected later.
   */
  readonly secret?: string;
  /** Says in the report that the cohort is generated. */
  readonly generated?: boolean;
}

/** The baseline against the real offers. An office's own `quota` column need not name the baseline's quotas. */
function auditOf(
  { matching }: PolicyRun,
  official: Data,
  { groupings }: Profiles,
): AllocationAudit {
  const table = toTable(official, { name: "official" });
  const kept = table.columnNames.filter((name) => name !== matchColumn(table, "quota"));
  const own = groupings.filter(
    ({ columns, programColumns }) => columns.length === 1 && !programColumns,
  );
  return auditMatching(
    matching,
    kept.length < table.columnNames.length ? select(table, kept) : official,
    { groups: own.map(({ name }) => name) },
  );
}

/** The schema entries of {@link ComparePoliciesOptions}. */
export function comparisonEntries(): ReturnType<typeof studyEntries> & {
  policies: v.GenericSchema<object>;
  official: v.OptionalSchema<v.GenericSchema<Data>, undefined>;
  replicates: v.OptionalSchema<v.GenericSchema<number>, 0>;
  level: ReturnType<typeof levelOption>;
  secret: v.OptionalSchema<v.UnknownSchema, undefined>;
  generated: v.OptionalSchema<v.GenericSchema<boolean>, false>;
  listsTrimmed: v.OptionalSchema<v.GenericSchema<boolean>, undefined>;
} {
  const enough = (count: number): boolean => count === 0 || count >= REPLICATES.least;
  return {
    ...studyEntries(),
    policies: v.custom<object>(isRecord, "expected an object with a key for each policy."),
    official: v.optional(dataSchema()),
    replicates: v.optional(
      v.pipe(
        wholeNumber(0, REPLICATES.most),
        v.check(enough, `intervals need at least ${REPLICATES.least}.`),
      ),
      0,
    ),
    level: levelOption(),
    secret: v.optional(v.unknown()),
    generated: v.optional(v.boolean(), false),
    listsTrimmed: v.optional(v.boolean()),
  };
}

/**
 * Runs admissions under each policy, and compares each with the first: who gets in, who wins and who
 * loses, overall and by group. All policies share one lottery, so that only the rules differ.
 *
 * @example
 * const study = await comparePolicies({ applicants, programs, applications }, {
 *   policies: { current: { score: "0.6 * gpa + 0.4 * exam" }, noExam: { score: "gpa" } },
 *   groups: ["gender", "income"],
 * });
 * study.placements; // applicant, current, noExam
 */
export async function comparePolicies<
  Cohort extends CohortData,
  PolicyName extends string,
  OutcomeName extends string = never,
  Own extends MechanismOptions = MechanismOptions,
>(
  data: Cohort,
  options: ComparePoliciesOptions<ApplicantColumn<Cohort>, PolicyName, OutcomeName, Own>,
): Promise<Study<PolicyName, OutcomeName>> {
  const settings = checked(optionsSchema(comparisonEntries()), options, "comparePolicies");
  const { seed, generated, replicates, level, listsTrimmed } = settings;
  const secret = checkSecret(settings.secret);
  const policies = checkPolicies(settings.policies);
  checkOutcomeNames([...settings.outcomes.keys()]);
  const step = pacer(settings, "policies", policies.size);

  const cohort = prepareCohort(data, { listsTrimmed });
  const { market } = cohort;
  const profiles = cohort.profiles(settings.groups);
  const offered = settings.official && readAllocation(market, settings.official);
  const opened = await OutcomePredictor.open(settings.outcomes, [loadAdmissionEffects]);
  const predictors = opened.filter(({ model }) => !model.effect);
  const estimated = opened.filter(({ model }) => model.effect);
  const runs: PolicyRun[] = [];
  for (const [name, policy] of policies)
    await step(runs.push(await cohort.run(policy, seed, `policy ${quote(name)}`)));

  const { placements, outcomes } = await placementsOf(market, runs, [...predictors, ...estimated]);
  const causal = await causalOutcomesOf({ market, runs, profiles, seed }, estimated, settings);
  const tallies = once(() => placements.map((each) => tally(profiles, each, placements[0])));
  const names = [...policies.keys()];
  const found = {
    cohort,
    market,
    seed,
    secret: secret === undefined ? cohort.secret : (): string => secret,
    generated,
    profiles,
    names,
    runs,
    placements,
    outcomes,
    causal,
    tallies,
    official: offered && {
      program: offered,
      audit: auditOf(runs[0], settings.official as Data, profiles),
    },
  };
  if (replicates === 0 || runs.length === 1) return new Study({ ...found, effects: [] });
  const { effects, redrawn } = await estimateEffects(found, predictors, settings);
  return new Study({ ...found, effects, uncertainty: { replicates, level, redrawn } });
}
