import {
  AdmError,
  type ColumnName,
  type Data,
  type EstimateRow,
  type Estimates,
  type Model,
  type RegressionSummary,
  type RunOptions,
  type Seed,
  type Table,
  toTable,
} from "@adm/core";
import {
  checked,
  numberColumn,
  optionsSchema,
  plural,
  Printable,
  quote,
  runEntries,
  runReplicates,
  seedOption,
  tableOf,
  wholeNumber,
} from "@adm/core/authoring";
import { formatEstimates } from "@adm/core/model";
import { levelOption, normalCdf, quantiles, standardDeviation } from "@adm/core/numeric";
import * as v from "valibot";
import { eachRow } from "../evaluation/folds";
import { learnerOf, refitTable } from "../evaluation/learner-of";
import { strataOf } from "../preparation/strata";
import { baselinesOf, refitCoefficients } from "./refit-coefficients";
import { checkClusterCount, checkFailures, describeDraws } from "./resampling";

/** Options of {@link bootstrap}. */
export interface BootstrapOptions<Name extends string = string> extends RunOptions {
  /** The column whose clusters are drawn whole. By default the fit's own cluster, or else single rows. */
  readonly cluster?: Name;
  /** 1,000 by default. */
  readonly replicates?: number;
  /** Fixes the draws. */
  readonly seed?: Seed;
  /** For each replicate the clusters to use, in place of random ones, as when repeating another program's run. */
  readonly draws?: readonly (readonly (string | number)[])[];
}

/** A fit's coefficients with standard errors and percentile intervals from a bootstrap. */
export class BootstrapEstimates extends Printable implements RegressionSummary {
  /** Those of the fit itself. */
  readonly coefficients: Readonly<Record<string, number>>;
  /** The standard deviation of each term over the refits. */
  readonly standardErrors: Readonly<Record<string, number>>;
  readonly outcome?: string;
  readonly rowCount?: number;
  readonly absorbed?: RegressionSummary["absorbed"];
  readonly withheld: readonly string[];
  readonly errors = "bootstrap";

  /** @internal */
  constructor(
    fit: Omit<RegressionSummary, "tidy" | "standardErrors">,
    /** A column for each term and a row for each refit; missing where a refit lacked the term. */
    readonly replicates: Table<Record<string, number | null>>,
    /** What was drawn, and any warnings. They print with the estimates. */
    readonly notes: readonly string[],
  ) {
    super();
    this.coefficients = fit.coefficients;
    this.outcome = fit.outcome;
    this.rowCount = fit.rowCount;
    this.absorbed = fit.absorbed;
    this.withheld = fit.withheld ?? [];
    const errors = Object.keys(fit.coefficients).map((term) => [
      term,
      standardDeviation(this.drawsOf(term)),
    ]);
    this.standardErrors = Object.freeze(Object.fromEntries(errors));
  }

  /** `term`, `estimate`, `standardError`, `statistic`, its normal `pValue`, and the percentiles `lower` and `upper`. */
  tidy(options: { readonly level?: number } = {}): Table<EstimateRow> {
    const { level } = checked(optionsSchema({ level: levelOption() }), options, "tidy");
    const rows = Object.entries(this.coefficients).map(([term, estimate]) => {
      const standardError = this.standardErrors[term];
      const statistic = estimate / standardError;
      const [lower, upper] = quantiles(this.drawsOf(term), [(1 - level) / 2, (1 + level) / 2]);
      return {
        term,
        estimate,
        standardError,
        statistic,
        pValue: 2 * normalCdf(-Math.abs(statistic)),
        lower,
        upper,
      };
    });
    return toTable(rows);
  }

  /** The rows of `tidy()`, without the terms that rest on fewer than 5 rows. */
  toJSON(): object {
    const estimates = this.tidy()
      .toRows()
      .filter(({ term }) => !this.withheld.includes(term));
    return { estimates, notes: this.notes };
  }

  override toString(): string {
    return [formatEstimates(this.tidy(), this.withheld), ...this.notes].join("\n");
  }

  private drawsOf(term: string): Float64Array {
    return (this.replicates.column(term) as Float64Array).filter((value) => !Number.isNaN(value));
  }
}

/** The cluster that a fit was given. */
function ownCluster(fit: Model): string | undefined {
  const clusters = fit.learner?.clusters ?? [];
  if (clusters.length < 2) return clusters[0];
  throw new AdmError(
    "invalid-option",
    'bootstrap: the fit has two clusters, so say which to draw with "cluster".',
  );
}

function countDraws(
  draws: readonly (readonly (string | number)[])[],
  labels: readonly string[],
): Float64Array[] {
  const codes = new Map(labels.map((label, code) => [label, code]));
  return draws.map((drawn) => {
    const counts = new Float64Array(labels.length);
    for (const label of drawn) {
      const code = codes.get(String(label));
      if (code === undefined)
        throw new AdmError(
          "invalid-option",
          `bootstrap, "draws": there is no cluster ${quote(label)}.`,
        );
      counts[code]++;
    }
    return counts;
  });
}

/**
 * Refits a model on clusters drawn with replacement from its training rows (Efron and Tibshirani,
 * "An Introduction to the Bootstrap"), and reports how its coefficients vary.
 *
 * @example
 * (await bootstrap(fit, students, { cluster: "school" })).standardErrors.gpa;
 */
export async function bootstrap<D extends Data>(
  fit: Model & Pick<Estimates, "coefficients">,
  data: D,
  options: BootstrapOptions<ColumnName<D>> = {},
): Promise<BootstrapEstimates> {
  const schema = optionsSchema({
    cluster: v.optional(v.string()),
    replicates: v.optional(wholeNumber(2, 1_000_000), 1000),
    seed: seedOption(),
    draws: v.optional(v.pipe(v.array(v.array(v.union([v.string(), v.number()]))), v.minLength(2))),
    ...runEntries(),
  });
  const settings = checked(schema, options, "bootstrap");
  const learner = learnerOf(fit, "bootstrap");
  const terms = Object.keys(fit.coefficients ?? {});
  if (terms.length === 0)
    throw new AdmError("invalid-option", "bootstrap: the fit has no coefficients.");
  const { cluster = ownCluster(fit), seed } = settings;
  const table = refitTable(fit, data, [cluster]);
  const strata = cluster === undefined ? undefined : strataOf(table, [cluster]);
  const clusters = strata
    ? { codes: strata.codes, count: strata.labels.length }
    : eachRow(table.rowCount);
  const warnings = checkClusterCount(clusters.count, cluster, "bootstrap");
  const draws = settings.draws && countDraws(settings.draws, strata?.labels ?? []);
  const count = draws?.length ?? settings.replicates;
  const input = {
    learner,
    table,
    clusters,
    cluster,
    terms,
    baselines: baselinesOf(terms, fit),
    seed,
    draws,
  };
  const results: Float64Array[] = [];
  const failures: string[] = [];
  const reference = { module: "@adm/regression/tasks", export: "refitCoefficients" };
  await runReplicates(
    "bootstrap",
    { task: refitCoefficients, reference, input, count },
    (result) => (typeof result === "string" ? failures.push(result) : results.push(result)),
    settings,
  );
  const blank = clusters.codes.filter((code) => code < 0).length;
  const notes = [
    `From ${describeDraws(count, cluster)}.`,
    ...(blank > 0 ? [`${plural(blank, "row")} missing ${cluster} left out of every draw.`] : []),
    ...warnings,
    ...checkFailures(failures, count, "bootstrap"),
  ];
  const columns = terms.map(
    (term, j) => [term, numberColumn(results.map((result) => result[j]))] as const,
  );
  return new BootstrapEstimates(fit, tableOf(Object.fromEntries(columns)), notes);
}
