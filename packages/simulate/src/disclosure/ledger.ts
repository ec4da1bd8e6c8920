import type { Count } from "@adm/core";
import { groupRows } from "@adm/core/authoring";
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
  return { table, rowStart, measuresOf, categories: new Int32Array(people) };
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
    this.size = people.fields[PROFILE].length;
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

  /** A figure as it may be published. */
  count(cell: Cell): Count {
    const figure = this.figure(cell);
    const [least, most] = [this.least[figure], this.most[figure]];
    return least === most ? least : { least, most };
  }

  /** Makes a figure's published range hold `value` too. Ranges are round, and at least 10 wide. */
  widen(figure: number, value: number): void {
    if (value >= this.least[figure] && value <= this.most[figure]) return;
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
    this.widen(figure, this.values[figure] - MINIMUM_COUNT);
    this.widen(figure, this.values[figure] + MINIMUM_COUNT);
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
    const sheets = [...this.sheets.values()];
    const record = new Int32Array(this.people.fields.length);
    for (let person = 0; person < this.size; person++) {
      readRecord(this.people, person, record);
      for (let s = 0; s < sheets.length; s++)
        sheets[s].categories[person] = sheets[s].table.categoryOf(record);
    }
  }

  private tally(): void {
    const { profileCount } = this.rows;
    const { start, rows } = groupRows(this.people.fields[PROFILE] as Int32Array, profileCount);
    const changes: Changes = { add: (figure, amount) => void (this.values[figure] += amount) };
    for (const sheet of this.sheets.values()) {
      const counts = new Int32Array(sheet.table.categoryCount);
      const seen: number[] = [];
      for (let profile = 0; profile < profileCount; profile++) {
        if (sheet.table.summed) {
          let sum = 0;
          for (let i = start[profile]; i < start[profile + 1]; i++)
            sum += sheet.categories[rows[i]];
          this.enter(sheet, profile, sum, 1, changes);
          continue;
        }
        for (let i = start[profile]; i < start[profile + 1]; i++) {
          const category = sheet.categories[rows[i]];
          if (counts[category]++ === 0) seen.push(category);
        }
        for (const category of seen.splice(0)) {
          this.enter(sheet, profile, category, counts[category], changes);
          counts[category] = 0;
        }
      }
    }
  }
}
