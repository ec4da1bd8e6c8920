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
/** A pattern of blanks is a whole number with one binary digit for each of this many fields. */
const MOST_RULED = 50;

/** Whether a row keeps the inequalities and the range of each computed column. */
function keepsRules(
  { fields, orderings, linearRules }: Layout,
  values: readonly Float64Array[],
  row: number,
): boolean {
  for (const ordering of orderings) if (breaks(ordering, values, row)) return false;
  for (const { field } of linearRules) {
    const { lows, highs } = fields[field];
    if (values[field][row] < lows[1] || values[field][row] > highs[highs.length - 1]) return false;
  }
  return true;
}

/**
 * The rows still to fill. A blank breaks no rule, so simply drawing again would favor rows with blanks.
 * Each of the first `n` rows drawn therefore opens a slot, which only a row with the same blanks may fill.
 */
class Slots {
  private readonly open = new Map<number, { readonly slots: number[]; next: number }>();
  private opened = 0;
  private ruled: readonly number[];

  constructor(
    { orderings, linearRules }: Layout,
    private readonly n: number,
  ) {
    const fields = [
      ...orderings.flatMap(({ less, more }) => [less, more]),
      ...linearRules.map(({ field }) => field),
    ];
    this.ruled = [...new Set(fields)].slice(0, MOST_RULED);
  }

  /** Takes note of a row that was drawn. Returns the slot that it fills, or −1. */
  offer(values: readonly Float64Array[], row: number, isValid: boolean): number {
    let blanks = 0;
    for (const field of this.ruled) blanks = 2 * blanks + Number(Number.isNaN(values[field][row]));
    if (!this.open.has(blanks)) this.open.set(blanks, { slots: [], next: 0 });
    const queue = this.open.get(blanks)!;
    if (this.opened < this.n) queue.slots.push(this.opened++);
    return isValid && queue.next < queue.slots.length ? queue.slots[queue.next++] : -1;
  }

  /** Lets any valid row fill the slots that are left, whose blanks are too rare to wait for. */
  relax(): void {
    const slots = [...this.open.values()].flatMap((queue) => queue.slots.slice(queue.next));
    this.open.clear();
    this.open.set(0, { slots, next: 0 });
    this.ruled = [];
  }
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
  const slots = new Slots(layout, n);
  for (let found = 0, tried = 0, valid = 0; found < n;) {
    if (valid > 3 * n + 1000) slots.relax();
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
    let rows = new Int32Array(values[0].length).map((_, row) => row);
    for (const [field, condition] of conditions)
      rows = rows.filter((row) => condition.allows(values[field][row]));
    for (let k = 0; k < rows.length && found < n; k++) {
      const isValid = keepsRules(layout, values, rows[k]);
      const slot = slots.offer(values, rows[k], isValid);
      if (isValid) valid++;
      if (slot < 0) continue;
      for (let j = 0; j < columns.length; j++) columns[j][slot] = values[j][rows[k]];
      found++;
    }
    tried += count;
  }
  return decodedTable(layout, columns);
}
