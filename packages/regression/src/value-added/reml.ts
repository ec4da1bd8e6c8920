import {
  addScaled,
  blockedCrossProduct,
  type Cholesky,
  cholesky,
  crossProduct,
  dot,
  type Grouping,
  groupSums,
  invertCholesky,
  multiply,
  solveCholesky,
  submatrix,
  sum,
  tally,
} from "@adm/core/numeric";

/**
 * All that a random intercept needs of the data. The columns are the terms, then the outcome.
 *
 * In y = Xβ + u[group] + e, let θ = Var(u) / Var(e). For a group of size n with column means m,
 * the weighted cross-product [X y]′ V⁻¹ [X y] is A(θ) = W + Σ k m m′, where k = n / (1 + nθ) and W is
 * the cross-product within groups. So after one pass over the rows, each θ costs one over the groups.
 */
export interface GroupedMoments {
  readonly rowCount: number;
  /** Each group's total weight. */
  readonly sizes: Float64Array;
  /** For each column, its mean in each group. */
  readonly means: readonly Float64Array[];
  /** W. */
  readonly within: Float64Array;
}

export function groupedMoments(
  columns: readonly Float64Array[],
  grouping: Grouping,
  weights?: Float64Array,
): GroupedMoments {
  const { codes } = grouping;
  const sizes = tally(codes, grouping.count, weights);
  const means = columns.map((column) =>
    groupSums(column, grouping, weights).map((total, g) => total / sizes[g]),
  );
  const within = blockedCrossProduct(columns.length, codes.length, (block, from, length) => {
    columns.forEach((column, j) => {
      const [out, mean] = [block[j], means[j]];
      for (let i = 0; i < length; i++) out[i] = column[from + i] - mean[codes[from + i]];
      if (weights) for (let i = 0; i < length; i++) out[i] *= Math.sqrt(weights[from + i]);
    });
  });
  return { rowCount: codes.length, sizes, means, within };
}

/** Generalized least squares at one θ. */
export interface Profile {
  readonly theta: number;
  /** Of the terms' part of A(θ). */
  readonly factor: Cholesky;
  readonly coefficients: Float64Array;
  /** The estimate of Var(e). */
  readonly residualVariance: number;
  /** −2 × the restricted log-likelihood, up to a constant. */
  readonly deviance: number;
  /** Its derivative in θ. */
  readonly slope: number;
}

/**
 * With p terms, N rows, and Q the residual sum of squares under A(θ), the deviance is
 * Σ log(1 + nθ) + log det Aₓₓ + (N − p) log Q. Since dk/dθ = −k², A falls at the rate B = Σ k² m m′,
 * and the slope is Σ k − tr(Aₓₓ⁻¹ Bₓₓ) − (N − p) c′Bc / Q, where c = (−β, 1).
 */
function profile({ rowCount, sizes, means, within }: GroupedMoments, theta: number): Profile {
  const size = means.length;
  const terms = [...means.keys()].slice(0, -1);
  const k = new Float64Array(sizes.length);
  const kSquared = new Float64Array(sizes.length);
  let logDeterminant = 0;
  for (let g = 0; g < k.length; g++) {
    k[g] = sizes[g] / (1 + sizes[g] * theta);
    kSquared[g] = k[g] * k[g];
    logDeterminant += Math.log1p(sizes[g] * theta);
  }
  const A = crossProduct(means, { weights: k });
  addScaled(A, within, 1);
  const B = crossProduct(means, { weights: kSquared });
  const factor = cholesky(submatrix(A, size, terms), terms.length);
  for (const j of factor.kept) logDeterminant += 2 * Math.log(factor.lower[j * terms.length + j]);
  const coefficients = solveCholesky(factor, A.subarray(terms.length * size));
  const c = Float64Array.from([...coefficients.map((value) => -value), 1]);
  const squares = dot(c, multiply(A, c, size));
  const free = rowCount - factor.kept.length;
  const trace = dot(invertCholesky(factor), submatrix(B, size, terms));
  return {
    theta,
    factor,
    coefficients,
    residualVariance: squares / free,
    deviance: logDeterminant + free * Math.log(squares),
    slope: sum(k) - trace - (free * dot(c, multiply(B, c, size))) / squares,
  };
}

/** The zero of the slope between a θ where the deviance falls and one where it rises, by the Illinois method. */
function minimumBetween(moments: GroupedMoments, falling: Profile, rising: Profile): Profile {
  // The slope in log(θ + shift) is nearly straight, which suits secants.
  const shift = moments.sizes.length / sum(moments.sizes);
  const position = ({ theta }: Profile): number => Math.log(theta + shift);
  const height = ({ theta, slope }: Profile): number => slope * (theta + shift);
  let [older, newer, olderHeight] = [falling, rising, height(falling)];
  for (let round = 0; round < 100; round++) {
    const step =
      ((position(older) - position(newer)) * height(newer)) / (height(newer) - olderHeight);
    if (!(Math.abs(step) > 1e-11)) break;
    const next = profile(moments, Math.max(0, Math.exp(position(newer) + step) - shift));
    if (next.slope * newer.slope < 0) [older, olderHeight] = [newer, height(newer)];
    else olderHeight /= 2;
    newer = next;
  }
  return newer;
}

/**
 * The restricted maximum likelihood fit (Patterson and Thompson, "Recovery of Inter-Block
 * Information when Block Sizes are Unequal"). Very unequal groups can give the deviance two minima,
 * so it scans the orders of magnitude of θ and keeps the best. Undefined if the deviance never stops
 * falling, as when the outcome does not vary within groups.
 */
export function fitReml(moments: GroupedMoments): Profile | undefined {
  const scan = [0, 1e-3, 1e-2, 0.1, 1, 10].map((theta) => profile(moments, theta));
  for (let last = scan[scan.length - 1]; last.slope < 0 && last.theta < 1e9;) {
    last = profile(moments, 100 * last.theta);
    scan.push(last);
  }
  if (!(scan[scan.length - 1].slope >= 0)) return undefined;
  const minima = scan.flatMap((each, at) => {
    if (each.slope < 0) return [];
    if (at === 0) return [each];
    return scan[at - 1].slope < 0 ? [minimumBetween(moments, scan[at - 1], each)] : [];
  });
  return minima.reduce((best, each) => (each.deviance < best.deviance ? each : best));
}
