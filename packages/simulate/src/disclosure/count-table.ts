import type { Edit, PersonRecord } from "./records";

/** No figure for fewer people than this is published, or follows from what is. */
export const MINIMUM_COUNT = 5;

/** Whether a number of people is too few to show. */
export function isSmall(count: number): boolean {
  return count > 0 && count < MINIMUM_COUNT;
}

/** One column of a count table: the people in some of its categories. */
export interface Measure {
  readonly categories: readonly number[];
  /** How much it matters that it stays exact. 0 is unpublished, but known by subtraction. */
  readonly weight: number;
  /** Whether a reader would subtract it from the same measure under another policy. */
  readonly compared?: boolean;
  /** Rare categories whose people could join it at little cost. */
  readonly nearby?: readonly number[];
  /** A number that the reader knows it cannot exceed, such as a program's seats. */
  readonly ceiling?: number;
}

/** Counts of people by population and measure, under one policy. */
export interface CountTable {
  /** Tables of one name have the same measures, under different policies. */
  readonly name: string;
  readonly policy: number;
  /** Its rows, as positions in {@link Rows.populations}. */
  readonly populations: readonly number[];
  readonly categoryCount: number;
  readonly categoryOf: (record: PersonRecord) => number;
  readonly measures: readonly Measure[];
  /** Set where the one measure is the sum of `categoryOf`, as of ranks, and no count. */
  readonly summed?: boolean;
  /** The rows whose figures are always ranges that reach the minimum count to either side. */
  readonly padded?: readonly number[];
  /** The edits that move someone between its categories. */
  readonly edits: readonly Edit[];
}

/** The populations whose figures are published, or follow by subtraction. The first is everyone. */
export interface Rows {
  readonly profileCount: number;
  readonly populations: readonly {
    readonly profiles: readonly number[];
    readonly shown: boolean;
  }[];
}

/** One figure. */
export interface Cell {
  readonly table: CountTable;
  readonly population: number;
  readonly measure: number;
}

/** Everyone's records, a field in each array. */
export type People = readonly Int32Array[];

/** Reads one person's record into `out`. */
export function readRecord(people: People, person: number, out: PersonRecord): PersonRecord {
  for (let field = 0; field < people.length; field++) out[field] = people[field][person];
  return out;
}
