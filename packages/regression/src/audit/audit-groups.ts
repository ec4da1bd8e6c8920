import { type ColumnName, type Data, type Model, type RunOptions, type Seed } from "@adm/core";
import {
  checked,
  optionsSchema,
  plural,
  runEntries,
  seedOption,
  wholeNumber,
} from "@adm/core/authoring";
import { levelOption } from "@adm/core/numeric";
import * as v from "valibot";
import { checkClusterCount, checkFailures, describeDraws } from "../bootstrap/resampling";
import { Evaluation } from "../evaluation/evaluate";
import { ranksWithin } from "../evaluation/group-ranks";
import {
  checkModel,
  scoreRows,
  scoringEntries,
  type ScoringOptions,
} from "../evaluation/scored-rows";
import { type Groups, groupsOption } from "../preparation/describe-groups";
import { auditTables, groupVariables, planDraws, withSmallGroupsPooled } from "./audit-design";
import { bootstrapErrors, sandwichErrors, spansOf } from "./audit-errors";
import type { AuditInput } from "./audit-replicate";
import {
  type AuditRows,
  estimateRows,
  groupDensityRows,
  transitionRows,
  type VariableEstimates,
} from "./audit-tables";
import { GroupAudit } from "./group-audit";
import { groupMeans, type GroupVariable, measureColumns } from "./group-means";

const CALLER = "auditGroups";

/** Options of {@link auditGroups}. */
export interface AuditGroupsOptions<Name extends string = string>
  extends ScoringOptions<Name>, RunOptions {
  /** The columns to audit by, each on its own; an inner array crosses its columns. */
  readonly groups?: Groups<Name>;
  /** For each of those, the group that the others are compared with; by default the first in sorted order. */
  readonly baseline?: Readonly<Record<string, string | number>>;
  /**
   * A formula of the outcome on family background alone, which is fitted to these rows, or a model.
   * The terciles of its predictions are audited as the variable `expectedScore`.
   */
  readonly background?: string | Model;
  /** The column, such as the school, whose clusters are drawn whole; single rows by default. */
  readonly cluster?: Name;
  /** The rows that the model was fitted on. With them each replicate refits it, and the errors include its own. */
  readonly training?: Data;
  /** 1,000 by default. With 0 the errors are a regression's robust ones, which take the predictions and ranks as given. */
  readonly replicates?: number;
  /** The confidence level of the intervals; 0.95 by default. */
  readonly level?: number;
  /** The number of classes in the transition matrices; 4 by default. */
  readonly quantiles?: number;
  /** Fixes the draws. */
  readonly seed?: Seed;
}

function describeErrors(
  { refit }: AuditInput,
  replicates: number,
  cluster: string | undefined,
): string[] {
  if (replicates === 0)
    return [
      `Standard errors are ${cluster === undefined ? "robust" : `clustered by ${cluster}`}, with the model and the ranks held fixed.`,
    ];
  const model = refit ? "refitted in each" : 'held fixed; give "training" to refit it';
  const blank = refit?.clusters.codes.filter((code) => code < 0).length ?? 0;
  return [
    `Standard errors from ${describeDraws(replicates, cluster)}, with the model ${model}.`,
    ...(blank > 0
      ? [`${plural(blank, "training row")} missing ${cluster} left out of every refit.`]
      : []),
  ];
}

function describeVariable(
  { variable, spans }: VariableEstimates,
  cluster: string | undefined,
): string[] {
  const blank = variable.codes.filter((code) => code < 0).length;
  const lone = spans.each.filter((count) => count < 2).length;
  const unit = cluster === undefined ? "row" : "cluster";
  return [
    blank > 0
      ? `${plural(blank, "row")} missing ${variable.name}: ranked with the rest, but in none of its groups.`
      : "",
    lone > 0
      ? `No standard errors for ${plural(lone, "group")} of ${variable.name} with a single ${unit}.`
      : "",
  ].filter(Boolean);
}

/**
 * Who gains and who loses if predictions replace the actual scores, as in "What is at stake without
 * high-stakes exams?". For each group it gives the mean error and rank shift and their sizes, the
 * gaps to a baseline group, Kolmogorov-Smirnov tests, transition matrices and densities.
 *
 * @example
 * const audit = await auditGroups(fit, nextYear, {
 *   groups: ["gender", "parentEducation"],
 *   baseline: { gender: "male", parentEducation: "low" },
 *   cluster: "school",
 *   training: pastYears,
 * });
 */
export async function auditGroups<D extends Data>(
  model: Model,
  data: D,
  options: AuditGroupsOptions<ColumnName<D>>,
): Promise<GroupAudit> {
  checkModel(model, CALLER);
  const schema = optionsSchema({
    ...scoringEntries(),
    ...runEntries(),
    groups: v.optional(groupsOption(), []),
    baseline: v.optional(v.record(v.string(), v.union([v.string(), v.number()])), {}),
    background: v.optional(v.custom<string | Model>(() => true)),
    cluster: v.optional(v.string()),
    training: v.optional(v.custom<Data>(() => true)),
    replicates: v.optional(v.union([v.literal(0), wholeNumber(2, 1_000_000)]), 1000),
    level: levelOption(),
    quantiles: v.optional(wholeNumber(2, 20), 4),
    seed: seedOption(),
  });
  const settings = checked(schema, options, CALLER);
  const { cluster, replicates, seed } = settings;
  const columns = [settings.outcome, ...settings.within, ...settings.groups.flat()];
  const { table, training } = auditTables(model, data, columns, settings);
  const [scored] = scoreRows([model], table, settings, CALLER);
  const { actual, predicted, start, rows } = scored;
  const exact = groupVariables(table, scored, settings);
  const shown = exact.map(withSmallGroupsPooled).filter(({ labels }) => labels.length > 0);
  const variables = [...new Set([...exact, ...shown])];
  const draws = planDraws(model, table, rows, {
    cluster,
    training: replicates > 0 ? training : undefined,
  });
  const warnings = checkClusterCount(new Set(draws.clusters).size, cluster, CALLER);
  const input = { actual, predicted, start, variables, seed, ...draws };
  const drawn = replicates > 0 ? await bootstrapErrors(input, replicates, settings) : undefined;
  warnings.push(...checkFailures(drawn?.failures ?? [], replicates, CALLER));

  const rankings = {
    actual,
    predicted,
    actualRanks: ranksWithin(actual, start),
    predictedRanks: ranksWithin(predicted, start),
  };
  const measures = measureColumns(rankings);
  const estimates = variables.map((variable, j) => {
    const means = groupMeans(rankings, variable, new Float64Array(rows.length).fill(1));
    const errors = drawn?.errors[j] ?? sandwichErrors(measures, means, variable, draws.clusters);
    return { variable, means, errors, spans: spansOf(variable, draws.clusters) };
  });
  const parts = estimates.map((each) => estimateRows(each, measures, settings.level));
  const everyone = { name: "all", codes: new Int32Array(rows.length), labels: ["all"] };
  const rowsFor = (chosen: readonly GroupVariable[], isShown: boolean): AuditRows => ({
    means: chosen.flatMap((each) => parts[variables.indexOf(each)].means),
    gaps: chosen.flatMap((each) => parts[variables.indexOf(each)].gaps),
    densities: chosen.flatMap((each) => groupDensityRows(each, measures, isShown)),
    transitions: [everyone, ...chosen].flatMap((each) =>
      transitionRows(rankings, each, settings.quantiles),
    ),
  });
  const notes = [
    describeErrors(input, replicates, cluster),
    warnings,
    ...estimates.slice(0, exact.length).map((each) => describeVariable(each, cluster)),
  ];
  return new GroupAudit(
    rowsFor(exact, false),
    () => rowsFor(shown, true),
    new Evaluation(scored),
    notes.flat(),
  );
}
