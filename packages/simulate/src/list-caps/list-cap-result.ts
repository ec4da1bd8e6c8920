import type { ListCapResult, Saved, Table, WelfareUnit } from "@adm/core";
import {
  finiteNumber,
  formatTable,
  numbersOf,
  plural,
  Printable,
  restore,
  save,
  savedTable,
  wholeNumber,
} from "@adm/core/authoring";
import * as v from "valibot";

/** The kind under which a study of caps is saved. */
const LIST_CAP_KIND = "list-cap-study";

/** The result of {@link listCapStudy}. `toJSON()` saves its aggregates. */
export class ListCapStudy extends Printable implements ListCapResult {
  readonly applicants: number;
  readonly baseline: number;
  readonly unit: WelfareUnit;
  readonly assumptions: readonly string[];
  readonly welfare: ListCapResult["welfare"];
  readonly byRank: ListCapResult["byRank"];
  readonly byGroup: ListCapResult["byGroup"];
  /** False if beliefs were to update, and under some cap did not settle. */
  readonly settled: boolean;

  constructor(
    private readonly result: ListCapResult,
    /** `applicant`, then the program under each cap in the first draw, as `cap10`. A saved study does not keep it. */
    readonly placements?: Table<{ applicant: string } & Record<`cap${number}`, string | null>>,
  ) {
    super();
    this.applicants = result.applicants;
    this.baseline = result.baseline;
    this.unit = result.unit;
    this.assumptions = result.assumptions;
    this.welfare = result.welfare;
    this.byRank = result.byRank;
    this.byGroup = result.byGroup;
    this.settled =
      !result.welfare.columns.has("settled") || !numbersOf(result.welfare, "settled").includes(0);
  }

  toJSON(): Saved {
    return save(LIST_CAP_KIND, 1, this.result);
  }

  override toString(): string {
    const heading = `List caps for ${plural(this.applicants, "applicant")}. The change is per applicant, in ${this.unit.name}, against a cap of ${this.baseline}.`;
    return [heading, formatTable(this.welfare, Infinity), ...this.assumptions].join("\n");
  }
}

/** Whether the tables cover the same caps, and have each optional set of columns whole or not at all. */
function isWhole({ welfare, byRank, byGroup, baseline }: ListCapResult): boolean {
  const tables: Table[] = [welfare, byRank, byGroup];
  const isEven = (among: Table[], names: string[]): boolean =>
    new Set(among.flatMap(({ columns }) => names.map((name) => columns.has(name)))).size === 1;
  return (
    isEven(tables, ["lower", "upper"]) &&
    isEven([welfare], ["rounds", "gap", "settled"]) &&
    welfare.toRows().some(({ cap }) => cap === baseline) &&
    tables.every(({ rowCount }) => rowCount % welfare.rowCount === 0)
  );
}

/** Opens a study of caps that `toJSON()` saved, from the object or its JSON text. */
export function loadListCapStudy(saved: unknown): ListCapStudy {
  const figures = ["cap", "change", "winners", "losers", "unplaced"] as const;
  const schema = v.object<{ [Key in keyof ListCapResult]: v.GenericSchema<ListCapResult[Key]> }>({
    applicants: wholeNumber(),
    baseline: v.number(),
    unit: v.object({ name: v.string(), utility: finiteNumber(0) }),
    assumptions: v.array(v.string()),
    welfare: savedTable([...figures, "welfare", "fullLists", "meanLength"]),
    byRank: savedTable([...figures, "band", "applicants"]),
    byGroup: savedTable([...figures, "applicants", "grouping", "group"]),
  });
  const whole = v.pipe(
    schema,
    v.check((result) => isWhole(result), "its tables do not fit together."),
  );
  return new ListCapStudy(restore(saved, LIST_CAP_KIND, 1, whole));
}
