import { type Column, Table } from "@adm/core";
import {
  columnOf,
  labelColumn,
  levelsAlone,
  levelsOf,
  numberColumn,
  numbersOf,
} from "@adm/core/authoring";
import { quantiles, ranks, sum, tally } from "@adm/core/numeric";
import { encodeFeatures, type Feature } from "../factorization/features";
import { type Lists, pairsOf } from "../lists/lists";
import { type Domain, domainOf } from "../privacy/domain";
import type { NoiseBudget } from "../privacy/noise-budget";
import { clampedNumbers } from "../privacy/private-rows";
import { BANDS, type Levelled } from "./additive-column";
import { KEYS, otherColumns } from "../lists/read-cohort";

/** A column with more levels than this would drown in noise when crossed with another. */
const MOST_LEVELS = 40;

/** Confidential columns as their domain allows them, so that reading them cannot fail. */
export function withinDomain(table: Table, domain: Domain): Table {
  return new Table(
    table.columnNames.map((name): [string, Column] => {
      const own = domainOf(domain, name);
      return [
        name,
        "levels" in own
          ? labelColumn(levelsAlone(table, name, own.levels), own.levels.map(String))
          : numberColumn(clampedNumbers(table, name, own)),
      ];
    }),
  );
}

function banded(table: Table, column: string): Feature {
  const shares = Array.from({ length: BANDS - 1 }, (_, k) => (k + 1) / BANDS);
  const known = numbersOf(table, column).filter(Number.isFinite);
  const [top] = quantiles(known, [1]);
  const edges = [...new Set(quantiles(known, [0, ...shares]))].filter(
    (edge, k, all) => edge < top && (k > 0 || all.length < BANDS),
  );
  return { column, center: 0, scale: 1, edges };
}

/** Features of the applicants, from the domain and from generated ones alone. */
export function applicantFeatures(
  generated: Table,
  columns: readonly string[],
  domain: Domain,
): Feature[] {
  return columns.flatMap((column): Feature[] => {
    const own = domainOf(domain, column);
    if (!("levels" in own)) return [banded(generated, column)];
    return own.levels.length > MOST_LEVELS ? [] : [{ column, levels: own.levels.map(String) }];
  });
}

/** The programs' public attributes as terms, with a level for the blanks. */
export function programTerms(programs: Table, categorical: readonly string[]): Levelled[] {
  const features = otherColumns(programs, KEYS.programs).flatMap((column): Feature[] => {
    if (columnOf(programs, column).kind === "number" && !categorical.includes(column))
      return [banded(programs, column)];
    const levels = levelsOf(programs, column).labels;
    return levels.length > MOST_LEVELS ? [] : [{ column, levels }];
  });
  return (encodeFeatures(features, programs) as Levelled[]).map(({ width, codes }) =>
    codes.includes(-1)
      ? { width: width + 1, codes: codes.map((code) => (code < 0 ? width : code)) }
      : { width, codes },
  );
}

function rankBands(values: Float64Array): Levelled {
  return {
    width: BANDS,
    codes: Int32Array.from(ranks(values), (rank) =>
      Math.floor((BANDS * (rank - 1)) / values.length),
    ),
  };
}

/** Positive guesses, scaled so that each band of `by` has the total of its noisy `counts`. */
export function scaledInBands(
  guess: Float64Array,
  counts: Float64Array,
  by: Float64Array,
): Float64Array {
  const { codes } = rankBands(by);
  const [wanted, got] = [tally(codes, BANDS, counts), tally(codes, BANDS, guess)];
  const least = (0.02 * Math.max(sum(counts), 1)) / sum(guess);
  return guess.map((value, j) => value * Math.max(wanted[codes[j]] / got[codes[j]], least));
}

/** Bands of the programs by the noisy mean score band of those who list them, whose number is about `demand`. */
export function selectivity(
  lists: Lists,
  standing: Levelled,
  demand: Float64Array,
  longest: number,
  budget: NoiseBudget,
): Levelled {
  const most = BANDS - 1;
  const centered = new Float64Array(pairsOf(lists).applicant).map((i) =>
    standing.codes[i] < 0 ? 0 : 2 * standing.codes[i] - most,
  );
  const sensitivity = { l1: most * longest, l2: most * Math.sqrt(longest) };
  const { values, deviation } = budget.measure(
    "scores by program",
    tally(lists.program, demand.length, centered),
    1,
    sensitivity,
  );
  return rankBands(
    values.map((total, j) => (total * demand[j]) / (demand[j] ** 2 + (deviation / 3) ** 2)),
  );
}
