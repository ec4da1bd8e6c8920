import { AdmError, type Data, type Market, type RunOptions, type Seed } from "@adm/core";
import {
  checked,
  dataSchema,
  finiteNumber,
  matchColumn,
  optionsSchema,
  plural,
  quote,
  runEntries,
  seedOption,
  wholeNumber,
} from "@adm/core/authoring";
import { levelOption, sequence } from "@adm/core/numeric";
import { type Programs, programsIn, readAllocation } from "@adm/matching";
import * as v from "valibot";
import { type CohortData, prepareCohort } from "../cohort/cohort";
import { cohortTable } from "../inputs/cohort-tables";
import { checkPolicy, type Policy } from "../policy/policy";
import { allApplicants, balanceOf, Comparer, type CausalEffect, effectOf } from "./comparisons";
import { AdmissionEffects, type AtRisk, type EffectsContent } from "./effects-result";
import {
  BY_CUTOFF,
  BY_LOTTERY,
  DEFAULT_DRAWS,
  type ExperimentKinds,
  type Experiments,
  findExperiments,
  refuseUnfollowed,
} from "./experiments";
import { ApplicantRecords } from "./records";

/** An estimate needs this many with an offer and this many without, so that it gives nobody away. */
const FEWEST_ON_A_SIDE = 10;

/** Options of {@link admissionEffects}. */
export interface AdmissionEffectsOptions extends RunOptions {
  /** The policy under which the cohort was admitted; the applications' own scores by default. */
  readonly policy?: Policy;
  /** A column of the applicants, or of the cohort's `outcomes` table. Those without an offer need it too. */
  readonly outcome: string;
  /** The programs whose effect is wanted: a rule on the programs' columns, one id, or several. */
  readonly treatment: Programs;
  /** A column like `outcome` with the program where each applicant enrolled, or a blank for none. */
  readonly enrolled?: string;
  /**
   * The real offers (`applicant`, `program`). Give them, or the real numbers as the policy's
   * `lottery`, wherever a lottery decided seats. Otherwise the offers are those under `seed`.
   */
  readonly official?: Data;
  /** The applicants' columns to test for balance. By default, all numbers and all categories of up to 10 levels. */
  readonly traits?: readonly string[];
  /** A column of the applicants, within whose levels outcomes may be correlated; the policy's `families` by default. */
  readonly cluster?: string;
  /** Which experiments to use; `"both"` by default. */
  readonly experiments?: ExperimentKinds;
  /** How many lotteries give the chances, the real one included; 50 by default. More only add a little precision. */
  readonly draws?: number;
  /** How many points from a cutoff count as near. By default it follows the scores' spread and number. */
  readonly bandwidth?: number;
  /** The level of the intervals, 0.95 by default. */
  readonly level?: number;
  /** Decides the redrawn lotteries, and the cohort's own unless that is given. */
  readonly seed?: Seed;
}

function treatedPrograms(market: Market, treatment: Programs): Uint8Array {
  const isId =
    typeof treatment === "string" &&
    market.programIds.includes(treatment) &&
    matchColumn(cohortTable(market, "programs"), treatment) === undefined;
  const treated = programsIn(market, isId ? [treatment] : treatment, 'the "treatment"');
  if (treated.includes(1)) return treated;
  throw new AdmError("invalid-option", 'admissionEffects, "treatment": it fits no program.');
}

/** Counts those at risk, and refuses where too few of them have an outcome to compare. */
function countAtRisk(
  { risk, unused }: Experiments,
  offer: Float64Array,
  outcome: Float64Array,
): AtRisk {
  const counts = { total: 0, offered: 0, byLottery: 0, byCutoff: 0 };
  const known = [0, 0];
  risk.forEach((kinds, a) => {
    if (kinds === 0) return;
    counts.total++;
    counts.offered += offer[a];
    if (kinds & BY_LOTTERY) counts.byLottery++;
    if (kinds & BY_CUTOFF) counts.byCutoff++;
    if (!Number.isNaN(outcome[a])) known[offer[a]]++;
  });
  if (Math.min(...known) >= FEWEST_ON_A_SIDE) return counts;
  const needed = `an estimate needs ${FEWEST_ON_A_SIDE} with an offer and ${FEWEST_ON_A_SIDE} without`;
  const cause =
    counts.total === 0
      ? `nobody was at risk of an offer at these programs, by lottery or near a cutoff${unused.length > 0 ? ", in a way that can be used" : ""}`
      : Math.min(counts.offered, counts.total - counts.offered) < FEWEST_ON_A_SIDE
        ? `only ${plural(counts.total, "applicant was", "applicants were")} at risk, and ${needed}`
        : `too few of those at risk have an outcome, and ${needed}. Those who were turned away need one too`;
  throw new AdmError("not-identified", `admissionEffects: ${[cause, ...unused].join("; ")}.`);
}

function checkOptions(
  options: AdmissionEffectsOptions,
): AdmissionEffectsOptions &
  Required<Pick<AdmissionEffectsOptions, "policy" | "experiments" | "draws" | "level" | "seed">> {
  const column = v.optional(v.string());
  const schema = optionsSchema({
    ...runEntries(),
    policy: v.optional(v.unknown(), {}),
    outcome: v.string(),
    treatment: v.union([v.string(), v.array(v.union([v.string(), v.number()]))]),
    enrolled: column,
    official: v.optional(dataSchema()),
    traits: v.optional(v.array(v.string())),
    cluster: column,
    experiments: v.optional(v.picklist(["both", "lotteries", "cutoffs"]), "both"),
    draws: v.optional(wholeNumber(10, 100_000), DEFAULT_DRAWS),
    bandwidth: v.optional(v.pipe(finiteNumber(), v.gtValue(0))),
    level: levelOption(),
    seed: seedOption(),
  });
  const settings = checked(schema, options, "admissionEffects");
  const policy = checkPolicy(settings.policy, "the policy");
  refuseUnfollowed(policy);
  return { ...settings, policy };
}

/**
 * The effect of an offer, and of enrolling, at some programs, against wherever the applicant would
 * otherwise have gone. It compares applicants who had the same chance of the offer, and whom a lottery
 * or a near cutoff then parted: Abdulkadiroğlu, Angrist, Narita and Pathak, "Research Design Meets
 * Market Design" and "Breaking Ties". The result serves as one of a study's `outcomes`.
 *
 * @example
 * const effects = await admissionEffects(cohort, {
 *   policy: { score: "gpa" },
 *   outcome: "credits",
 *   treatment: 'field == "nursing"',
 * });
 * effects.offer.interval;
 */
export async function admissionEffects(
  cohort: CohortData & { readonly outcomes?: Data },
  options: AdmissionEffectsOptions,
): Promise<AdmissionEffects> {
  const settings = checkOptions(options);
  const { policy, seed, level } = settings;
  const cluster = settings.cluster ?? policy.families?.family;
  const prepared = prepareCohort(cohort);
  const { market } = prepared;
  const treated = treatedPrograms(market, settings.treatment);
  const records = new ApplicantRecords(market, cohort.outcomes);
  const outcome = records.numbers(settings.outcome);
  const enrolled =
    settings.enrolled === undefined ? undefined : records.enrolledIn(settings.enrolled, treated);
  const clusters = records.clusters(cluster);
  const lottery = typeof policy.lottery === "object" ? policy.lottery.column : undefined;
  const traits = records.traits(settings.traits, [
    settings.outcome,
    settings.enrolled,
    cluster,
    lottery,
  ]);
  const official = settings.official && readAllocation(market, settings.official);

  const { matching } = await prepared.run(policy, seed, "the policy");
  const experiments = await findExperiments(matching, policy, treated, { ...settings, official });
  const offer = Float64Array.from(official ?? matching.program, (p) => treated[p] ?? 0);
  const atRisk = countAtRisk(experiments, offer, outcome);
  const everyone = allApplicants(matching, treated, offer);
  const adjusted = new Comparer(experiments.stack, clusters);
  const raw = new Comparer(everyone, clusters);
  const effect = (values: Float64Array, cause: Float64Array, what: string): CausalEffect => {
    const found = adjusted.effect(values, cause);
    if (found) return effectOf(found, level);
    const message = `among those at risk who can be compared, chance does not change ${what}.`;
    throw new AdmError("not-identified", `admissionEffects: ${message}`);
  };
  const risky = sequence(offer.length).filter((a) => experiments.risk[a] > 0);
  const missing = outcome.map((value) => Number(Number.isNaN(value)));
  const naive = raw.effect(outcome, offer);
  const content: EffectsContent = {
    outcome: settings.outcome,
    programs: market.programIds.filter((_, p) => treated[p]),
    level,
    bandwidth: settings.bandwidth,
    cluster,
    applicants: everyone.applicant.length,
    atRisk,
    offer: effect(outcome, offer, "who has an offer"),
    enrollment: enrolled && effect(outcome, enrolled, `who is ${quote(settings.enrolled)}`),
    takeUp: enrolled && effect(enrolled, offer, "who has an offer"),
    naive: naive && effectOf(naive, level),
    attrition: {
      missing: risky.filter((a) => missing[a]).length,
      difference: effect(missing, offer, "who has an offer"),
    },
    balance: balanceOf(traits, offer, risky, { adjusted, raw }),
    seeded: experiments.seeded,
    unused: experiments.unused,
  };
  return new AdmissionEffects(content, {
    applicantIds: market.applicantIds,
    offer,
    ...experiments,
  });
}
