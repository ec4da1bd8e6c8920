// Simulated moments: draw lists, compare them with the real ones, and move the model toward those.
import type { Random } from "@adm/core";
import { clamp, mean, sum } from "@adm/core/numeric";
import { lengthsOf, type Lists } from "../lists/lists";
import { type Demand, listingsOf } from "./demand";
import {
  type Limits,
  ListDrawer,
  type Listing,
  type Order,
  ORDER_SLOPES,
  orderTerms,
  type Tastes,
} from "./latent-lists";
import { leanOf } from "./reach";
import { TermMoments } from "./term-moments";

const ROUNDS = 5;
/** A round weighs at most this many pairs of applicant and program. */
const PAIRS = 6_000_000;
const DRAWS_PER_PROGRAM = 400;
const PERSONS_PER_PAUSE = 512;
/** The measured terms are the order's, with the program's standing in place of its bias. */
const TERM = { standing: 0, explained: 1, strength: 3 };

/** How often each program is listed, and how often it comes first. */
interface Counts {
  readonly listed: Float64Array;
  readonly first: Float64Array;
}

function matchDemand(biases: Float64Array, order: Order, wanted: Counts, drawn: Counts): void {
  const [inLists, atTop] = (["listed", "first"] as const).map((part) => {
    const scale = sum(wanted[part]) / sum(drawn[part]);
    return wanted[part].map((count, j) => Math.log((count + 0.3) / (scale * drawn[part][j] + 0.3)));
  });
  for (let j = 0; j < biases.length; j++) {
    biases[j] += inLists[j];
    order[j] += atTop[j] - (1 + order[biases.length]) * inLists[j];
  }
}

/**
 * Standing varies by V within a list. Leans with variance L, scaled by k, move k²LV² of that to the
 * differences between people, so they shrink until lists mix long shots and safe choices as real ones do.
 */
function matchMoments(
  { pulls }: Listing,
  order: Order,
  goal: TermMoments,
  drawn: TermMoments,
  L: number,
): void {
  for (const name of ["explained", "strength"] as const) {
    const steps = drawn.stepsTo(goal, TERM[name]);
    pulls[name] += steps.listed;
    order[order.length - ORDER_SLOPES + TERM[name]] += steps.first;
  }
  const V = drawn.variance(TERM.standing);
  const squared = (1 + pulls.lean) ** 2 - (goal.variance(TERM.standing) - V) / (L * V * V);
  if (Number.isFinite(squared)) pulls.lean = Math.sqrt(clamp(squared, 0, 1)) - 1;
}

/**
 * Changes `listing` and `order` until people with `tastes` show the `demand`, and sort among
 * the programs as in their `real` lists. It yields often, so that the caller can pause.
 */
export function* calibrate(
  listing: Listing,
  order: Order,
  tastes: Tastes,
  {
    real,
    demand,
    mayList,
  }: { readonly real: Lists; readonly demand: Demand } & Pick<Limits, "mayList">,
  random: Random,
): Generator<void> {
  const { ranker, reach } = listing;
  const P = ranker.biases.length;
  const wanted = { listed: listingsOf(demand), first: demand.places[0] };
  const lengths = lengthsOf(real);
  const people = random
    .permutation(lengths.length)
    .filter((i) => lengths[i] > 0)
    .subarray(0, Math.ceil(PAIRS / P));
  const choices = people.reduce((total, i) => total + lengths[i], 0);
  const repeats = Math.ceil(clamp(DRAWS_PER_PROGRAM * P, 100_000, 300_000) / choices);
  const leanVariance = mean(Float64Array.from(people, (i) => leanOf(reach, tastes.own, i) ** 2));

  const terms = new Float64Array(P * ORDER_SLOPES);
  const measure = (moments: TermMoments, i: number, list: Int32Array): void => {
    list.forEach((j, at) => {
      orderTerms(listing, tastes, i, j, terms, at * ORDER_SLOPES);
      terms[at * ORDER_SLOPES + TERM.standing] = reach.standing[j];
    });
    moments.add(terms, list.length);
  };
  const goal = new TermMoments(ORDER_SLOPES);
  for (const i of people) measure(goal, i, real.program.subarray(real.start[i], real.start[i + 1]));

  const drawer = new ListDrawer(listing, order, tastes, random, { mayList });
  const room = new Int32Array(P);
  for (let round = 0; round < ROUNDS; round++) {
    const drawn = { listed: new Float64Array(P), first: new Float64Array(P) };
    const moments = new TermMoments(ORDER_SLOPES);
    for (const [k, i] of people.entries()) {
      const list = room.subarray(0, lengths[i]);
      drawer.turnTo(i);
      for (let repeat = 0; repeat < repeats; repeat++) {
        drawer.draw(list);
        drawn.first[list[0]]++;
        for (let at = 0; at < list.length; at++) drawn.listed[list[at]]++;
      }
      measure(moments, i, list);
      if (k % PERSONS_PER_PAUSE === 0) yield;
    }
    matchDemand(ranker.biases, order, wanted, drawn);
    matchMoments(listing, order, goal, moments, leanVariance);
  }
}
