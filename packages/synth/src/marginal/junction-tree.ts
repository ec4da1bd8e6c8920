// Exact inference in a model that is a product of small tables, by eliminating one variable at a time
// (Dechter, "Bucket Elimination: A Unifying Framework for Reasoning").
import type { Random } from "@adm/core";
import { drawWeighted } from "../layout/generator";

/** Variables by number. A table over them is stored with the last one changing fastest. */
export type Scope = readonly number[];

/** The number of cells in a table. */
export function cellCount(scope: Scope, sizes: readonly number[]): number {
  return scope.reduce((product, variable) => product * sizes[variable], 1);
}

/** The table that each variable needs when it is eliminated, itself last, smallest first. */
function eliminate(scopes: readonly Scope[], sizes: readonly number[]): number[][] {
  const neighbors = sizes.map(() => new Set<number>());
  const costs = [...sizes];
  const link = (scope: Scope): void => {
    for (const a of scope)
      for (const b of scope)
        if (a !== b && !neighbors[a].has(b) && neighbors[a].add(b)) costs[a] *= sizes[b];
  };
  scopes.forEach(link);
  const left = [...sizes.keys()];
  return sizes.map(() => {
    let best = 0;
    for (let k = 1; k < left.length; k++) if (costs[left[k]] < costs[left[best]]) best = k;
    const [variable] = left.splice(best, 1);
    const others = [...neighbors[variable]];
    for (const other of others) {
      neighbors[other].delete(variable);
      costs[other] /= sizes[variable];
    }
    link(others);
    return [...others, variable];
  });
}

/** The cells that inference needs for a model of these tables. */
export function modelSize(scopes: readonly Scope[], sizes: readonly number[]): number {
  return eliminate(scopes, sizes).reduce((total, scope) => total + cellCount(scope, sizes), 0);
}

/** For each cell of a table, its cell in the table over some of the variables. */
function projection(scope: Scope, part: Scope, sizes: readonly number[]): Int32Array {
  let cells = new Int32Array(1);
  for (const variable of scope) {
    const at = part.indexOf(variable);
    const stride = at < 0 ? 0 : cellCount(part.slice(at + 1), sizes);
    const size = sizes[variable];
    const next = new Int32Array(cells.length * size);
    for (let i = 0; i < cells.length; i++)
      for (let state = 0; state < size; state++) next[i * size + state] = cells[i] + state * stride;
    cells = next;
  }
  return cells;
}

/** Each row's cell in a table. */
export function cellsOfRows(
  scope: Scope,
  states: readonly Int32Array[],
  sizes: readonly number[],
  count: number,
): Int32Array {
  const cells = new Int32Array(count);
  for (const variable of scope) {
    const [column, size] = [states[variable], sizes[variable]];
    for (let row = 0; row < count; row++) cells[row] = cells[row] * size + column[row];
  }
  return cells;
}

function addUp(table: Float64Array, cells: Int32Array, sums: Float64Array): Float64Array {
  sums.fill(0);
  for (let i = 0; i < table.length; i++) sums[cells[i]] += table[i];
  return sums;
}

/** A table that multiplies into a bucket: a factor of the model, or a message from an earlier bucket. */
interface Term {
  readonly values: Float64Array;
  readonly bucket: number;
  readonly cells: Int32Array;
}

/** The buckets of a model's factors. Write each factor's values into `factors`, then `collect`. */
export class JunctionTree {
  readonly factors: readonly Term[];
  private readonly buckets: number[][];
  private readonly tables: Float64Array[];
  private readonly messages: Term[];

  constructor(
    scopes: readonly Scope[],
    private readonly sizes: readonly number[],
  ) {
    const buckets = eliminate(scopes, sizes);
    this.buckets = buckets;
    const term = (scope: Scope): Term => {
      const bucket = buckets.findIndex((each) => scope.includes(each[each.length - 1]));
      const values = new Float64Array(cellCount(scope, sizes));
      return { values, bucket, cells: projection(buckets[bucket] ?? [], scope, sizes) };
    };
    this.factors = scopes.map(term);
    this.messages = buckets.map((scope) => term(scope.slice(0, -1)));
    this.tables = buckets.map((scope) => new Float64Array(cellCount(scope, sizes)));
  }

  /** Makes each bucket its variable's distribution given the rest, and returns the log of the model's total. */
  collect(): number {
    const { tables } = this;
    const multiply = ({ values, bucket, cells }: Term): void => {
      const table = tables[bucket];
      for (let i = 0; i < table.length; i++) table[i] *= values[cells[i]];
    };
    for (const table of tables) table.fill(1);
    this.factors.forEach(multiply);
    let logTotal = 0;
    for (const [b, message] of this.messages.entries()) {
      const [table, sums] = [tables[b], message.values];
      const size = table.length / sums.length;
      let most = 0;
      for (let rest = 0; rest < sums.length; rest++) {
        let total = 0;
        for (let i = rest * size; i < (rest + 1) * size; i++) total += table[i];
        if (total > 0) for (let i = rest * size; i < (rest + 1) * size; i++) table[i] /= total;
        sums[rest] = total;
        most = Math.max(most, total);
      }
      if (!(most > 0)) return -Infinity;
      for (let rest = 0; rest < sums.length; rest++) sums[rest] /= most;
      logTotal += Math.log(most);
      if (message.bucket >= 0) multiply(message);
    }
    return logTotal;
  }

  /** After `collect`: the model's distribution over each factor's variables, written over its values. */
  distribute(): void {
    const { tables, messages } = this;
    for (let b = tables.length - 1; b >= 0; b--) {
      const { values, bucket, cells } = messages[b];
      if (bucket < 0) continue;
      const table = tables[b];
      const size = table.length / values.length;
      addUp(tables[bucket], cells, values);
      for (let rest = 0; rest < values.length; rest++)
        for (let i = rest * size; i < (rest + 1) * size; i++) table[i] *= values[rest];
    }
    for (const { values, bucket, cells } of this.factors) addUp(tables[bucket], cells, values);
  }

  /** After `collect`, and before any `distribute`: the states of each variable in `count` drawn rows. */
  draw(count: number, random: Random): Int32Array[] {
    const { sizes } = this;
    const states = sizes.map(() => new Int32Array(count));
    for (let b = this.buckets.length - 1; b >= 0; b--) {
      const scope = this.buckets[b];
      const variable = scope[scope.length - 1];
      const given = cellsOfRows(scope.slice(0, -1), states, sizes, count);
      const [size, column] = [sizes[variable], states[variable]];
      for (let row = 0; row < count; row++) {
        const from = given[row] * size;
        column[row] = drawWeighted(this.tables[b], from, from + size, 1, random) - from;
      }
    }
    return states;
  }
}
