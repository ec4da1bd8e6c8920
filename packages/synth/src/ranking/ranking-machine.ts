import {
  AdmError,
  type Column,
  type ColumnName,
  createRandom,
  type Data,
  type LongCallOptions,
  type Model,
  type Reference,
  type Saved,
  type Seed,
  Table,
  toTable,
} from "@adm/core";
import {
  checked,
  codesIn,
  Faults,
  finiteArray,
  gather,
  labelColumn,
  labelsOf,
  levelsOf,
  longCallEntries,
  matchColumn,
  numberColumn,
  oneOrMany,
  optionsSchema,
  plural,
  Printable,
  restore,
  save,
  seedOption,
  wholeNumber,
} from "@adm/core/authoring";
import { addScaled, Sorter } from "@adm/core/numeric";
import * as v from "valibot";
import type { SaveMachineOptions } from "../factorization/factorization-machine";
import {
  encodeFeatures,
  type Feature,
  featuresSchema,
  learnFeatures,
} from "../factorization/features";
import { idsOf, readLists } from "../lists/read-lists";
import {
  fitsRanker,
  rankerSchema,
  rankingEntries,
  type RankingOptions,
  rankingSettings,
} from "./options";
import { featureVectors, type Ranker, trainRanker } from "./train-ranker";
import { affinity, factorColumns, itemUtilities } from "./utilities";

const KIND = "ranking-machine";
/** A level of a person's feature that fewer have gets no vector. */
const MIN_COUNT = 5;

/** Options of {@link rankingMachine}. */
export interface RankingMachineOptions<Name extends string = string>
  extends RankingOptions, LongCallOptions {
  /** The columns of the lists; `"applicant"`, `"program"` and `"rank"` by default. */
  readonly person?: Name;
  readonly item?: Name;
  readonly rank?: Name;
  /** A row for each person, with the `person` column. All its other columns are side features. */
  readonly persons?: Data;
  /** A row for each item, with the `item` column. All its other columns are side features. */
  readonly items?: Data;
  /** Side features that look like numbers but are categories, such as school codes. */
  readonly categorical?: string | readonly string[];
  readonly seed?: Seed;
}

interface Parts {
  readonly person: string;
  readonly item: string;
  readonly features: readonly Feature[];
  readonly items: readonly string[];
  readonly ranker: Ranker;
  readonly persons: readonly string[];
  /** Each known person's whole vector, features included. */
  readonly vectors: Float64Array;
}

function vectorTable(
  name: string,
  ids: readonly string[],
  vectors: Float64Array,
  size: number,
): [string, Column][] {
  const factors = factorColumns(vectors, size).map((values, f): [string, Column] => [
    `factor${f + 1}`,
    numberColumn(values),
  ]);
  return [[name, labelColumn(Int32Array.from(ids.keys()), ids)], ...factors];
}

/** A fitted ranking machine. Its predictions are utilities on the scale of log odds. */
export class RankingMachine extends Printable implements Model {
  constructor(private readonly parts: Parts) {
    super();
  }

  get reference(): Reference {
    return {
      module: "@adm/synth",
      export: "loadRankingMachine",
      input: this.save({ personVectors: true }),
    };
  }

  /** A row for each person: the id, then `factor1`, `factor2` and so on. */
  get personVectors(): Table {
    const { person, persons, vectors, ranker } = this.parts;
    return new Table(vectorTable(person, persons, vectors, ranker.factors));
  }

  /** A row for each item: the id, its factors and its `bias`. */
  get itemVectors(): Table {
    const { item, items, ranker } = this.parts;
    return new Table([
      ...vectorTable(item, items, ranker.vectors, ranker.factors),
      ["bias", numberColumn(ranker.biases)],
    ]);
  }

  /** The vector of each row's person. A newcomer's comes from the features in the row. */
  private vectorsOf(table: Table): Float64Array {
    const { person, persons, vectors, features, ranker } = this.parts;
    const { factors } = ranker;
    const known = codesIn(labelsOf(table, person), persons);
    const out = featureVectors(
      ranker,
      known.includes(-1) ? encodeFeatures(features, table) : [],
      table.rowCount,
    );
    for (let row = 0; row < known.length; row++)
      for (let f = 0; f < factors && known[row] >= 0; f++)
        out[row * factors + f] = vectors[known[row] * factors + f];
    return out;
  }

  /** The utility of each row's item to its person; NaN for an unknown item. Newcomers need their features too. */
  predict(data: Data): Float64Array {
    if (Array.isArray(data) && data.length === 0) return new Float64Array(0);
    const table = toTable(data);
    const { factors, vectors, biases } = this.parts.ranker;
    const persons = this.vectorsOf(table);
    const item = codesIn(labelsOf(table, this.parts.item), this.parts.items);
    return new Float64Array(item).map((j, row) =>
      j < 0 ? NaN : biases[j] + affinity(persons, row * factors, vectors, j * factors, factors),
    );
  }

  /** The `count` best items (10 by default) for each row's person: the two ids, `rank` and `utility`. */
  recommend(persons: Data, options: { readonly count?: number } = {}): Table {
    const { person, item, items, ranker } = this.parts;
    const count = Math.min(
      checked(optionsSchema({ count: v.optional(wholeNumber(1), 10) }), options, "recommend").count,
      items.length,
    );
    const table = toTable(persons);
    const vectors = this.vectorsOf(table);
    const [best, utility] = [
      new Int32Array(table.rowCount * count),
      new Float64Array(table.rowCount * count),
    ];
    const [all, sorter] = [new Float64Array(items.length), new Sorter(items.length)];
    for (let row = 0; row < table.rowCount; row++) {
      itemUtilities(ranker, vectors, row * ranker.factors, all);
      const order = sorter.argsort(all);
      const top = order.slice(items.length - count, items.length).reverse();
      best.set(top, row * count);
      utility.set(gather(all, top), row * count);
    }
    const ids = labelsOf(table, person);
    return new Table([
      [
        person,
        labelColumn(
          best.map((_, at) => ids.codes[Math.floor(at / count)]),
          ids.labels,
        ),
      ],
      [item, labelColumn(best, items)],
      ["rank", numberColumn(best.map((_, at) => 1 + (at % count)))],
      ["utility", numberColumn(utility)],
    ]);
  }

  /** Plain JSON for {@link loadRankingMachine}. Without person vectors, all are predicted as newcomers. */
  save(options: SaveMachineOptions = {}): Saved {
    const { personVectors } = checked(
      optionsSchema({ personVectors: v.optional(v.boolean()) }),
      options,
      "save",
    );
    return save(
      KIND,
      1,
      personVectors ? this.parts : { ...this.parts, persons: [], vectors: new Float64Array(0) },
    );
  }

  toJSON(): Saved {
    return this.save();
  }

  override toString(): string {
    const { persons, items, ranker, features } = this.parts;
    const columns = [...new Set(features.map(({ column }) => column))];
    const size = `${plural(persons.length, "person")}, ${plural(items.length, "item")}, ${plural(ranker.factors, "factor")}`;
    return `Ranking machine: ${size}\nFeatures of persons: ${columns.join(", ") || "none"}`;
  }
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

/** Opens a saved ranking machine, given as the object or its JSON text. */
export function loadRankingMachine(saved: unknown): RankingMachine {
  const ids = v.array(v.string());
  const parts = v.object({
    person: v.string(),
    item: v.string(),
    features: featuresSchema(),
    items: ids,
    ranker: rankerSchema(),
    persons: ids,
    vectors: finiteArray(),
  });
  const isCoherent = ({ ranker, features, items, persons, vectors }: Parts): boolean =>
    fitsRanker(ranker, features, items.length) &&
    vectors.length === persons.length * ranker.factors;
  return new RankingMachine(
    restore(
      saved,
      KIND,
      1,
      v.pipe(
        parts as v.GenericSchema<Parts>,
        v.check(isCoherent, "its parameters do not fit its ids and features."),
      ),
    ),
  );
}
