import { createRandom, type Table, take } from "@adm/core";
import { groupRows, labelsOf } from "@adm/core/authoring";
import { rankingMachine, type RankingMachineOptions } from "@adm/synth";

/**
 * Hides one choice of each list of two or more, trains on the rest, and ranks the hidden item among
 * the person's unlisted ones. Gives the mean reciprocal rank of the machine and of popularity.
 */
export async function heldOutRanks(
  lists: Table,
  options: RankingMachineOptions = {},
  most = 2000,
): Promise<{ machine: number; popularity: number }> {
  const { person = "applicant", item = "program" } = options;
  const random = createRandom(1, "held out");
  const [persons, items] = [labelsOf(lists, person), labelsOf(lists, item)];
  const { start, rows } = groupRows(persons.codes, persons.labels.length);
  const hidden = persons.labels.flatMap((_, i) => {
    const list = rows.subarray(start[i], start[i + 1]);
    return list.length > 1 ? [{ i, list, row: list[random.integer(list.length)] }] : [];
  });
  const withheld = new Set(hidden.map(({ row }) => row));
  const training = rows.filter((row) => !withheld.has(row));
  const machine = await rankingMachine(take(lists, training), options);
  const listings = new Float64Array(items.labels.length);
  for (const row of training) listings[items.codes[row]]++;

  const tested = hidden.filter(() => random.uniform() < most / hidden.length);
  const meanReciprocal = (scoresOf: (i: number) => Float64Array): number =>
    tested.reduce((total, { i, list, row }) => {
      const scores = scoresOf(i);
      const listed = list.map((each) => items.codes[each]);
      const above = scores.filter(
        (score, j) => score > scores[items.codes[row]] && !listed.includes(j),
      );
      return total + (Number.isNaN(scores[items.codes[row]]) ? 0 : 1 / (1 + above.length));
    }, 0) / tested.length;
  return {
    machine: meanReciprocal((i) =>
      machine.predict({
        [person]: items.labels.map(() => persons.labels[i]),
        [item]: items.labels,
      }),
    ),
    popularity: meanReciprocal(() => listings),
  };
}
