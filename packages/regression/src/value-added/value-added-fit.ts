import {
  type Data,
  filter,
  type GroupEffect,
  type RegressionSummary,
  type Table,
  toTable,
  type ValueAddedResult,
} from "@adm/core";
import {
  codesIn,
  formatNumber,
  formatTable,
  gather,
  labelsOf,
  numberColumn,
  plural,
  tableOf,
  tableOfRows,
  textColumn,
} from "@adm/core/authoring";
import { encodeRows, FEWEST_PEOPLE, linearPredictor } from "@adm/core/formula";
import {
  type EstimateParts,
  isConfidential,
  type ModelKind,
  type ModelParts,
  ParametricModel,
  type SaveOptions,
} from "@adm/core/model";
import { normalQuantile } from "@adm/core/numeric";

/** How many groups print at each end. */
const PRINTED = 5;

/** What the rows say of each group, before shrinkage. */
export interface GroupParts {
  /** The name of each group. */
  readonly names: readonly string[];
  /** Its number of rows. */
  readonly counts: Float64Array;
  /** Its mean residual. */
  readonly raw: Float64Array;
  /** The share of that which is kept. */
  readonly reliability: Float64Array;
  /** The variance that the error in the coefficients adds to `raw`. */
  readonly rawVariance: Float64Array;
}

/** What a {@link ValueAddedFit} is made from. */
export interface ValueAddedParts extends ModelParts, EstimateParts {
  /** The checked options of the call. */
  readonly options: { readonly group: string; readonly level: number };
  /** The standard deviation of the groups' true effects. */
  readonly groupSd: number;
  /** That of the rows within a group. */
  readonly residualSd: number;
  /** The number of groups, small ones included. */
  readonly groupCount: number;
  /** The groups, of which a saved fit keeps those of 5 rows or more. */
  readonly groups: GroupParts;
}

function groupTable({ groups, groupSd, options }: ValueAddedParts): Table<GroupEffect> {
  const { names, counts, raw, reliability, rawVariance } = groups;
  const effect = raw.map((value, g) => value * reliability[g]);
  const sd = reliability.map((share) => groupSd * Math.sqrt(1 - share));
  const error = sd.map((own, g) => Math.sqrt(own ** 2 + reliability[g] ** 2 * rawVariance[g]));
  const critical = normalQuantile((1 + options.level) / 2);
  return tableOf<GroupEffect>({
    group: textColumn(names),
    n: numberColumn(counts),
    raw: numberColumn(raw),
    reliability: numberColumn(reliability),
    effect: numberColumn(effect),
    sd: numberColumn(sd),
    standardError: numberColumn(error),
    lower: numberColumn(effect.map((value, g) => value - critical * error[g])),
    upper: numberColumn(effect.map((value, g) => value + critical * error[g])),
  });
}

function withoutSmall(groups: GroupParts): GroupParts {
  const kept = [...groups.names.keys()].filter((g) => groups.counts[g] >= FEWEST_PEOPLE);
  return {
    names: kept.map((g) => groups.names[g]),
    counts: gather(groups.counts, kept),
    raw: gather(groups.raw, kept),
    reliability: gather(groups.reliability, kept),
    rawVariance: gather(groups.rawVariance, kept),
  };
}

/** A regression with a random intercept, as {@link valueAdded} returns it. */
export class ValueAddedFit
  extends ParametricModel<ValueAddedParts>
  implements ValueAddedResult, RegressionSummary
{
  readonly kind = "value-added";
  readonly group: string;
  readonly groupSd: number;
  /** The standard deviation of the rows within a group, given the terms. */
  readonly residualSd: number;
  /** The share of the unexplained variance that lies between groups. */
  readonly intraclassCorrelation: number;
  readonly level: number;
  /**
   * A row for each group, in sorted order. One of fewer than 5 rows would give its people away, so
   * it is in this table alone: it is not printed, plotted or saved, and `predict` takes it as average.
   */
  readonly groups: Table<GroupEffect>;
  readonly errors: string;
  readonly statistics: Readonly<Record<string, number>>;
  readonly notes: readonly string[];

  /** @internal */
  constructor(kind: ModelKind, parts: ValueAddedParts) {
    super(kind, parts, parts.options, [parts.options.group]);
    const { groupSd, residualSd, groupCount, options } = parts;
    this.group = options.group;
    this.groupSd = groupSd;
    this.residualSd = residualSd;
    this.intraclassCorrelation = groupSd ** 2 / (groupSd ** 2 + residualSd ** 2);
    this.level = options.level;
    this.groups = groupTable(parts);
    this.errors = `from a random intercept for ${options.group}`;
    this.statistics = { Groups: groupCount, "Group SD": groupSd, "Residual SD": residualSd };
    this.notes =
      groupSd > 0
        ? []
        : ["The groups differ no more than chance would make them, so every effect is 0."];
  }

  /** The terms' prediction plus the group's effect. A group that is new or small counts as average. */
  predict(data: Data): Float64Array {
    const out = this.predictWithoutGroups(data);
    const { names, raw, reliability } = withoutSmall(this.parts.groups);
    const groups = labelsOf(toTable(data, { only: [this.group] }), this.group);
    codesIn(groups, names).forEach((g, row) => {
      if (g >= 0) out[row] += raw[g] * reliability[g];
      else if (groups.codes[row] < 0) out[row] = NaN;
    });
    return out;
  }

  /** What each row is expected to reach in an average group. */
  predictWithoutGroups(data: Data): Float64Array {
    const rows = encodeRows(this.encoding, data);
    const slopes = new Map(Object.entries(this.coefficients));
    return linearPredictor(
      rows,
      rows.terms.map((term) => slopes.get(term) ?? 0),
    );
  }

  override toString(): string {
    const { groupCount } = this.parts;
    const ranked = filter(this.groups, ({ n }) => n >= FEWEST_PEOPLE)
      .toRows()
      .sort((a, b) => b.effect - a.effect);
    const small = groupCount - ranked.length;
    const ends = ranked.filter((_, at) => at < PRINTED || at >= ranked.length - PRINTED);
    const table = formatTable(tableOfRows(["group", "n", "raw", "effect", "lower", "upper"], ends));
    const heading = ends.length < ranked.length ? "The highest and lowest effects" : "Effects";
    const [groupSd, residualSd, share] = [
      this.groupSd,
      this.residualSd,
      this.intraclassCorrelation,
    ].map((value) => formatNumber(value));
    return this.describe({
      title: "Value added",
      facts: [`${plural(groupCount, "level")} of ${this.group}; a random intercept by REML`],
      body: [this.estimatesText(), ends.length > 0 ? `${heading}:\n${table}` : ""],
      measures: [`group SD ${groupSd}; residual SD ${residualSd}; intraclass correlation ${share}`],
      notes: [
        small > 0
          ? `Not shown: ${plural(small, "group")} of fewer than ${FEWEST_PEOPLE} rows.`
          : "",
        ...this.notes,
      ],
    });
  }

  protected override content(options: SaveOptions): object {
    const { groups } = this.parts;
    return {
      ...super.content(options),
      groups: isConfidential(options) ? groups : withoutSmall(groups),
    };
  }
}
