import { AdmError, type Data, type Saved, type Table, toTable } from "@adm/core";
import { formatNumber, formatTable, plural, restore, wholeNumber } from "@adm/core/authoring";
import { encodeRows, FEWEST_PEOPLE } from "@adm/core/formula";
import {
  FittedModel,
  isConfidential,
  modelEntries,
  type ModelKind,
  type ModelParts,
  type SaveOptions,
} from "@adm/core/model";
import * as v from "valibot";
import { descend, inputMatrix, type Tree, treeSchema } from "../trees/tree";
import { treeInputs } from "./bagged-tree";
import { type ForestSettings, forestSettingsSchema } from "./options";
import { packedTreeSchema, packTree } from "./packed-tree";

/** The error of each row's prediction by the trees that were grown without it. */
export interface OutOfBag {
  /** NaN if every row was in every tree. */
  readonly rmse: number;
  readonly r2: number;
  /** The rows that the error is taken over. */
  readonly rowCount: number;
  /** The rows that every tree was grown on, which have no such prediction. */
  readonly neverOutOfBag: number;
}

/** A grown forest as plain data. */
export interface ForestParts extends ModelParts {
  readonly settings: ForestSettings;
  readonly trees: readonly Tree[];
  /** The fewest different rows that a tree was grown on. Format 1 lacks it. */
  readonly fewestInTree?: number;
  readonly outOfBag: OutOfBag;
  readonly importance?: { readonly estimate: Float64Array; readonly standardError: Float64Array };
}

/** A random forest. */
export class ForestFit extends FittedModel<ForestParts> {
  readonly kind = "forest";
  readonly outOfBag: OutOfBag;

  /** @internal */
  constructor(kind: ModelKind, parts: ForestParts) {
    super(kind, parts, parts.settings);
    this.outOfBag = parts.outOfBag;
  }

  predict(data: Data): Float64Array {
    const { encoding, trees } = this.parts;
    const { variables, rowCount, missing } = encodeRows(encoding, data);
    const matrix = inputMatrix(treeInputs(variables), rowCount);
    const sums = new Float64Array(rowCount);
    for (const tree of trees) {
      for (let row = 0; row < rowCount; row++)
        sums[row] += tree.value[descend(tree, matrix, row * variables.length)];
    }
    return sums.map((sum, row) => (missing[row] ? NaN : sum / trees.length));
  }

  /**
   * For each `input`, most important first: the `estimate` of how much shuffling it raises the
   * out-of-bag mean squared error, and the `standardError` of that average over the trees.
   */
  importance(): Table<{ input: string; estimate: number; standardError: number | null }> {
    const { encoding, importance } = this.parts;
    if (!importance) {
      const message = "randomForest: fit with { importance: true }, and with some rows out of bag.";
      throw new AdmError("invalid-option", message);
    }
    const rows = encodeRows(encoding, []).variables.map(({ name }, j) => {
      return {
        input: name,
        estimate: importance.estimate[j],
        standardError: importance.standardError[j],
      };
    });
    return toTable(rows.sort((a, b) => b.estimate - a.estimate));
  }

  /** The forest as plain JSON. Leaves of under 5 people are refused, as rare levels are. */
  override save(options: SaveOptions = {}): Saved {
    const { settings, fewestInTree } = this.parts;
    // A forest from a file of format 1 saves nothing that its file does not hold already.
    const fewest =
      fewestInTree === undefined ? Infinity : Math.min(settings.minLeafSize, fewestInTree);
    if (isConfidential(options) || fewest >= FEWEST_PEOPLE) return super.save(options);
    const message = `This forest cannot be saved: a leaf may hold fewer than ${FEWEST_PEOPLE} people, and so their own outcomes. Fit it again with a minLeafSize of ${FEWEST_PEOPLE} or more, or call save({ confidential: true }) and guard the copy as you do the data.`;
    throw new AdmError("privacy", message);
  }

  protected override content(options: SaveOptions): object {
    return { ...super.content(options), trees: this.parts.trees.map(packTree) };
  }

  override toString(): string {
    const { rmse, r2, rowCount, neverOutOfBag } = this.outOfBag;
    const never = neverOutOfBag > 0 ? `; ${plural(neverOutOfBag, "row")} never out of bag` : "";
    const error =
      rowCount === 0
        ? "No out-of-bag error: every row was in every tree."
        : `Out of bag: RMSE ${formatNumber(rmse)}, R² ${formatNumber(r2)} on ${plural(rowCount, "row")}${never}.`;
    const importance = this.parts.importance ? formatTable(this.importance()) : "";
    const title = `Random forest of ${plural(this.parts.trees.length, "tree")}`;
    return this.describe({ title, facts: ["", error], body: [importance] });
  }
}

function isCoherent({ encoding, settings, trees, importance }: ForestParts): boolean {
  const slots = encoding.variables.map((each) => ("levels" in each ? each.levels.length + 1 : 0));
  const fits = ({ places }: Tree): boolean =>
    places.length === slots.length && places.every((each, j) => each.length === slots[j]);
  const columns = importance ? [importance.estimate, importance.standardError] : [];
  return (
    trees.length === settings.trees &&
    trees.every(fits) &&
    columns.every((each) => each.length === slots.length)
  );
}

/** The checked parts of a saved forest. */
export function restoreForest(saved: Saved): ForestParts {
  const isPacked = saved.formatVersion !== 1;
  const number = v.union([v.number(), v.nan()]);
  const numbers = v.instance(Float64Array);
  const parts: v.GenericSchema<unknown, ForestParts> = v.object({
    ...modelEntries(),
    settings: forestSettingsSchema(),
    trees: v.array(isPacked ? v.pipe(packedTreeSchema(), treeSchema()) : treeSchema()),
    fewestInTree: v.optional(wholeNumber()),
    outOfBag: v.object({
      rmse: number,
      r2: number,
      rowCount: wholeNumber(),
      neverOutOfBag: wholeNumber(),
    }),
    importance: v.optional(v.object({ estimate: numbers, standardError: numbers })),
  });
  const schema = v.pipe(parts, v.check(isCoherent, "its trees do not fit its formula."));
  return restore(saved, "forest", isPacked ? 2 : 1, schema);
}
