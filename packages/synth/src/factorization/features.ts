import type { Table } from "@adm/core";
import {
  codesIn,
  columnOf,
  finiteNumber,
  gather,
  labelsOf,
  levelsOf,
  numbersOf,
} from "@adm/core/authoring";
import {
  clamp,
  countBelow,
  mean,
  rounded,
  runningTotals,
  sortedQuantile,
  standardDeviation,
  tally,
} from "@adm/core/numeric";
import * as v from "valibot";

const BANDS = 8;
/** Standard scores are cut off here, so that one wild value cannot throw training off. */
const FURTHEST = 10;

/** One input of a factorization machine, row by row: a number, or one of `width` levels (none if negative). */
export type Term =
  | { readonly width: 1; readonly values: Float64Array; readonly codes?: undefined }
  | { readonly width: number; readonly codes: Int32Array; readonly values?: undefined };

/**
 * How a column becomes a term: as levels, as a standard score, or as the bands between `edges` of
 * that score, with one more band for missing values.
 */
export type Feature =
  | { readonly column: string; readonly levels: readonly string[] }
  | {
      readonly column: string;
      readonly center: number;
      readonly scale: number;
      readonly edges?: readonly number[];
    };

export function widthOf(feature: Feature): number {
  return "levels" in feature ? feature.levels.length : feature.edges ? feature.edges.length + 2 : 1;
}

function numberFeatures(column: string, all: Float64Array, minCount: number): Feature[] {
  const known = all.filter(Number.isFinite).sort();
  const scale = standardDeviation(known);
  if (known.length < minCount) return [];
  const center = mean(known);
  const shares = Array.from({ length: BANDS - 1 }, (_, k) => (k + 1) / BANDS);
  // Rounding keeps any one person's value out of a saved model.
  const edges = [
    ...new Set(
      shares.map((share) =>
        rounded((sortedQuantile(known, share) - center) / (scale || 1) + 0.01, 2),
      ),
    ),
  ];
  const banded = edges.length > 2 || known.length < all.length;
  return [
    ...(scale > 0 ? [{ column, center, scale }] : []),
    ...(banded ? [{ column, center, scale: scale || 1, edges }] : []),
  ];
}

/** Features for columns. Levels that fewer than `minCount` rows have are left out, and with them any ids. */
export function learnFeatures(
  table: Table,
  columns: readonly string[],
  minCount: number,
  categorical: readonly string[] = [],
): Feature[] {
  return columns.flatMap((column): Feature[] => {
    if (columnOf(table, column).kind === "number" && !categorical.includes(column))
      return numberFeatures(column, numbersOf(table, column), minCount);
    const { codes, labels } = levelsOf(table, column);
    const counts = tally(codes, labels.length);
    const levels = labels.filter(
      (_, code) => counts[code] >= minCount && counts[code] < table.rowCount,
    );
    return levels.length > 0 ? [{ column, levels }] : [];
  });
}

/** The terms of a table's rows. A missing number counts as the mean, and an unknown level as none. */
export function encodeFeatures(features: readonly Feature[], table: Table): Term[] {
  return features.map((feature): Term => {
    const width = widthOf(feature);
    if ("levels" in feature)
      return { width, codes: codesIn(labelsOf(table, feature.column), feature.levels) };
    const { center, scale, edges } = feature;
    const numbers = numbersOf(table, feature.column);
    const values = new Float64Array(numbers.length);
    const codes = new Int32Array(edges ? numbers.length : 0);
    for (let row = 0; row < numbers.length; row++) {
      const z = (numbers[row] - center) / scale;
      if (edges) codes[row] = Number.isFinite(z) ? countBelow(edges, z) : width - 1;
      else if (Number.isFinite(z)) values[row] = clamp(z, -FURTHEST, FURTHEST);
    }
    return edges ? { width, codes } : { width: 1, values };
  });
}

/** A term for the given rows. */
export function takeTerm({ width, codes, values }: Term, rows: Int32Array): Term {
  return codes
    ? { width, codes: rows.map((row) => codes[row]) }
    : { width: 1, values: gather(values, rows) };
}

/** Terms row by row, for visits in random order. Levels are numbered through all terms, from each term's `firsts` on. */
export interface PackedTerms {
  readonly firsts: Int32Array;
  readonly levels: Int32Array;
  readonly values: Float64Array;
}

export function packTerms(terms: readonly Term[], rowCount: number): PackedTerms {
  const firsts = Int32Array.from(runningTotals([0, ...terms.map(({ width }) => width)]));
  const levels = new Int32Array(rowCount * terms.length);
  const values = new Float64Array(levels.length);
  terms.forEach((term, t) => {
    for (let row = 0, at = t; row < rowCount; row++, at += terms.length) {
      const code = term.codes ? term.codes[row] : 0;
      levels[at] = code < 0 ? -1 : firsts[t] + code;
      values[at] = term.values ? term.values[row] : 1;
    }
  });
  return { firsts, levels, values };
}

/** Adds each row's vector of `size` numbers from a term's `vectors`, times its value, to `out`. */
export function addVectors(
  { codes, values }: Term,
  vectors: Float64Array,
  size: number,
  out: Float64Array,
): void {
  for (let row = 0, count = (codes ?? values).length; row < count; row++) {
    const from = codes ? codes[row] * size : 0;
    const x = values ? values[row] : 1;
    if (from >= 0) for (let f = 0; f < size; f++) out[row * size + f] += x * vectors[from + f];
  }
}

/** The schema of saved features. */
export function featuresSchema(): v.GenericSchema<readonly Feature[]> {
  const column = v.string();
  return v.array(
    v.union([
      v.object({ column, levels: v.array(v.string()) }),
      v.object({
        column,
        center: finiteNumber(),
        scale: finiteNumber(Number.MIN_VALUE),
        edges: v.optional(v.array(finiteNumber())),
      }),
    ]),
  );
}
