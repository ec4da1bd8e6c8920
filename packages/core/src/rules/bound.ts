import type { Operation } from "./operations";
import type { Located, RuleSource } from "./scope";

/** What a value measures, where that limits what it can be combined with. */
export interface Unit {
  /** 1 for a date, −1 for a date that is subtracted, and 0 or undefined for a plain number. */
  readonly dates?: number;
  /** For a date, whether it may have a time of day. */
  readonly timed?: boolean;
  /** Whether it was written with a percent sign. */
  readonly percent?: boolean;
}

/** A column in one of its readings. */
export interface BoundColumn extends Located {
  readonly kind: "column";
  readonly values: Float64Array;
  /** The column as a rule writes it, and a value that `??` could put in its blanks. */
  readonly written: string;
  readonly filler: string;
}

/** A rule's tree with its columns found, and text and dates turned into numbers. */
export type Bound = Unit & { readonly sources: readonly RuleSource[] } & (
    | { readonly kind: "number"; readonly value: number }
    | BoundColumn
    | { readonly kind: "call"; readonly operation: Operation; readonly args: readonly Bound[] }
  );

export function called(operation: Operation, args: readonly Bound[], unit: Unit = {}): Bound {
  const sources = [...new Set(args.flatMap((arg) => arg.sources))];
  return { kind: "call", operation, args, sources, ...unit };
}

/** The largest size among some numbers, leaving out blanks. */
export function largestSize(values: Float64Array): number {
  let largest = 0;
  for (let i = 0; i < values.length; i++)
    if (Math.abs(values[i]) > largest) largest = Math.abs(values[i]);
  return largest;
}
