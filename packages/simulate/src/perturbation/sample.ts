import { AdmError, type Table, type TextColumn } from "@adm/core";
import {
  crossLevels,
  faultAt,
  Faults,
  gather,
  groupRows,
  labelColumn,
  levelsOf,
  numbersOf,
  quote,
  suggest,
} from "@adm/core/authoring";
import { argsort, percentileRanks, standardDeviation } from "@adm/core/numeric";
import { CALLER, refuse, type Settled } from "./options";

/** What a blank in a column of groups is reported as. */
const BLANK = "(blank)";

/** A set of people that is reported on: everyone, a quartile, or a group. */
export interface Subset {
  readonly kind: "all" | "quartile" | "group";
  readonly by?: string;
  readonly label?: string | number;
  readonly size: number;
  /** The cells that it consists of. */
  readonly cells: Int32Array;
}

/** The people with a score, as plain data. Those of one cell, a combination of quartile and groups, are together. */
export interface Sample {
  /** Each person's row in the data. */
  readonly rows: Int32Array;
  readonly scores: Float64Array;
  readonly predicted?: Float64Array;
  /** What a noise or bias of 1 is in points. */
  readonly unit: number;
  /** The first person of each cell, and the number of people. */
  readonly cellStart: Int32Array;
  /** The people from the lowest score to the highest. */
  readonly byScore: Int32Array;
  readonly subsets: readonly Subset[];
  /** Each person's level of the first column of groups, and each scenario's bias and noise for each level. */
  readonly levels: Int32Array;
  readonly scenarios: readonly { readonly bias: Float64Array; readonly noise: Float64Array }[];
}

function finiteOrMissing(table: Table, name: string): Float64Array {
  const faults = new Faults();
  const values = numbersOf(table, name, faults);
  values.forEach(
    (value, row) =>
      Math.abs(value) === Infinity && faults.add(faultAt(table, name, row, "it is infinite.")),
  );
  faults.throwIfAny();
  return values;
}

function groupsOf(table: Table, name: string, rows: Int32Array): TextColumn {
  const { codes, labels } = levelsOf(table, name);
  return labelColumn(
    rows.map((row) => (codes[row] < 0 ? labels.length : codes[row])),
    [...labels, BLANK],
  );
}

function byLevel(
  given: ReadonlyMap<string, number> | undefined,
  otherwise: number,
  labels: readonly string[],
  column: string,
): Float64Array {
  const values = new Float64Array(labels.length).fill(otherwise);
  for (const [level, value] of given ?? []) {
    if (!labels.includes(level))
      throw refuse(`${quote(column)} has no level ${quote(level)}. ${suggest(level, labels)}`);
    values[labels.indexOf(level)] = value;
  }
  return values;
}

/** The levels of a column that anybody has, each with its size and its cells. */
function levelSets(
  { codes, labels }: TextColumn,
  firstRows: Int32Array,
): { label: string; size: number; cells: Int32Array }[] {
  const sets = labels.map((label) => ({ label, size: 0, cells: [] as number[] }));
  for (const code of codes) sets[code].size++;
  firstRows.forEach((person, cell) => sets[codes[person]].cells.push(cell));
  return sets
    .filter(({ size }) => size > 0)
    .map((set) => ({ ...set, cells: Int32Array.from(set.cells) }));
}

export function readSample(
  table: Table,
  { score, predicted, groups, scale, scenarios }: Settled,
): Sample {
  const all = finiteOrMissing(table, score);
  const guesses = typeof predicted === "string" ? finiteOrMissing(table, predicted) : undefined;
  const rows = argsort(all).filter((row) => !Number.isNaN(all[row] + (guesses?.[row] ?? 0)));
  const scores = gather(all, rows);
  if (!(scores[0] < scores[rows.length - 1])) {
    const among = guesses ? " among those with a prediction" : "";
    throw new AdmError(
      "invalid-data",
      `${CALLER}: ${quote(score)} has fewer than two different values${among}, so there is no ranking to perturb.`,
    );
  }
  const quartiles = labelColumn(
    Int32Array.from(percentileRanks(scores), (rank) => Math.floor(4 * rank)),
    ["1", "2", "3", "4"],
  );
  const columns = groups.map((name) => groupsOf(table, name, rows));
  const { codes: cells, firstRows } = crossLevels([quartiles, ...columns], rows.length);
  const { codes: levels, labels } = columns[0] ?? {
    codes: new Int32Array(rows.length),
    labels: [BLANK],
  };
  const { start: cellStart, rows: order } = groupRows(cells, firstRows.length);
  const byScore = new Int32Array(rows.length);
  for (let person = 0; person < order.length; person++) byScore[order[person]] = person;
  const ordered = order.map((position) => rows[position]);
  return {
    rows: ordered,
    scores: gather(all, ordered),
    predicted: guesses && gather(guesses, ordered),
    unit: scale === "sd" ? standardDeviation(scores) : 1,
    cellStart,
    byScore,
    subsets: [
      { kind: "all", size: rows.length, cells: firstRows.map((_, cell) => cell) },
      ...levelSets(quartiles, firstRows).map((set): Subset => ({
        ...set,
        kind: "quartile",
        label: Number(set.label),
      })),
      ...columns.flatMap((column, j) =>
        levelSets(column, firstRows).map((set): Subset => ({
          ...set,
          kind: "group",
          by: groups[j],
        })),
      ),
    ],
    levels: order.map((position) => levels[position]),
    scenarios: Array.from(scenarios.values(), ({ bias, noise }) => ({
      bias: byLevel(bias, 0, labels, groups[0]),
      noise: byLevel(noise, 1, labels, groups[0]),
    })),
  };
}
