import { createRandom, toTable } from "@adm/core";
import { rankingMachine } from "./ranking-machine";

/**
 * Hides one choice of each list of two or more, trains on the rest, and ranks the hidden item among
 * the person's unlisted ones. Gives the mean reciprocal rank of the machine and of popularity.
 */
export async function heldOutRanks(data, options = {}, most = 2000) {
  const { person = "applicant", item = "program" } = options;
  const random = createRandom(1, "held out");
  const lists = new Map();
  for (const row of toTable(data).toRows())
    (lists.get(row[person]) ?? lists.set(row[person], []).get(row[person])).push(row);
  const hidden = new Map();
  for (const [id, list] of lists)
    if (list.length > 1) hidden.set(id, list.splice(random.integer(list.length), 1)[0][item]);
  const training = [...lists.values()].flat();
  const machine = await rankingMachine(training, options);
  const items = machine.itemVectors.column(item);
  const listings = new Map(items.map((id) => [id, 0]));
  for (const row of training) listings.set(String(row[item]), listings.get(String(row[item])) + 1);
  const tested = [...hidden].filter(() => random.uniform() < most / hidden.size);
  const utilities = machine.predict({
    [person]: tested.flatMap(([id]) => items.map(() => id)),
    [item]: tested.flatMap(() => items),
  });
  const meanReciprocal = (score) =>
    tested.reduce((total, [id, truth], t) => {
      const listed = new Set(lists.get(id).map((row) => String(row[item])));
      const bar = score(t, items.indexOf(String(truth)));
      return (
        total + 1 / (1 + items.filter((each, j) => !listed.has(each) && score(t, j) > bar).length)
      );
    }, 0) / tested.length;
  return {
    machine: meanReciprocal((t, j) => utilities[t * items.length + j]),
    popularity: meanReciprocal((_, j) => listings.get(items[j])),
  };
}
