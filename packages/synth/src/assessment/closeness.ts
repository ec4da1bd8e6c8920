// Copies, and the holdout test of Platzer and Reutterer, "Holdout-Based Empirical Assessment of
// Mixed-Type Synthetic Data": generated rows should lie no nearer to the training rows than to others.
import { type Closeness, toTable } from "@adm/core";
import { scramble } from "@adm/core/authoring";
import { mean, quantiles } from "@adm/core/numeric";
import { type Aligned, filled, GENERATED, HOLDOUT, REAL } from "./aligned-columns";
import type { Context } from "./boosting";

const MOST_QUERIES = 5000;
const LARGEST_POOL = 10_000;
/** A missing value stands here, so that it matches only another. */
const FAR = 1e9;
const SHARES = Array.from({ length: 99 }, (_, k) => (k + 1) / 100);

/** A 53-bit hash of each row. */
function rowKeys(columns: readonly Aligned[], side: number): Float64Array {
  const count = columns[0].parts[side].length;
  const [high, low] = [new Int32Array(count), new Int32Array(count).fill(1)];
  for (const { parts } of columns) {
    const words = new Int32Array(
      parts[side].map((value) => (Number.isNaN(value) ? Infinity : value + 0)).buffer,
    );
    for (let row = 0; row < count; row++) {
      high[row] = scramble(scramble(high[row] ^ words[2 * row]) + words[2 * row + 1] + 1);
      low[row] = scramble(scramble(low[row] + words[2 * row + 1]) ^ words[2 * row]);
    }
  }
  // The top 21 bits of one word and all 32 of the other make a whole number that a double holds exactly.
  return Float64Array.from(high).map((word, row) => (word >>> 11) * 2 ** 32 + (low[row] >>> 0));
}

/** Some rows, row by row, with numbers over their real range so that each column's gap is at most 1. */
function scaledRows(columns: readonly Aligned[], side: number, rows: Int32Array): Float64Array {
  const matrix = new Float64Array(rows.length * columns.length);
  columns.forEach(({ parts, labels }, j) => {
    const [least, most] = labels ? [0, 1] : quantiles(filled(parts[REAL]), [0, 1]);
    rows.forEach((row, i) => {
      const value = (parts[side][row] - (least || 0)) / (most - least || 1);
      matrix[i * columns.length + j] = Number.isNaN(value) ? FAR : value;
    });
  });
  return matrix;
}

/** The least sum of gaps from a row to one in the pool, or `best` if that is less. */
function nearest(query: Float64Array, pool: Float64Array, best = query.length): number {
  const width = query.length;
  for (let base = 0; base < pool.length; base += width) {
    let total = 0;
    for (let j = 0; j < width && total < best; j++) {
      const gap = Math.abs(query[j] - pool[base + j]);
      total += gap < 1 ? gap : 1;
    }
    if (total < best) best = total;
  }
  return best;
}

/**
 * A search for the Gower distance to the nearest row. The first `categories` columns are categories:
 * a row that differs in one is at least 1 away, so the rows that agree in all are tried first.
 */
function searchIn(
  pool: Float64Array,
  width: number,
  categories: number,
): (query: Float64Array) => number {
  const lists = new Map<string, number[]>();
  for (let base = 0; base < pool.length; base += width) {
    const key = pool.subarray(base, base + categories).join();
    if (!lists.has(key)) lists.set(key, []);
    lists.get(key)!.push(...pool.subarray(base, base + width));
  }
  const alike = new Map([...lists].map(([key, rows]) => [key, Float64Array.from(rows)]));
  return (query) => {
    const rows = alike.get(query.subarray(0, categories).join());
    const best = rows ? nearest(query, rows) : width;
    return (best > 1 && rows?.length !== pool.length ? nearest(query, pool, best) : best) / width;
  };
}

/** How near the generated rows lie to the real ones. */
export async function closenessOf(
  columns: readonly Aligned[],
  { random, pause }: Context,
): Promise<Closeness> {
  const { parts } = columns[0];
  const training = new Set(rowKeys(columns, REAL));
  const copied = (side: number): number =>
    mean(rowKeys(columns, side).map((key) => Number(training.has(key))));
  if (!parts[HOLDOUT]) return { copies: copied(GENERATED) };

  // Categories come first, since their gaps rule a row out soonest.
  const ordered = columns.toSorted((a, b) => (b.labels?.length ?? 0) - (a.labels?.length ?? 0));
  const some = (side: number, count: number): Float64Array =>
    scaledRows(ordered, side, random.permutation(parts[side].length).subarray(0, count));
  const size = Math.min(LARGEST_POOL, parts[REAL].length, parts[HOLDOUT].length);
  const queries = some(GENERATED, MOST_QUERIES);
  const categories = columns.filter(({ labels }) => labels?.length).length;
  const [real, held] = [REAL, HOLDOUT].map((side) =>
    searchIn(some(side, size), columns.length, categories),
  );
  const toReal = new Float64Array(queries.length / columns.length);
  const toHeld = toReal.slice();
  for (let i = 0; i < toReal.length; i++) {
    const query = queries.subarray(i * columns.length, (i + 1) * columns.length);
    toReal[i] = real(query);
    toHeld[i] = held(query);
    await pause();
  }
  return {
    copies: copied(GENERATED),
    holdoutCopies: copied(HOLDOUT),
    nearerTraining: mean(
      toReal.map((distance, i) =>
        Math.abs(distance - toHeld[i]) < 1e-12 ? 0.5 : Number(distance < toHeld[i]),
      ),
    ),
    distances: toTable({
      share: SHARES,
      training: quantiles(toReal, SHARES),
      holdout: quantiles(toHeld, SHARES),
    }),
  };
}
