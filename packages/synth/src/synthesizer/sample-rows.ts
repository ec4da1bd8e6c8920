import { AdmError, type Random, type Table } from "@adm/core";
import { plural } from "@adm/core/authoring";
import { decodeCells, drawValues, decodedTable } from "../layout/decode";
import type { Layout } from "../layout/layout";
import { breaks } from "../layout/stated-rules";
import { type Condition, evidenceOf } from "./conditions";
import type { CellGenerator } from "../layout/generator";

const LARGEST_BATCH = 65_536;
/** Beyond a method's `maxTries`, this many rows may be drawn for each that is asked for. */
const TRIES_PER_ROW = 50;

/** The rows that keep the inequalities, the range of each computed column, and the conditions. */
function acceptedRows(
  layout: Layout,
  values: readonly Float64Array[],
  conditions: ReadonlyMap<number, Condition>,
): Int32Array {
  let rows = new Int32Array(values[0].length).map((_, row) => row);
  for (const ordering of layout.orderings)
    rows = rows.filter((row) => !breaks(ordering, values, row));
  for (const { field } of layout.linearRules) {
    const { lows, highs } = layout.fields[field];
    const [least, most] = [lows[1], highs[highs.length - 1]];
    rows = rows.filter((row) => !(values[field][row] < least || values[field][row] > most));
  }
  for (const [field, condition] of conditions)
    rows = rows.filter((row) => condition.allows(values[field][row]));
  return rows;
}

/** Exactly `n` rows that meet every rule and condition, or an error once that looks out of reach. */
export function sampleRows(
  layout: Layout,
  generator: CellGenerator,
  n: number,
  conditions: ReadonlyMap<number, Condition>,
  random: Random,
): Table {
  const evidence = evidenceOf(layout, conditions);
  const draw = (field: number, cells: Int32Array): Float64Array =>
    conditions.get(field)?.drawValues(cells, random) ??
    drawValues(layout.fields[field], cells, random);
  const columns = layout.fields.map(() => new Float64Array(n));
  const probe = generator.maxTries / 10;
  for (let found = 0, tried = 0; found < n;) {
    const triesPerRow = (tried + 1) / (found + 1);
    if (
      tried >= probe &&
      (found === 0 || n * triesPerRow > generator.maxTries + TRIES_PER_ROW * n)
    ) {
      const what =
        conditions.size > 0
          ? 'the condition in "where"'
          : "the inequalities and exact dependencies";
      const message = `sample: only ${found} of ${plural(tried, "generated row")} met ${what}, which is too few to find ${n}.`;
      throw new AdmError("limit-exceeded", message);
    }
    const wanted = Math.ceil((n - found) * triesPerRow);
    const count = Math.min(
      LARGEST_BATCH,
      probe,
      tried > 0 ? Math.max(wanted, 8 * (found === 0 ? tried : 32)) : wanted,
    );
    const values = decodeCells(layout, generator.draw(count, random, evidence), draw);
    const rows = acceptedRows(layout, values, conditions).subarray(0, n - found);
    columns.forEach((column, j) => {
      for (let i = 0; i < rows.length; i++) column[found + i] = values[j][rows[i]];
    });
    found += rows.length;
    tried += count;
  }
  return decodedTable(layout, columns);
}
