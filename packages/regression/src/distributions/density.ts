import { quantiles, standardDeviation, sum } from "@adm/core/numeric";
import { hideExtremes } from "../preparation/small-groups";

/** The shape of a kernel. Either is scaled so that the bandwidth is its standard deviation. */
export type Kernel = "gaussian" | "epanechnikov";

/** The grid reaches this many bandwidths past the values. */
const MARGIN = 3;
/** Past this many bandwidths a normal kernel is below 1e-15 of its peak. */
const GAUSSIAN_REACH = 8.5;

/** Silverman's rule of thumb ("Density Estimation for Statistics and Data Analysis"), as R's `bw.nrd0`. */
function ruleOfThumb(values: Float64Array): number {
  const [least, first, third, most] = quantiles(values, [0, 0.25, 0.75, 1]);
  const sd = least < most ? standardDeviation(values) : 0;
  const spread = Math.min(sd, (third - first) / 1.34) || sd || Math.abs(least) || 1;
  return 0.9 * spread * values.length ** -0.2;
}

/** The least and the greatest of some values. */
export function rangeOf(values: Float64Array): [number, number] {
  let least = Infinity;
  let most = -Infinity;
  for (let i = 0; i < values.length; i++) {
    if (values[i] < least) least = values[i];
    if (values[i] > most) most = values[i];
  }
  return [least, most];
}

/** How to smooth: the settings that have no default here are chosen from the values. */
export interface Smoothing {
  readonly points: number;
  readonly kernel?: Kernel;
  readonly bandwidth?: number;
  readonly weights?: Float64Array;
}

/** The exact kernel sum on an even grid. A normal kernel is stepped along it by two multiplications. */
export function densityCurve(
  values: Float64Array,
  { points, kernel = "gaussian", bandwidth = ruleOfThumb(values), weights }: Smoothing,
): { x: Float64Array; density: Float64Array; bandwidth: number } {
  const [least, most] = rangeOf(values);
  const from = least - MARGIN * bandwidth;
  const width = (most + MARGIN * bandwidth - from) / (points - 1);
  const step = width / bandwidth;
  const reach = kernel === "gaussian" ? GAUSSIAN_REACH : Math.sqrt(5);
  const decay = Math.exp(-step * step);
  const sums = new Float64Array(points);
  for (let i = 0; i < values.length; i++) {
    const weight = weights ? weights[i] : 1;
    const position = (values[i] - from) / width;
    const first = Math.max(0, Math.ceil(position - reach / step));
    const last = Math.min(points - 1, Math.floor(position + reach / step));
    if (kernel === "epanechnikov") {
      for (let k = first; k <= last; k++)
        sums[k] += weight * Math.max(0, 1 - ((k - position) * step) ** 2 / 5);
      continue;
    }
    const u = (first - position) * step;
    let height = weight * Math.exp(-0.5 * u * u);
    let ratio = Math.exp(-u * step - 0.5 * step * step);
    for (let k = first; k <= last; k++) {
      sums[k] += height;
      height *= ratio;
      ratio *= decay;
    }
  }
  const peak = kernel === "gaussian" ? 1 / Math.sqrt(2 * Math.PI) : 0.75 / Math.sqrt(5);
  const scale = peak / (bandwidth * (weights ? sum(weights) : values.length));
  const x = sums.map((_, k) => from + k * width);
  return { x, density: sums.map((each) => each * scale), bandwidth };
}

/** Rows of `x` and `density` for a plot, each beginning with `labels`; none if there are no values. */
export function densityRows<Labels extends object>(
  values: Float64Array,
  labels: Labels,
  isShown = false,
): (Labels & { x: number; density: number })[] {
  if (values.length === 0) return [];
  const { x, density } = (isShown ? shownCurve : densityCurve)(values, { points: 160 });
  return Array.from(x, (at, k) => ({ ...labels, x: at, density: density[k] }));
}

/** The curve with no tail that is one person's. Its bandwidth is that of the exact curve, to two digits. */
export function shownCurve(
  values: Float64Array,
  smoothing: Smoothing,
): ReturnType<typeof densityCurve> {
  const bandwidth = smoothing.bandwidth ?? Number(ruleOfThumb(values).toPrecision(2));
  return densityCurve(hideExtremes(values), { ...smoothing, bandwidth });
}
