// The least and greatest value of each weight that agrees with every comparison: two linear programs
// to a weight. The dual simplex method needs only the comparisons that its current vertex breaks,
// so the pairs of admitted and refused are never listed.
import { addScaled, dot } from "@adm/core/numeric";
import { type Contests, TIED } from "./contests";

/** Weights are sought within this box; a bound that the box decides is infinite. */
const BOX = 1e4;
const SLACK = 1e-7;

/** The constraint `normal · w ≤ limit`. */
interface Cut {
  readonly normal: Float64Array;
  readonly limit: number;
}

function boxSide(size: number, j: number, sign: number): Cut {
  return { normal: new Float64Array(size).fill(sign, j, j + 1), limit: BOX };
}

/** The known cut that `w` breaks most. If there is none, the worst pair of each contest is learned first. */
function brokenCut(
  contests: Contests,
  known: Cut[],
  w: Float64Array,
  learn = true,
): Cut | undefined {
  let worst: Cut | undefined;
  let most = SLACK;
  for (const cut of known) {
    const excess = dot(cut.normal, w) - cut.limit;
    if (excess <= most) continue;
    most = excess;
    worst = cut;
  }
  if (worst || !learn) return worst;
  const { base, terms, size, scores } = contests;
  for (const contest of contests.list) {
    const [admitted, refused] = contests.score(contest, w);
    if (scores[refused] - scores[admitted] <= TIED + SLACK) continue;
    const normal = w.map((_, j) => terms[refused * size + j] - terms[admitted * size + j]);
    known.push({ normal, limit: base[admitted] - base[refused] + TIED });
  }
  return brokenCut(contests, known, w, false);
}

/** The greatest value of `sign × w[target]`, or NaN if the method stalls. */
function extreme(contests: Contests, known: Cut[], target: number, sign: number): number {
  const { size } = contests;
  // The basis starts at a corner of the box. `edges` are the columns of its inverse.
  const basis = Array.from({ length: size }, (_, j) => boxSide(size, j, j === target ? sign : 1));
  const edges = basis.map(({ normal }) => normal.slice());
  // Slight prices on the other weights keep the method from cycling.
  const prices = Float64Array.from(basis, (_, j) =>
    j === target ? 1 : 1e-12 * (1 + Math.sqrt(j + 2)),
  );
  for (let pivots = 0; pivots < 100 + 100 * size; pivots++) {
    const w = new Float64Array(size);
    for (let i = 0; i < size; i++) addScaled(w, edges[i], basis[i].limit);
    const cut = brokenCut(contests, known, w);
    if (!cut)
      return basis.some(({ limit }, i) => limit === BOX && prices[i] > 1e-6)
        ? Infinity
        : sign * w[target];
    const alpha = edges.map((edge) => dot(edge, cut.normal));
    let out = -1;
    for (let i = 0; i < size; i++)
      if (alpha[i] > 1e-9 && (out < 0 || prices[i] / alpha[i] < prices[out] / alpha[out])) out = i;
    if (out < 0) break;
    for (let j = 0; j < size; j++) edges[out][j] /= alpha[out];
    prices[out] /= alpha[out];
    for (let i = 0; i < size; i++) {
      if (i === out) continue;
      addScaled(edges[i], edges[out], -alpha[i]);
      prices[i] -= alpha[i] * prices[out];
    }
    basis[out] = cut;
  }
  return NaN;
}

/** The range of each weight. Some weights must agree with all the contests. */
export function weightBounds(contests: Contests): { lower: Float64Array; upper: Float64Array } {
  const { size } = contests;
  const known = [-1, 1].flatMap((sign) =>
    Array.from({ length: size }, (_, j) => boxSide(size, j, sign)),
  );
  const each = new Float64Array(size);
  return {
    lower: each.map((_, j) => -extreme(contests, known, j, -1)),
    upper: each.map((_, j) => extreme(contests, known, j, 1)),
  };
}
