import { pacer } from "@adm/core/authoring";
import { addVectors, type Term } from "../factorization/features";
import { type Ranker, type RankerTraining, type TrainedRanker, Trainer } from "./trainer";

const PERSONS_PER_PAUSE = 2048;
/** Early epochs visit this many persons, who are enough to find the shape of the vectors. */
const WARM_UP_PERSONS = 30_000;
const FULL_EPOCHS = 6;
const STEPS = 2;

/** Each person's vector from features alone. */
export function featureVectors(
  { factors, features }: Ranker,
  terms: readonly Term[],
  count: number,
): Float64Array {
  const out = new Float64Array(count * factors);
  terms.forEach((term, t) => addVectors(term, features[t], factors, out));
  return out;
}

/** Trains a ranking machine on lists, of which at least one is not empty. */
export async function trainRanker(training: RankerTraining): Promise<TrainedRanker> {
  const { epochs, random } = training;
  const trainer = new Trainer(training);
  const persons = training.lists.start.length - 1;
  const everyone = random.permutation(persons);
  const means = new Float64Array(trainer.draws.length);
  const averaged = Math.ceil(
    persons > WARM_UP_PERSONS ? Math.min(epochs, FULL_EPOCHS) / 2 : epochs / 2,
  );
  const step = pacer(training, "ranking epoch", epochs);
  for (let epoch = 0; epoch < epochs; epoch++) {
    const left = epochs - epoch;
    const count = left > FULL_EPOCHS ? Math.min(persons, WARM_UP_PERSONS) : persons;
    const order = random.permutation(count);
    trainer.pace = Math.min(1, (3 * left) / epochs);
    for (let done = 0; done < count; done++) {
      trainer.visit(everyone[order[done]], left === FULL_EPOCHS ? 4 : STEPS);
      if (done % PERSONS_PER_PAUSE === 0) await step(epoch);
    }
    trainer.settle(count / persons);
    if (left <= averaged)
      for (let at = 0; at < means.length; at++) means[at] += trainer.draws[at] / averaged;
  }
  await step(epochs);
  return { ranker: trainer.ranker, means, draws: trainer.draws, expected: trainer.expected };
}
