import { AdmError, type Cell, type ColumnName, type Data, type Table, toTable } from "@adm/core";
import { checked, formatNumber, oneOrMany, plural } from "@adm/core/authoring";
import { countBelow } from "@adm/core/numeric";
import * as v from "valibot";
import { describeLoss, type PrivacyLoss } from "./accountant";
import { type Bounds, domainOf, type Levels } from "./domain";
import { clampedNumbers, levelCodes } from "./private-rows";
import { openRelease, type PrivateOptions, PrivateResult, releaseOptions } from "./release";

const MOST_CELLS = 1_000_000;

/** Counts released with differential privacy. */
export class PrivateHistogram extends PrivateResult {
  constructor(
    /**
     * A row for every combination in the domain: the columns, then `count`. A bin of numbers is
     * given by its lower edge. The noise is unbiased, so a count can be negative.
     */
    readonly table: Table,
    /** The standard deviation of the noise in each count. */
    readonly standardError: number,
    loss: PrivacyLoss,
  ) {
    super(loss);
  }

  override toString(): string {
    const noise = formatNumber(this.standardError, 3);
    return `Counts ± ${noise}, private at ${describeLoss(this)}\n${this.table}`;
  }
}

function lowerEdges({ min, max, bins = 10 }: Bounds): number[] {
  return Array.from({ length: bins }, (_, bin) =>
    Number((min + ((max - min) * bin) / bins).toPrecision(15)),
  );
}

/** The position of the last of the sorted edges that is at most `value`, or 0. */
export function binOf(edges: ArrayLike<number>, value: number): number {
  return Math.max(0, countBelow(edges, value, true) - 1);
}

function axisOf(domain: Levels | Bounds): Cell[] {
  const cells = "levels" in domain ? domain.levels : lowerEdges(domain);
  return domain.missing ? [...cells, null] : [...cells];
}

function codesOf(rows: Table, name: string, domain: Levels | Bounds): Int32Array {
  if ("levels" in domain) return levelCodes(rows, name, domain);
  const edges = lowerEdges(domain);
  return Int32Array.from(clampedNumbers(rows, name, domain), (value) =>
    Number.isNaN(value) ? -1 : binOf(edges, value),
  );
}

/**
 * Counts by one or more columns, with noise in every cell of the domain, empty ones too. A row with
 * a missing or unlisted value is counted only if that column's domain says `missing: true`.
 *
 * @example
 * privateHistogram(offers, ["gender", "rank"], {
 *   epsilon: 0.01,
 *   domain: { gender: ["female", "male"], rank: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10] },
 * }).table;
 */
export function privateHistogram<D extends Data>(
  data: D,
  columns: ColumnName<D> | readonly ColumnName<D>[],
  options: PrivateOptions<ColumnName<D>>,
): PrivateHistogram {
  const column = v.pipe(v.string(), v.notValue("count", 'rename the column "count".'));
  const names = [...new Set(checked(oneOrMany(column), columns, "privateHistogram, columns"))];
  const settings = releaseOptions(options, "privateHistogram");
  const domains = names.map((name) => domainOf(settings.domain, name));
  const axes = domains.map(axisOf);
  const size = axes.reduce((product, axis) => product * axis.length, 1);
  if (size > MOST_CELLS) {
    const message = `privateHistogram: the domain has ${plural(size, "cell")}, and the limit is 1,000,000.`;
    throw new AdmError("limit-exceeded", message);
  }
  const { rows, budget } = openRelease(data, names, settings, "privateHistogram");

  const cellOfRow = new Int32Array(rows.rowCount);
  let stride = size;
  const labels = axes.map((axis, j): [string, Cell[]] => {
    stride /= axis.length;
    const codes = codesOf(rows, names[j], domains[j]);
    const missing = domains[j].missing ? (axis.length - 1) * stride : -size;
    for (let row = 0; row < codes.length; row++)
      if (cellOfRow[row] >= 0) cellOfRow[row] += codes[row] < 0 ? missing : codes[row] * stride;
    const at = (_: unknown, cell: number): Cell => axis[Math.floor(cell / stride) % axis.length];
    return [names[j], Array.from({ length: size }, at)];
  });
  const counts = new Float64Array(size);
  for (const cell of cellOfRow) if (cell >= 0) counts[cell]++;

  const { values, deviation } = budget.measure("counts", counts, 1, settings.maxRows);
  const table = toTable(Object.fromEntries([...labels, ["count", values]]));
  return new PrivateHistogram(table, deviation, budget.guarantee);
}
