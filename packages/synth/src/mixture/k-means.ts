import type { Random } from "@adm/core";
import { groupRows } from "@adm/core/authoring";
import { crossProduct, runningTotals, sum } from "@adm/core/numeric";
import type { Component } from "./component";
import { type Floors, fromMoments } from "./em";

const LLOYD_ROUNDS = 6;
const CANDIDATES = 3;

/** Each point's squared distance from a center, written to `out`. */
function distances(
  columns: readonly Float64Array[],
  center: Float64Array,
  out: Float64Array,
): Float64Array {
  out.fill(0);
  for (let j = 0; j < columns.length; j++) {
    const column = columns[j];
    const middle = center[j];
    for (let i = 0; i < out.length; i++) out[i] += (column[i] - middle) * (column[i] - middle);
  }
  return out;
}

/** The greedy form of Arthur and Vassilvitskii's k-means++. */
function spreadCenters(
  columns: readonly Float64Array[],
  count: number,
  random: Random,
): Float64Array[] {
  const point = (i: number): Float64Array => Float64Array.from(columns, (column) => column[i]);
  const centers = [point(random.integer(columns[0].length))];
  let nearest = distances(columns, centers[0], new Float64Array(columns[0].length));
  while (centers.length < count) {
    const totals = runningTotals(nearest);
    const tried = Array.from({ length: CANDIDATES }, () => {
      const center = point(random.fromCumulative(totals));
      const after = distances(columns, center, new Float64Array(nearest.length));
      for (let i = 0; i < after.length; i++) after[i] = Math.min(after[i], nearest[i]);
      return { center, after, cost: sum(after) };
    });
    const best = tried.reduce((a, b) => (b.cost < a.cost ? b : a));
    centers.push(best.center);
    nearest = best.after;
  }
  return centers;
}

function assign(
  columns: readonly Float64Array[],
  centers: readonly Float64Array[],
): Omit<Clusters, "centers"> {
  const cluster = new Int32Array(columns[0].length);
  const nearest = new Float64Array(cluster.length).fill(Infinity);
  const away = new Float64Array(cluster.length);
  for (let k = 0; k < centers.length; k++) {
    distances(columns, centers[k], away);
    for (let i = 0; i < away.length; i++) {
      if (away[i] >= nearest[i]) continue;
      nearest[i] = away[i];
      cluster[i] = k;
    }
  }
  return { cluster, cost: sum(nearest) };
}

interface Clusters {
  readonly centers: Float64Array[];
  readonly cluster: Int32Array;
  /** The sum of squared distances from the centers. */
  readonly cost: number;
}

function lloyd(columns: readonly Float64Array[], centers: Float64Array[]): Clusters {
  for (let round = 0, before = Infinity; ; round++) {
    const { cluster, cost } = assign(columns, centers);
    if (round === LLOYD_ROUNDS || cost >= 0.99 * before) return { centers, cluster, cost };
    before = cost;
    const members = new Float64Array(centers.length);
    for (const k of cluster) if (members[k]++ === 0) centers[k].fill(0);
    for (let j = 0; j < columns.length; j++)
      for (let i = 0; i < cluster.length; i++)
        centers[cluster[i]][j] += columns[j][i] / members[cluster[i]];
  }
}

/** Starting components: the tightest clusters of `starts` short runs of k-means. */
export function kMeansStart(
  columns: readonly Float64Array[],
  count: number,
  starts: number,
  floors: Floors,
  random: Random,
): Component[] {
  const runs = Array.from({ length: starts }, () =>
    lloyd(columns, spreadCenters(columns, count, random)),
  );
  const { centers, cluster } = runs.reduce((a, b) => (b.cost < a.cost ? b : a));
  const { start, rows } = groupRows(cluster, count);
  const withOnes = [...columns, new Float64Array(cluster.length).fill(1)];
  const moments = centers.map((center, k) =>
    crossProduct(withOnes, {
      centers: [...center, 0],
      rows: rows.subarray(start[k], start[k + 1]),
    }),
  );
  return fromMoments(moments, centers, floors);
}
