import type { Column, Random, Table } from "@adm/core";
import { numbersOf } from "@adm/core/authoring";
import { type Lists, startsOf } from "./lists";

/** Columns that a population adds to its applicants while it works. No user's column has such a name. */
export const LIST_LENGTH = "(list length)";
export const CLUSTER = "(cluster)";
export const ENROLLED = "(enrolled)";

/** What a population's model draws for generated applicants. Each column has a row for each choice. */
export interface Generated {
  readonly lists: Lists;
  readonly applications: readonly [string, Column][];
  readonly outcomes: readonly [string, Column][];
}

/** Empty lists of the lengths that generated applicants came with. */
export function emptyLists(applicants: Table, programs: number): Lists {
  const lengths = new Int32Array(
    numbersOf(applicants, LIST_LENGTH).map((length) =>
      Math.min(Math.max(Math.round(length), 0), programs),
    ),
  );
  const start = startsOf(lengths);
  return { start, program: new Int32Array(start[lengths.length]) };
}

/** Standard normal luck for each of `count` people. */
export function normals(count: number, random: Random): Float64Array {
  return new Float64Array(count).map(() => random.normal());
}
