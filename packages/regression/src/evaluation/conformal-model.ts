import {
  AdmError,
  type ColumnName,
  type Data,
  type Model,
  type Reference,
  type Saved,
  type SavedKind,
  type Support,
  type Table,
  toTable,
} from "@adm/core";
import {
  checked,
  codesIn,
  formatTable,
  gather,
  optionsSchema,
  plural,
  Printable,
  resolveReference,
  restore,
  save,
  wholeNumber,
} from "@adm/core/authoring";
import {
  describeLeftOut,
  FEWEST_PEOPLE,
  type LeftOut,
  leftOutCounts,
  leftOutSchema,
} from "@adm/core/formula";
import {
  isConfidential,
  type LinearPredictor,
  linearPredictorKind,
  type SaveOptions,
} from "@adm/core/model";
import { levelOption, mean } from "@adm/core/numeric";
import * as v from "valibot";
import { type DescribeGroupsOptions, groupsOption } from "../preparation/describe-groups";
import { splitValues, strataOf, takeStrata } from "../preparation/strata";
import { predictionsOf, scoreRows, tableFor } from "./scored-rows";

interface Calibration {
  readonly level: number;
  readonly by: readonly string[];
  readonly outcome?: string;
  /** The groups of `by`, after the first entry, which is for everyone. */
  readonly groups: readonly {
    readonly group: string;
    readonly n: number;
    readonly halfWidth: number;
  }[];
  readonly leftOut: LeftOut;
}

/** What a model may offer toward being saved. */
interface Savable {
  save?(options: SaveOptions): Saved;
  toJSON?(): Saved;
  readonly line?: LinearPredictor;
}

function isSmall({ n }: { readonly n: number }): boolean {
  return n < FEWEST_PEOPLE;
}

/** A model with prediction intervals. */
export class ConformalModel extends Printable implements Model {
  readonly kind = "conformal";
  readonly outcome?: string;
  readonly inputs?: readonly string[];
  readonly support?: Support;
  readonly level: number;
  /** `group`, `n` and `halfWidth`, first for everyone. A group too small for the level has no finite width. */
  readonly widths: Table<{ group: string; n: number; halfWidth: number }>;
  readonly leftOut: LeftOut;

  /** @internal */
  constructor(
    readonly model: Model,
    private readonly calibration: Calibration,
  ) {
    super();
    this.outcome = calibration.outcome ?? model.outcome;
    this.inputs = model.inputs;
    this.support = model.support;
    this.level = calibration.level;
    this.widths = toTable(calibration.groups);
    this.leftOut = calibration.leftOut;
  }

  predict(data: Data): Float64Array {
    return this.model.predict(data);
  }

  /**
   * For each row: `estimate`, `lower`, `upper`, and the `group` whose width it has. That is `"all"`
   * where its own group is blank or was not among the calibration rows.
   */
  intervals(
    data: Data,
  ): Table<Record<"estimate" | "lower" | "upper", number | null> & { group: string }> {
    const table = tableFor([this], data, this.calibration.by);
    const estimate = predictionsOf(this.model, table, "intervals");
    const groups = this.groupsOf(table);
    return toTable({
      estimate,
      lower: estimate.map((value, row) => value - groups[row].halfWidth),
      upper: estimate.map((value, row) => value + groups[row].halfWidth),
      group: groups.map(({ group }) => group),
    });
  }

  /** How the intervals did on other rows: `variable`, `group`, `n`, `coverage` and the mean `width`. */
  coverage<D extends Data>(
    data: D,
    options: DescribeGroupsOptions<ColumnName<D>> = {},
  ): Table<{ variable: string; group: string; n: number; coverage: number; width: number }> {
    const { by } = this.calibration;
    const schema = optionsSchema({ groups: v.optional(groupsOption(), by.length > 0 ? [by] : []) });
    const { groups } = checked(schema, options, "coverage");
    const table = tableFor([this], data, [...by, ...groups.flat()]);
    const [{ rows, actual, predicted }] = scoreRows([this], table, { within: [] }, "coverage");
    const reach = gather(
      this.groupsOf(table).map(({ halfWidth }) => halfWidth),
      rows,
    );
    const covered = reach.map((halfWidth, i) =>
      Number(Math.abs(actual[i] - predicted[i]) <= halfWidth),
    );
    const lines = [[], ...groups].flatMap((columns) => {
      const strata = takeStrata(strataOf(table, columns), rows);
      const widths = splitValues(reach, strata);
      return splitValues(covered, strata).map((part, k) => {
        const variable = columns.join(" × ") || "all";
        return {
          variable,
          group: strata.labels[k],
          n: part.length,
          coverage: mean(part),
          width: 2 * mean(widths[k]),
        };
      });
    });
    return toTable(lines);
  }

  /** How a worker obtains this model, if it can obtain the one inside. */
  get reference(): Reference | undefined {
    const model = this.model.reference;
    const input = { model, calibration: this.calibration };
    return model && { module: "@adm/regression/tasks", export: "calibratedModel", input };
  }

  /** The model and its widths as plain JSON, for `loadModel`. A group of under 5 rows is refused. */
  save(options: SaveOptions = {}): Saved {
    const inner = this.model as Savable;
    if (!isConfidential(options) && this.calibration.groups.slice(1).some(isSmall)) {
      const message = `conformal: a group of "by" has fewer than ${FEWEST_PEOPLE} rows, whose people the file would give away. Pool it with another group, or call save({ confidential: true }).`;
      throw new AdmError("privacy", message);
    }
    const model = inner.save?.(options) ?? inner.toJSON?.();
    if (!model) {
      const message = "conformal: its model has no toJSON, so it cannot be saved.";
      throw new AdmError("invalid-option", message);
    }
    const leftOut = leftOutCounts(this.leftOut);
    const { length: groupCount } = this.calibration.groups;
    const line = inner.line?.toJSON();
    return save(this.kind, 1, { ...this.calibration, groupCount, leftOut, model, line });
  }

  /** What `save()` gives. `JSON.stringify` calls it. */
  toJSON(): Saved {
    return this.save();
  }

  override toString(): string {
    const isOpen = this.calibration.groups.some(({ halfWidth }) => halfWidth === Infinity);
    const [everyone, ...groups] = this.calibration.groups;
    const small = groups.filter(isSmall).length;
    return [
      `Conformal intervals at level ${this.level}`,
      formatTable(toTable([everyone, ...groups.filter((group) => !isSmall(group))])),
      small > 0 && `Not shown: ${plural(small, "group")} of fewer than ${FEWEST_PEOPLE} rows.`,
      isOpen && `A group needs ${fewestRows(this.level)} rows for a finite width.`,
      describeLeftOut(this.leftOut),
    ]
      .filter(Boolean)
      .join("\n");
  }

  private groupsOf(table: Table): Calibration["groups"] {
    const { by, groups } = this.calibration;
    const known = groups.slice(1).map(({ group }) => group);
    return Array.from(
      codesIn({ kind: "text", ...strataOf(table, by) }, known),
      (code) => groups[code + 1],
    );
  }
}

/** A conformal model on a worker, from the reference of the model inside. */
export async function calibratedModel(input: {
  readonly model: Model | Reference;
  readonly calibration: Calibration;
}): Promise<ConformalModel> {
  return new ConformalModel(await resolveReference(input.model), input.calibration);
}

/** How saved intervals open. A linear model inside predicts even if no loader knows its kind. */
export const conformalKind: SavedKind<ConformalModel> = {
  kind: "conformal",
  open(saved, load) {
    const group = v.object({
      group: v.string(),
      n: wholeNumber(),
      halfWidth: v.pipe(v.number(), v.minValue(0)),
    });
    const schema = v.object({
      level: levelOption(),
      by: v.array(v.string()),
      outcome: v.optional(v.string()),
      groups: v.pipe(v.array(group), v.minLength(1)),
      groupCount: v.optional(wholeNumber(1)),
      leftOut: leftOutSchema(),
      model: v.unknown(),
      line: v.optional(v.unknown()),
    });
    const { model, line, groupCount, ...calibration } = restore(saved, "conformal", 1, schema);
    const { by, groups } = calibration;
    const isWhole =
      groups[0].group === "all" &&
      groups.length === (groupCount ?? groups.length) &&
      (by.length > 0 || groups.length === 1) &&
      groups.slice(1).every(({ group }) => group.split(" × ").length >= by.length);
    if (!isWhole)
      throw new AdmError("invalid-saved", "Saved conformal: its groups do not fit together.");
    const openLine = (): Model => linearPredictorKind.open(line as Saved, load);
    const inner = load(model, line === undefined ? undefined : openLine) as Model;
    if (typeof inner.predict === "function") return new ConformalModel(inner, calibration);
    throw new AdmError("invalid-saved", "Saved conformal: what it holds is no model.");
  },
};

/** How many calibration rows it takes for an interval at this level to be finite. */
export function fewestRows(level: number): number {
  return Math.ceil(level / (1 - level) - 1e-9);
}
