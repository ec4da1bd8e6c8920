import type { Count } from "@adm/core";
import { groupRows } from "@adm/core/authoring";
import type { CountTable, Measure } from "../disclosure/count-table";
import type { Ledger } from "../disclosure/ledger";
import { type Edit, rankField, takeChoice, takeField, takePlacement } from "../disclosure/records";
import type { Findings } from "../cohort/findings";
import { chooseRows, type ReportRows } from "./rows";

/** Reads a figure, once the ledger has decided what may be published. */
export type Reader<Value> = (ledger: Ledger) => Value;

/** A count of people by a mark of theirs, and by whether they are placed. */
export interface MarkMeasure {
  readonly holds: (mark: number, placed: boolean) => boolean;
  /** Unset for a count that a reader could only get by subtraction. */
  readonly shown?: boolean;
}

function inOrder(values: ArrayLike<number>, order: Int32Array): Int32Array {
  const ordered = new Int32Array(order.length);
  for (let i = 0; i < order.length; i++) ordered[i] = values[order[i]];
  return ordered;
}

/** Gathers the records and the count tables of a report. */
export class Layout {
  readonly rows: ReportRows;
  readonly allRows: readonly number[];
  readonly people: Int32Array[] = [];
  readonly tables: CountTable[] = [];
  /** The applicants by profile, in an order that owes nothing to that of the input's rows. */
  private readonly order: Int32Array;

  constructor(readonly findings: Findings) {
    const { profiles, runs, placements } = findings;
    this.rows = chooseRows(profiles);
    this.allRows = [...this.rows.populations.keys()];
    const order = findings.cohort.order();
    const { rows } = groupRows(inOrder(profiles.codes, order), profiles.sizes.length);
    this.order = inOrder(order, rows);
    this.field(profiles.codes);
    placements.forEach(({ rank, standing }, k) => {
      this.field(runs[k].matching.program);
      const ranks = this.people[this.field(rank)];
      this.people.push(standing === rank ? ranks : inOrder(standing, this.order));
    });
  }

  /** Adds a field to every record, and returns its position. */
  field(values: ArrayLike<number>): number {
    return this.people.push(inOrder(values, this.order)) - 1;
  }

  /** The edits of a placement under one policy that change one part of it. */
  edits(part: "rank" | "program", policy: number): Edit[] {
    const policies = this.findings.runs.length;
    return [takePlacement(policy, policies), takeChoice(part, policy, policies)];
  }

  /** Adds a table, and returns the way to read its figures. */
  table(table: CountTable): (ledger: Ledger, measure: number, population?: number) => Count {
    this.tables.push(table);
    return (ledger, measure, population = 0) => ledger.count({ table, population, measure });
  }

  /** Adds a table for everyone, by a mark from 0 to `levels − 1`. It reads as a count for each measure. */
  marks(
    name: string,
    policy: number,
    marks: { readonly values: ArrayLike<number>; readonly levels: number },
    measures: readonly MarkMeasure[],
  ): Reader<Count[]> {
    const [field, rank] = [this.field(marks.values), rankField(policy)];
    const categories = Array.from({ length: 2 * marks.levels }, (_, category) => category);
    const read = this.table({
      name,
      policy,
      populations: [0],
      categoryCount: categories.length,
      categoryOf: (record) => 2 * record[field] + (record[rank] > 0 ? 1 : 0),
      measures: measures.map(({ holds, shown }): Measure => ({
        categories: categories.filter((category) => holds(category >> 1, category % 2 === 1)),
        weight: shown ? 1 : 0,
        compared: shown,
      })),
      edits: [takeField(field)],
    });
    return (ledger) => measures.map((_, measure) => read(ledger, measure));
  }

  /** Adds a count of the placed who have a flag. */
  flagged(name: string, policy: number, values: Uint8Array): Reader<Count> {
    if (!values.includes(1)) return () => 0;
    const read = this.marks(name, policy, { values, levels: 2 }, [
      { holds: (mark, placed) => placed && mark === 1, shown: true },
      { holds: (mark, placed) => placed && mark === 0 },
    ]);
    return (ledger) => read(ledger)[0];
  }
}
