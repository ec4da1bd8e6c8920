import type { Seed } from "../random/hash";
import type { Table } from "../table/table";

/** Options of {@link Synthesizer.sample}. */
export interface SampleOptions {
  /** The same seed gives the same rows. */
  readonly seed?: Seed;
  /** A condition that every row meets: for each column a value, a list of values, or a range. */
  readonly where?: Readonly<
    Record<
      string,
      | string
      | number
      | readonly (string | number)[]
      | { readonly min?: number; readonly max?: number }
    >
  >;
}

/** Anything that generates rows like those it was fitted on. */
export interface Synthesizer {
  /** Exactly `n` generated rows. The same seed gives the same rows. */
  sample(n: number, options?: SampleOptions): Table;
}
