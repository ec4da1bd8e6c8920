import { AdmError, type ColumnName, type Data, toTable } from "@adm/core";
import {
  checked,
  formatNumber,
  optionsSchema,
  plural,
  Printable,
  quote,
} from "@adm/core/authoring";
import { FEWEST_PEOPLE } from "@adm/core/formula";
import * as v from "valibot";
import { measurementsOf } from "../preparation/measurements";
import { splitValues, strataOf } from "../preparation/strata";
import { type Alternative, kolmogorovSmirnov } from "./kolmogorov-smirnov";

const MOST_EXACT = 400_000_000;

/** Options of {@link ksTest}. */
export interface KsTestOptions<Name extends string = string> {
  /** A column with two labels. The first in sorted order is the first sample. */
  readonly by: Name;
  /** `"greater"` asks whether the first sample's distribution function lies above the second's. */
  readonly alternative?: Alternative;
  /** By default the p-value is exact, ties included, where the sizes multiply to under 10,000. */
  readonly exact?: boolean;
}

/** The result of {@link ksTest}. */
export class KsTest extends Printable {
  /** The largest gap between the two distribution functions. */
  readonly statistic: number;
  readonly pValue: number;
  readonly exact: boolean;

  /** @internal */
  constructor(
    readonly groups: readonly string[],
    readonly sizes: readonly number[],
    /** Rows with a blank value or group. */
    readonly leftOut: number,
    test: Pick<KsTest, "statistic" | "pValue" | "exact">,
  ) {
    super();
    this.statistic = test.statistic;
    this.pValue = test.pValue;
    this.exact = test.exact;
  }

  /** The test, unless a group has under 5 rows: the statistic would then be somebody's rank. */
  toJSON(): object {
    return this.isSmall ? { note: String(this) } : { ...this };
  }

  private get isSmall(): boolean {
    return this.sizes.some((size) => size < FEWEST_PEOPLE);
  }

  override toString(): string {
    if (this.isSmall)
      return `Kolmogorov-Smirnov test, not shown: a group has fewer than ${FEWEST_PEOPLE} rows. Read its statistic and pValue.`;
    const samples = this.groups.map((group, k) => `${group} (${plural(this.sizes[k], "row")})`);
    const kind = this.exact ? "exact" : "asymptotic";
    return [
      `Kolmogorov-Smirnov test of ${samples.join(" against ")}`,
      `D = ${formatNumber(this.statistic)}, ${kind} p = ${formatNumber(this.pValue, 3)}`,
      ...(this.leftOut > 0 ? [`Left out: ${plural(this.leftOut, "row")} with blanks.`] : []),
    ].join("\n");
  }
}

/**
 * The Kolmogorov-Smirnov test that two groups have the same distribution. It takes rows as
 * independent, so its p-value is too small where they are clustered.
 *
 * @example
 * ksTest(students, "exam", { by: "gender" }).pValue;
 */
export function ksTest<D extends Data>(
  data: D,
  column: ColumnName<D>,
  options: KsTestOptions<ColumnName<D>>,
): KsTest {
  const schema = optionsSchema({
    by: v.string(),
    alternative: v.optional(v.picklist(["two-sided", "greater", "less"])),
    exact: v.optional(v.boolean()),
  });
  const { by, alternative, exact } = checked(schema, options, "ksTest");
  const table = toTable(data, { only: [column, by] });
  const strata = strataOf(table, [by]);
  const parts = splitValues(measurementsOf(table, column), strata);
  const groups = strata.labels.filter((_, k) => parts[k].length > 0);
  if (groups.length !== 2) {
    const message = `ksTest: it compares 2 groups, but ${quote(by)} has ${groups.length} with values.`;
    throw new AdmError("invalid-data", message);
  }
  const [x, y] = parts.filter((part) => part.length > 0);
  if (exact && x.length * y.length > MOST_EXACT) {
    const message = `ksTest: an exact p-value needs the sizes to multiply to at most ${MOST_EXACT.toLocaleString("en-US")}.`;
    throw new AdmError("limit-exceeded", message);
  }
  const leftOut = table.rowCount - x.length - y.length;
  const test = kolmogorovSmirnov(x, y, alternative, exact);
  return new KsTest(groups, [x.length, y.length], leftOut, test);
}
