// Finds columns that are weighted sums of others, such as a total of points.
import { cholesky, crossProduct, mean, sequence, solveCholesky } from "@adm/core/numeric";
import { fromSteps, type LinearRule, type Lookup } from "./layout";
import type { Encoded } from "./lookups";

/** A column is examined when the others leave at most this share of its variance, as rounding does. */
const UNEXPLAINED = 5e-3;
const DIGITS = [0, 1, 2, 3, 4, 6, 12];

/** A rule's value in one row, before rounding. */
export function linearValue(
  { inputs, weights, intercept }: LinearRule,
  values: readonly Float64Array[],
  row: number,
): number {
  let total = intercept;
  for (let k = 0; k < inputs.length; k++) total += weights[k] * values[inputs[k]][row];
  return total;
}

function holds(rule: LinearRule, values: readonly Float64Array[], decimals: number): boolean {
  const rounding = fromSteps(0.5 + 1e-6, decimals);
  return values[rule.field].every((value, row) => {
    const expected = linearValue(rule, values, row);
    if (Number.isNaN(value)) return Number.isNaN(expected);
    return Math.abs(value - expected) <= rounding + 1e-10 * Math.abs(value);
  });
}

/** Solves `Σ relation[j] · (column j − centers[j]) = 0` for one field, with weights of few digits. */
function solvedFor(
  field: number,
  relation: Map<number, number>,
  centers: Map<number, number>,
  digits: number,
): LinearRule {
  const round = (value: number): number => Number(value.toFixed(digits));
  const inputs = [...relation.keys()].filter((input) => input !== field);
  const weights = inputs.map((input) => round(-relation.get(input)! / relation.get(field)!));
  const explained = inputs.reduce((total, input, k) => total + weights[k] * centers.get(input)!, 0);
  return { field, inputs, weights, intercept: round(centers.get(field)! - explained) };
}

/** The linear rules that hold in every row, up to rounding, in an order in which they can be applied. */
export function findLinearRules(
  columns: readonly Encoded[],
  lookups: readonly Lookup[],
): LinearRule[] {
  const values = columns.map((column) => column.values ?? new Float64Array(0));
  const used = [...columns.keys()].filter(
    (j) => values[j].filter(Number.isNaN).length < 0.2 * values[j].length,
  );
  const rows = sequence(columns[0].cells.length).filter((row) =>
    used.every((j) => !Number.isNaN(values[j][row])),
  );
  const size = used.length;
  if (size < 2 || rows.length < 3 * size + 10) return [];
  const centers = new Map(
    used.map((j) => [j, mean(Float64Array.from(rows, (row) => values[j][row]))]),
  );
  const products = crossProduct(
    used.map((j) => values[j]),
    { centers: [...centers.values()], rows },
  );
  const spread = (k: number): number => Math.sqrt(products[k * size + k]);
  const factor = cholesky(products, size, UNEXPLAINED);

  const taken = new Set(lookups.flatMap(({ field, parent }) => [field, parent]));
  const rules: LinearRule[] = [];
  for (const k of factor.dropped) {
    const slopes = solveCholesky(factor, products.subarray(k * size, (k + 1) * size));
    const relation = new Map([[used[k], -1]]);
    slopes.forEach((slope, m) => {
      if (Math.abs(slope) * spread(m) > 5e-3 * spread(k)) relation.set(used[m], slope);
    });
    const rule = [...relation.keys()]
      .filter((j) => relation.size > 1 && !taken.has(j) && columns[j].field.format === "number")
      .sort((a, b) => columns[b].field.lows.length - columns[a].field.lows.length)
      .flatMap((j) => DIGITS.map((digits) => solvedFor(j, relation, centers, digits)))
      .find(
        (each) =>
          each.weights.every(Boolean) && holds(each, values, columns[each.field].field.decimals),
      );
    if (!rule) continue;
    rules.push(rule);
    for (const j of relation.keys()) taken.add(j);
  }
  return rules;
}
