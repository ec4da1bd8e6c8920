import {
  cholesky,
  invertCholesky,
  logistic,
  multiply as product,
  sandwich,
} from "@adm/core/numeric";
import { type MixtureData, MixtureLikelihood } from "./likelihood";

/** A logit past this is a probability of 0 or 1 to five places. */
const EDGE = 12;
/** A whitened standard error past this, in logits, means that the likelihood is level there. */
const UNBOUNDED = 100;

/** A mixture's parameters in the user's terms. */
export interface MixtureEstimates {
  readonly estimates: Float64Array;
  readonly covariance: Float64Array;
  readonly meanShares: Float64Array;
  readonly notes: readonly string[];
}

/** The identity for the logits of θ, then `toTerms` for each class's shares. */
function toParameters(toTerms: Float64Array, classes: number, p: number): Float64Array {
  const size = classes + (classes - 1) * p;
  const matrix = new Float64Array(size * size);
  for (let k = 0; k < classes; k++) matrix[k * size + k] = 1;
  for (let first = classes; first < size; first += p)
    for (let j = 0; j < p; j++)
      matrix.set(toTerms.subarray(j * p, (j + 1) * p), (first + j) * size + first);
  return matrix;
}

function classNotes(
  parameters: Float64Array,
  meanShares: Float64Array,
  rowCount: number,
): string[] {
  return [...meanShares].flatMap((share, k) => {
    const edge = `Class ${k + 1} ${parameters[k] < 0 ? "never" : "always"} succeeds. Its logit is infinite in truth, and its standard error means nothing.`;
    const same = k > 0 && logistic(parameters[k]) - logistic(parameters[k - 1]) < 1e-4;
    return [
      ...(Math.abs(parameters[k]) > EDGE ? [edge] : []),
      ...(same
        ? [`Classes ${k} and ${k + 1} have the same success probability. Fit fewer components.`]
        : []),
      ...(share * rowCount < 1
        ? [`Class ${k + 1} holds less than one row. Fit fewer components.`]
        : []),
    ];
  });
}

/** Errors from the observed information, and a note for each parameter that the data do not pin down. */
export function mixtureEstimates(
  data: MixtureData,
  parameters: Float64Array,
  classes: number,
  toTerms: Float64Array,
  terms: readonly string[],
  withheld: readonly string[] = [],
): MixtureEstimates {
  const { n, p } = data.rows;
  const size = parameters.length;
  const likelihood = new MixtureLikelihood(data, classes);
  const information = new Float64Array(size * size);
  likelihood.objective(parameters, new Float64Array(size), information);
  const meanShares = Float64Array.from(
    likelihood.priors,
    (prior) => prior.reduce((total, share, i) => total + data.w[i] * share, 0) / n,
  );
  // A direction without curvature gets a vast variance, which marks the parameters that lie along it.
  for (let j = 0; j < size; j++) information[j * (size + 1)] += 1e-10;
  const factor = cholesky(information, size, 1e-15);
  const inverse = invertCholesky(factor);
  const transform = toParameters(toTerms, classes, p);
  const covariance = sandwich(transform, inverse, size);
  const notes = classNotes(parameters, meanShares, n);
  if (factor.dropped.length > 0) {
    covariance.fill(NaN);
    notes.push(
      "The standard errors cannot be estimated: the likelihood has no single top, and the share coefficients may be arbitrarily large. Fit fewer components or terms.",
    );
  }
  const units = sandwich(
    transform,
    toParameters(
      new Float64Array(p * p).map((_, at) => +(at % (p + 1) === 0)),
      classes,
      p,
    ),
    size,
  );
  const loose = terms.filter(
    (_, j) => j >= classes && covariance[j * (size + 1)] > UNBOUNDED ** 2 * units[j * (size + 1)],
  );
  const isRare = loose.some((term) => withheld.some((rare) => term.endsWith(`:${rare}`)));
  if (loose.length > 0)
    notes.push(
      `The data do not bound ${isRare ? "some terms" : loose.join(", ")}: some group is missing from a class, or two classes are alike. Those coefficients may be huge; predictions still hold.`,
    );
  return { estimates: product(transform, parameters, size), covariance, meanShares, notes };
}
