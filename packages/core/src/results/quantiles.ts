import type { Table } from "../table/table";

/** A fit at several quantile levels, as far as plots need it. */
export interface QuantileResult {
  readonly outcome: string;
  /** Terms that rest on fewer than 5 rows, which no plot may show. */
  readonly withheld?: readonly string[];
  /** A row for each level and term: `tau`, `term`, `estimate`, `lower`, `upper`. */
  tidy(options?: { readonly level?: number }): Table;
  /** The same for each input's effect on the outcome's scale. Models of counts have it. */
  partialEffects?(options?: { readonly level?: number }): Table;
}

/** Hypothetical people who differ in one input. */
export interface ProfileChoice {
  /** The input that varies. */
  readonly vary: string;
  /** Its values; all its levels or its whole range by default. */
  readonly values?: readonly (number | string)[];
  /** Values of other inputs that replace the baseline's. */
  readonly at?: Readonly<Record<string, number | string>>;
  /** The levels; the fitted ones by default. */
  readonly tau?: number | readonly number[];
  /** In a hurdle model, `"positive"` gives the quantiles among the positive counts. */
  readonly given?: "positive";
}

/** A model of a count's quantiles, as far as plots need it. */
export interface CountQuantileResult extends QuantileResult {
  /** A row for each value and level: `value`, `tau`, `quantile`, `jitteredQuantile`, and any `probabilityPositive`. */
  profiles(options: ProfileChoice): Table;
}
