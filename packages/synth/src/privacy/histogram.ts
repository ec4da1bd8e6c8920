import {
  AdmError,
  type AnyRow,
  type Cell,
  type ColumnName,
  type Data,
  type Table,
  toTable,
} from "@adm/core";
import { checked, formatNumber, levelsAlone, oneOrMany, plural, quote } from "@adm/core/authoring";
import { countBelow, tally } from "@adm/core/numeric";
import * as v from "valibot";
import { type Bounds, domainOf, type Levels } from "./domain";
import type { Guarantee } from "./noise-budget";
import { clampedNumbers } from "./private-rows";
import { openRelease, type PrivateOptions, PrivateResult, releaseOptions } from "./release";
import { checkNoise, checkStrays } from "./warnings";

const MOST_CELLS = 1_000_000;

/** Counts released with differential privacy. */
export class PrivateHistogram extends PrivateResult {
  /** @internal */
  constructor(
    /**
     * A row for every combination in the domain: the columns, then `count`. A bin of numbers is
     * given by its lower edge. The noise is unbiased, so a count can be negative.
     */
    readonly table: Table<{ count: number } & AnyRow>,
    /** The standard deviation of the noise in each count. */
    readonly standardError: number,
    loss: Guarantee,
  ) {
    super(loss);
  }

  override toString(): string {
    const noise = formatNumber(this.standardError, 3);
    return this.describe(`Counts ± ${noise}`, String(this.table));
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
  if ("levels" in domain) return levelsAlone(rows, name, domain.levels);
  const edges = lowerEdges(domain);
  return Int32Array.from(clampedNumbers(rows, name, domain), (value) =>
    Number.isNaN(value) ? -1 : binOf(edges, value),
  );
}

/**
 * Counts by one or more columns, with noise in every cell of the domain, empty ones too. A row with
 * a missing or unlisted value is counted only if that column's domain says `missing: true`.
 *
 * Each row must follow from its own person's data. A row of a matching does not, since one applicant
 * can displace many: match a sample from a private population instead.
 *
 * @example
 * privateHistogram(applicants, ["gender", "gpa"], {
 *   epsilon: 0.1,
 *   domain: { gender: ["female", "male"], gpa: { min: 1, max: 6, bins: 5 } },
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
  // The rows in no cell are counted too, first. That is free, since each row is in one count.
  const counts = tally(
    cellOfRow.map((cell) => Math.max(cell + 1, 0)),
    size + 1,
  );
  const noisy = budget.measure("counts", counts, 1, settings.maxRows);
  const subject = names.map(quote).join(" by ");
  checkNoise(budget, subject, noisy, false);
  checkStrays(budget, subject, noisy);
  const table = toTable(Object.fromEntries([...labels, ["count", noisy.values.slice(1)]]));
  return new PrivateHistogram(
    table as PrivateHistogram["table"],
    noisy.deviation,
    budget.guarantee,
  );
}
