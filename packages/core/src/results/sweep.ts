import type { Table } from "../table/table";

/** The figures of a policy at each point of a grid over its parameters. They are exact. */
export interface SweepResult {
  readonly parameters: readonly string[];
  /**
   * For each point, a row for everyone and one for each group: the parameters, `grouping` and `level`
   * (null for everyone), the counts and shares, and each outcome's mean.
   */
  readonly table: Table;
  /** The same rows for the baseline, without the parameters. */
  readonly baseline: Table;
}

/** One of the two aims of a frontier. */
export interface FrontierAxis {
  /** The aim in words, such as "gap in placedShare by income". */
  readonly label: string;
  /** The column of a sweep's table that it is about. */
  readonly measure: string;
  readonly better: "higher" | "lower";
  /** Its value under the baseline. */
  readonly baseline: number;
}

/** How the points of a sweep trade one aim against another. */
export interface FrontierResult {
  readonly parameters: readonly string[];
  readonly x: FrontierAxis;
  readonly y: FrontierAxis;
  /** For each point: the parameters, `x`, `y`, and `efficient`, which is 1 where no other point beats it. */
  readonly table: Table<
    { x: number | null; y: number | null; efficient: number } & Record<string, number | null>
  >;
}
