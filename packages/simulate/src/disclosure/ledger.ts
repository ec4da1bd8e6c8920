import type { Count } from "@adm/core";
import { sum } from "@adm/core/numeric";
import {
  type Cell,
  type CountTable,
  MINIMUM_COUNT,
  type People,
  readRecord,
  type Rows,
} from "./count-table";
import { type PersonRecord, PROFILE } from "./records";

const GRID = 5;

/** Where a table's figures lie, and who is in which of its categories. */
export interface Sheet {
  readonly table: CountTable;
  readonly first: number;
  /** The figure of each population's first measure, or −1 where the table has no such row. */
  readonly rowStart: Int32Array;
  readonly measuresOf: readonly (readonly number[])[];
  readonly categories: Int32Array;
}

/** Receives what a change of records adds to each figure. */
export interface Changes {
  add(figure: number, amount: number): void;
}

function sheetOf(table: CountTable, first: number, rows: Rows, people: number): Sheet {
  const rowStart = new Int32Array(rows.populations.length).fill(-1);
  table.populations.forEach((row, slot) => (rowStart[row] = first + slot * table.measures.length));
  const measuresOf = Array.from({ length: table.categoryCount }, (): number[] => []);
  table.measures.forEach(({ categories }, measure) => {
    for (const category of categories) measuresOf[category].push(measure);
  });
  return { table, first, rowStart, measuresOf, categories: new Int32Array(people) };
}

/** Counts categories into zeroed `counts`, and returns those that occur. */
function countInto(counts: Int32Array, categories: Int32Array): number[] {
  const seen: number[] = [];
  for (let i = 0; i < categories.length; i++)
    if (counts[categories[i]]++ === 0) seen.push(categories[i]);
  return seen;
}

/** Every figure of a study, numbered in one series: its true value, and the range that is published. */
export class Ledger {
  readonly sheets = new Map<CountTable, Sheet>();
  readonly size: number;
  readonly values: Float64Array;
  readonly least: Float64Array;
  readonly most: Float64Array;
  /** The populations that each profile belongs to. */
  readonly populationsOf: readonly (readonly number[])[];

  constructor(
    readonly people: People,
    readonly rows: Rows,
    tables: readonly CountTable[],
  ) {
    this.size = people[PROFILE].length;
    let figures = 0;
    for (const table of tables) {
      this.sheets.set(table, sheetOf(table, figures, rows, this.size));
      figures += table.populations.length * table.measures.length;
    }
    const populationsOf = Array.from({ length: rows.profileCount }, (): number[] => []);
    rows.populations.forEach(({ profiles }, population) => {
      for (const profile of profiles) populationsOf[profile].push(population);
    });
    this.populationsOf = populationsOf;
    this.values = new Float64Array(figures);
    this.classify();
    this.tally();
    this.least = this.values.slice();
    this.most = this.values.slice();
  }

  sheet(table: CountTable): Sheet {
    return this.sheets.get(table) as Sheet;
  }

  figure({ table, population, measure }: Cell): number {
    return this.sheet(table).rowStart[population] + measure;
  }

  /** The cell that a figure's number stands for. */
  cellAt(figure: number): Cell {
    const { table, first } = [...this.sheets.values()].findLast(
      (sheet) => sheet.first <= figure,
    ) as Sheet;
    const { populations, measures } = table;
    const row = Math.floor((figure - first) / measures.length);
    return { table, population: populations[row], measure: (figure - first) % measures.length };
  }

  /** A figure as it may be published. */
  count(cell: Cell): Count {
    const figure = this.figure(cell);
    const [least, most] = [this.least[figure], this.most[figure]];
    return least === most ? least : { least, most };
  }

  /** Makes a figure's published range hold `value` too. Ranges are round, and at least 10 wide. */
  widen(figure: number, value: number): void {
    if (Math.max(0, value) >= this.least[figure] && value <= this.most[figure]) return;
    let least = GRID * Math.floor(Math.max(0, Math.min(value, this.least[figure])) / GRID);
    let most = GRID * Math.ceil(Math.max(value, this.most[figure]) / GRID);
    if (most - least < 2 * GRID) {
      least -= least % (2 * GRID);
      most = least + 2 * GRID;
    }
    this.least[figure] = least;
    this.most[figure] = most;
  }

  /** Makes a figure's published range reach the minimum count to either side of it. */
  pad(figure: number): void {
    // The ends must not show where in its step of the grid the figure lies, nor that it is small.
    const step = GRID * Math.max(1, Math.floor(this.values[figure] / GRID));
    this.widen(figure, step - MINIMUM_COUNT);
    this.widen(figure, step + GRID + MINIMUM_COUNT);
  }

  /** Whether a record counts in a figure. */
  holds({ table, population, measure }: Cell, record: PersonRecord): boolean {
    return (
      this.populationsOf[record[PROFILE]].includes(population) &&
      this.sheet(table).measuresOf[table.categoryOf(record)].includes(measure)
    );
  }

  /** Reports what replacing one record with another does to the figures. */
  replace(before: PersonRecord, after: PersonRecord, changes: Changes): void {
    for (const sheet of this.sheets.values()) {
      const from = sheet.table.categoryOf(before);
      const to = sheet.table.categoryOf(after);
      if (from === to && before[PROFILE] === after[PROFILE]) continue;
      this.enter(sheet, before[PROFILE], from, -1, changes);
      this.enter(sheet, after[PROFILE], to, 1, changes);
    }
  }

  private enter(sheet: Sheet, profile: number, category: number, n: number, to: Changes): void {
    const { summed } = sheet.table;
    const measures = sheet.measuresOf[summed ? 0 : category];
    const amount = summed ? n * category : n;
    for (const population of this.populationsOf[profile]) {
      const start = sheet.rowStart[population];
      if (start >= 0) for (const measure of measures) to.add(start + measure, amount);
    }
  }

  private classify(): void {
    const { people, size } = this;
    const sheets = [...this.sheets.values()];
    const readers = sheets.map(({ table }) => table.categoryOf);
    const categories = sheets.map((sheet) => sheet.categories);
    const record = new Int32Array(people.length);
    for (let person = 0; person < size; person++) {
      readRecord(people, person, record);
      for (let s = 0; s < readers.length; s++) categories[s][person] = readers[s](record);
    }
  }

  /** Adds up the tables run by run of one profile, which is quick where people are sorted by it. */
  private tally(): void {
    const profiles = this.people[PROFILE];
    const totals: Changes = { add: (figure, amount) => void (this.values[figure] += amount) };
    const starts: number[] = [];
    for (let person = 0; person <= profiles.length; person++)
      if (person === 0 || profiles[person] !== profiles[person - 1]) starts.push(person);
    for (const sheet of this.sheets.values()) {
      const counts = new Int32Array(sheet.table.categoryCount);
      for (let run = 1; run < starts.length; run++) {
        const profile = profiles[starts[run - 1]];
        const categories = sheet.categories.subarray(starts[run - 1], starts[run]);
        if (sheet.table.summed) this.enter(sheet, profile, sum(categories), 1, totals);
        else
          for (const category of countInto(counts, categories)) {
            this.enter(sheet, profile, category, counts[category], totals);
            counts[category] = 0;
          }
      }
    }
  }
}
