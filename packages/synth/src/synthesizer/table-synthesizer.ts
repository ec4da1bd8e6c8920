import {
  createRandom,
  type SampleOptions,
  type Saved,
  type Synthesizer,
  type Table,
  toTable,
} from "@adm/core";
import {
  checked,
  formatTable,
  optionsSchema,
  Printable,
  seedOption,
  wholeNumber,
} from "@adm/core/authoring";
import * as v from "valibot";
import type { Layout } from "../layout/layout";
import { describePrivacy, type Guarantee, warningLines } from "../privacy/noise-budget";
import { conditionsOf, whereSchema } from "./conditions";
import type { CellGenerator, SynthesisMethod } from "../layout/generator";
import { sampleRows } from "./sample-rows";
import { saveCounted } from "./saving";

export const SAVED_KIND = "synthesizer";
const MOST_VALUES = 200_000_000;

/** A fitted generator of rows. Make one with `fitSynthesizer` or `loadSynthesizer`. */
export class TableSynthesizer extends Printable implements Synthesizer {
  readonly method: SynthesisMethod;

  /** @internal */
  constructor(
    private readonly layout: Layout,
    private readonly generator: CellGenerator,
    /** The guarantee and what it was spent on, or `"none"`: there is no formal guarantee. */
    readonly privacy: Guarantee | "none",
    /** For each field, the rows whose value was too rare to keep. It is not saved. */
    private readonly replaced?: readonly number[],
  ) {
    super();
    this.method = generator.method;
  }

  /**
   * A row for each column: `column`, its `role`, and the columns that fix it, as `from`. Straight
   * after a fit without privacy, `replaced` counts the rows whose value was too rare to keep.
   */
  get columns(): Table<{
    column: string;
    role: string;
    from: string | null;
    replaced?: number | null;
  }> {
    const { columnNames, fields, lookups, linearRules } = this.layout;
    const sources = new Map<number, readonly number[]>([
      ...lookups.map(({ field, parent }): [number, number[]] => [field, [parent]]),
      ...linearRules.map(({ field, inputs }): [number, readonly number[]] => [field, inputs]),
    ]);
    return toTable(
      columnNames.map((column) => {
        const j = fields.findIndex((field) => field.name === column);
        const role =
          j < 0
            ? "new ids"
            : !fields[j].ordered
              ? "category"
              : fields[j].format === "number"
                ? "number"
                : "date";
        const from = sources
          .get(j)
          ?.map((source) => fields[source].name)
          .join(", ");
        return { column, role, from, ...(this.replaced && { replaced: this.replaced[j] }) };
      }),
    );
  }

  /**
   * Exactly `n` generated rows, all of which meet `where`. A condition that is impossible, or too
   * rare to find, is an error. Sampling spends no privacy budget.
   *
   * The marginal method conditions exactly. Trees resample partial rows by their chance of meeting the
   * condition. CTGAN is given the rarest category asked for, and rows that miss the rest are rejected.
   *
   * @example
   * synthesizer.sample(500, { where: { region: ["north", "west"], gpa: { min: 5 } } });
   */
  sample(n: number, options: SampleOptions = {}): Table {
    checked(
      wholeNumber(0, Math.floor(MOST_VALUES / this.layout.columnNames.length)),
      n,
      "sample, n",
    );
    const schema = optionsSchema({ seed: seedOption(), where: v.optional(whereSchema(), {}) });
    const { seed, where } = checked(schema, options, "sample");
    const conditions = conditionsOf(this.layout, where);
    return sampleRows(this.layout, this.generator, n, conditions, createRandom(seed, "synthesize"));
  }

  /** Plain JSON for `loadSynthesizer`. It holds no id, no row and no rare value. */
  toJSON(): Saved {
    const { layout, method, privacy } = this;
    return saveCounted(SAVED_KIND, { method, privacy, layout, model: this.generator.model });
  }

  override toString(): string {
    const title = `Synthesizer (${this.method}), ${describePrivacy(this.privacy)}`;
    return [title, ...warningLines(this.privacy), formatTable(this.columns, 60)].join("\n");
  }
}
