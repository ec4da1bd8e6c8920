// The order among the listed is a rank-ordered logit. Its parameters are a bonus for each of the P
// programs, then the slopes of the order's terms. The loss is minus the log-likelihood plus
// ½ × PENALTY × the squared parameters. A choice's slope in its utility adds to the gradient of its
// program's bonus and, times each term, to that of the term's slope.
import type { Random } from "@adm/core";
import { lbfgsSteps, RankedLogit, tally } from "@adm/core/numeric";
import { lengthsOf, type Lists, startsOf } from "../lists/lists";
import {
  type Listing,
  type Order,
  ORDER_SLOPES,
  orderTerms,
  orderUtility,
  type Tastes,
} from "./latent-lists";

/** The fit reads the lists of random people, with about this many choices in all. */
const MOST_CHOICES = 120_000;
const ITERATIONS = 25;
const PENALTY = 4;

/** Fits the order, and yields it as it improves. Programs that are `rare` get no bonus. */
export function* fitOrder(
  listing: Listing,
  tastes: Tastes,
  lists: Lists,
  rare: readonly boolean[],
  random: Random,
): Generator<Order> {
  const P = rare.length;
  const lengths = lengthsOf(lists);
  const people = random
    .permutation(lengths.length)
    .subarray(0, Math.ceil((MOST_CHOICES * lengths.length) / lists.program.length));
  const start = startsOf(people.map((i) => lengths[i]));
  const items = new Int32Array(start[people.length]);
  const terms = new Float64Array(items.length * ORDER_SLOPES);
  people.forEach((i, k) => {
    items.set(lists.program.subarray(lists.start[i], lists.start[i + 1]), start[k]);
    for (let c = start[k]; c < start[k + 1]; c++)
      orderTerms(listing, tastes, i, items[c], terms, c * ORDER_SLOPES);
  });
  // The search runs in units in which all parameters are about equally well determined.
  const units = tally(items, P + ORDER_SLOPES).map((count, j) =>
    rare[j] ? 0 : (j < P ? count + PENALTY : items.length) ** -0.5,
  );
  const logit = new RankedLogit(P);
  const objective = (x: Float64Array, gradient: Float64Array): number => {
    const order = x.map((value, j) => value * units[j]);
    let loss = 0;
    for (let k = 0; k < people.length; k++) {
      const [from, to] = [start[k], start[k + 1]];
      for (let c = from; c < to; c++)
        logit.utilities[c - from] = orderUtility(order, items[c], terms, c * ORDER_SLOPES);
      loss -= logit.logLikelihood(to - from);
      for (let c = from; c < to; c++) {
        const slope = logit.slope(c - from);
        gradient[items[c]] -= slope;
        for (let s = 0; s < ORDER_SLOPES; s++)
          gradient[P + s] -= slope * terms[c * ORDER_SLOPES + s];
      }
    }
    for (let j = 0; j < order.length; j++) {
      loss += 0.5 * PENALTY * order[j] ** 2;
      gradient[j] = (gradient[j] + PENALTY * order[j]) * units[j];
    }
    return loss;
  };
  const search = { maxIterations: ITERATIONS, tolerance: 1e-6 };
  for (const { x } of lbfgsSteps(objective, new Float64Array(units.length), search))
    yield x.map((value, j) => value * units[j]);
}
