import {
  AdmError,
  type ColumnName,
  createRandom,
  type Data,
  type LongCallOptions,
  type Seed,
  Table,
  toTable,
} from "@adm/core";
import {
  checked,
  Faults,
  levelsOf,
  longCallEntries,
  matchColumn,
  oneOrMany,
  optionsSchema,
  seedOption,
} from "@adm/core/authoring";
import { addScaled } from "@adm/core/numeric";
import * as v from "valibot";
import { encodeFeatures, learnFeatures } from "../factorization/features";
import { idsOf, readLists } from "../lists/read-lists";
import { rankingEntries, type RankingOptions, rankingSettings } from "./options";
import { RankingMachine } from "./ranking-fit";
import { featureVectors, trainRanker } from "./train-ranker";

/** A level of a person's feature that fewer have gets no vector. */
const MIN_COUNT = 5;

/** Options of {@link rankingMachine}. */
export interface RankingMachineOptions<Name extends string = string>
  extends RankingOptions, LongCallOptions {
  /** The column that says whose list it is; `"applicant"` by default. */
  readonly person?: Name;
  /** The column of the listed item; `"program"` by default. */
  readonly item?: Name;
  /** The column of its place in the list, from 1; `"rank"` by default. */
  readonly rank?: Name;
  /** A row for each person, with the `person` column. All its other columns are side features. */
  readonly persons?: Data;
  /** A row for each item, with the `item` column. All its other columns are side features. */
  readonly items?: Data;
  /** Side features that look like numbers but are categories, such as school codes. */
  readonly categorical?: string | readonly string[];
  /** Seeds training. */
  readonly seed?: Seed;
}

/** The ids and features of persons or items: those of their own table, or else the ids in the lists. */
function sideOfLists(
  lists: Table,
  column: string,
  data: Data | undefined,
  name: string,
  faults: Faults,
): { ids: readonly string[]; table: Table; columns: string[] } {
  if (!data) return { ids: levelsOf(lists, column).labels, table: lists, columns: [] };
  const table = toTable(data, { name });
  const id = matchColumn(table, column) ?? column;
  return {
    ids: idsOf(table, id, faults),
    table,
    columns: table.columnNames.filter((each) => each !== id),
  };
}

/**
 * Learns who wants what from ranked lists, as RankFM does: listed items should beat unlisted ones,
 * with more confidence at higher ranks. Each person and item has a vector, to which side features
 * add. Numbers among the features are standardized, and may be missing.
 *
 * @example
 * const machine = await rankingMachine(applications, { persons: applicants, items: programs });
 * machine.recommend(applicants, { count: 5 });
 */
export async function rankingMachine<D extends Data>(
  data: D,
  options: RankingMachineOptions<ColumnName<D>> = {},
): Promise<RankingMachine> {
  const [name, side] = [
    v.optional(v.string()),
    v.optional(v.custom<Data>((value) => typeof value === "object", "expected a table.")),
  ];
  const entries = {
    person: name,
    item: name,
    rank: name,
    persons: side,
    items: side,
    categorical: v.optional(oneOrMany(v.string()), []),
  };
  const given = checked(
    optionsSchema({ ...entries, ...rankingEntries(), seed: seedOption(), ...longCallEntries() }),
    options,
    "rankingMachine",
  );
  const table = toTable(data, { name: "lists" });
  const header = (stated: string | undefined, usual: string): string =>
    stated ?? matchColumn(table, usual) ?? usual;
  const columns = {
    person: header(given.person, "applicant"),
    item: header(given.item, "program"),
    rank: header(given.rank, "rank"),
  };
  const faults = new Faults();
  const persons = sideOfLists(table, columns.person, given.persons, "persons", faults);
  const items = sideOfLists(table, columns.item, given.items, "items", faults);
  const lists = readLists(table, columns, { persons: persons.ids, items: items.ids }, faults);
  faults.throwIfAny();
  if (lists.program.length === 0)
    throw new AdmError(
      "invalid-data",
      "rankingMachine: no row has a rank, so there is nothing to learn from.",
    );

  const features = learnFeatures(persons.table, persons.columns, MIN_COUNT, given.categorical);
  const personTerms = encodeFeatures(features, persons.table);
  const { ranker, means } = await trainRanker({
    lists,
    items: items.ids.length,
    personTerms,
    itemTerms: encodeFeatures(
      learnFeatures(items.table, items.columns, 2, given.categorical),
      items.table,
    ),
    ...rankingSettings(given),
    random: createRandom(given.seed, "ranking machine"),
    signal: given.signal,
    onProgress: given.onProgress,
  });
  addScaled(means, featureVectors(ranker, personTerms, persons.ids.length), 1);
  return new RankingMachine({
    person: columns.person,
    item: columns.item,
    features,
    items: items.ids,
    ranker,
    persons: persons.ids,
    vectors: means,
  });
}
