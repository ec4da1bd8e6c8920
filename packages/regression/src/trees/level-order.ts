import type { Random } from "@adm/core";
import { sortedOrder } from "@adm/core/numeric";
import type { Sample } from "./criteria";

const POWER_STEPS = 8;

/**
 * Orders a factor's levels once for a tree, so that it splits like a number and no subsets are
 * searched (Wright and König, "Splitting on categorical predictors in random forests"). Levels go by
 * their mean outcome; for classes, by the first principal component of their class shares. A level
 * that is not in the sample stands at the average. `slots` holds each row's code plus 1.
 */
export function placeLevels(
  slots: Int32Array,
  slotCount: number,
  sample: Sample,
  size: number,
  classes: number,
  random: Random,
): Int32Array {
  const { rows, weight, outcome } = sample;
  const slotOf = rows.subarray(0, size).map((row) => slots[row]);
  let means: Float64Array;
  if (classes === 0) means = centeredMeans(slotOf, slotCount, weight, outcome);
  else {
    let loading = Float64Array.from({ length: classes }, () => random.normal());
    const projected = new Float64Array(size);
    for (let step = 0; ; step++) {
      for (let i = 0; i < size; i++) projected[i] = loading[outcome[i] | 0];
      means = centeredMeans(slotOf, slotCount, weight, projected);
      if (step === POWER_STEPS || classes <= 2) break;
      loading = new Float64Array(classes);
      for (let i = 0; i < size; i++) loading[outcome[i] | 0] += weight[i] * means[slotOf[i]];
      const largest = loading.reduce((most, each) => Math.max(most, Math.abs(each)), 0);
      if (largest === 0) break;
      loading = loading.map((each) => each / largest);
    }
  }
  const places = new Int32Array(slotCount);
  const order = sortedOrder(means);
  for (let place = 0; place < order.length; place++) places[order[place]] = place;
  return places;
}

/** Each slot's weighted mean less the overall mean; 0 for an empty slot. */
function centeredMeans(
  slotOf: Int32Array,
  slotCount: number,
  weight: Float64Array,
  values: Float64Array,
): Float64Array {
  const sums = new Float64Array(slotCount);
  const weights = new Float64Array(slotCount);
  let sum = 0;
  let total = 0;
  for (let i = 0; i < slotOf.length; i++) {
    sums[slotOf[i]] += weight[i] * values[i];
    weights[slotOf[i]] += weight[i];
    sum += weight[i] * values[i];
    total += weight[i];
  }
  return sums.map((each, slot) => (weights[slot] > 0 ? each / weights[slot] - sum / total : 0));
}
