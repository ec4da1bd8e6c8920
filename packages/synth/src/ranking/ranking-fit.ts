import {
  type Column,
  type Data,
  type Loader,
  type Model,
  type Reference,
  type Saved,
  Table,
  toTable,
} from "@adm/core";
import {
  checked,
  codesIn,
  finiteArray,
  gather,
  idColumn,
  labelColumn,
  labelsOf,
  loaderOf,
  numberColumn,
  once,
  optionsSchema,
  plural,
  Printable,
  restore,
  save,
  wholeNumber,
} from "@adm/core/authoring";
import { dotAt, Sorter } from "@adm/core/numeric";
import * as v from "valibot";
import { encodeFeatures, type Feature, featuresSchema } from "../factorization/features";
import { keepsPersons, type SaveMachineOptions } from "../factorization/machine-fit";
import { fitsRanker, rankerSchema } from "./options";
import { featureVectors } from "./train-ranker";
import type { Ranker } from "./trainer";
import { factorColumns, itemUtilities } from "./utilities";

const KIND = "ranking-machine";

/** A fitted ranking machine as plain data. */
export interface Parts {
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
  return [[name, idColumn(ids)], ...factors];
}

/** A fitted ranking machine. Its predictions are utilities on the scale of log odds. */
export class RankingMachine extends Printable implements Model {
  private readonly positions = once(() => new Map(this.parts.persons.map((id, i) => [id, i])));

  /** @internal */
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
    const ids = labelsOf(table, person);
    // Indexing all persons again would be most of the work of a prediction for one.
    const exact = ids.labels.map((id) => this.positions().get(id));
    const known = exact.includes(undefined)
      ? codesIn(ids, persons)
      : ids.codes.map((code) => exact[code] ?? -1);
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
      j < 0 ? NaN : biases[j] + dotAt(persons, row * factors, vectors, j * factors, factors),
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
    const withheld = !keepsPersons(options) && { persons: [], vectors: new Float64Array(0) };
    return save(KIND, 1, { ...this.parts, ...withheld });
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

function open(saved: Saved): RankingMachine {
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

/** Opens a saved ranking machine, given as the object or its JSON text. */
export const loadRankingMachine: Loader<RankingMachine> = /* @__PURE__ */ loaderOf([
  { kind: KIND, open },
]);
