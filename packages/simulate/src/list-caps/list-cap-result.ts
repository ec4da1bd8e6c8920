import { type AnyRow, type ListCapResult, type Saved, Table, type WelfareUnit } from "@adm/core";
import {
  finiteNumber,
  formatTable,
  numbersOf,
  plural,
  Printable,
  restore,
  save,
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
    /** `applicant`, then the program under each cap, as `cap10`. A saved study does not keep it. */
    readonly placements?: Table,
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

function tableWith<Row extends AnyRow>(
  numbers: readonly string[],
  labels: readonly string[] = [],
): v.GenericSchema<Table<Row>> {
  const fits = (table: unknown): boolean =>
    table instanceof Table &&
    numbers.every((name) => table.columns.get(name)?.kind === "number") &&
    labels.every((name) => table.columns.has(name));
  return v.custom<Table<Row>>(fits, `expected a table with ${[...labels, ...numbers].join(", ")}.`);
}

/** Opens a study of caps that `toJSON()` saved, from the object or its JSON text. */
export function loadListCapStudy(saved: unknown): ListCapStudy {
  const figures = ["cap", "change", "winners", "losers", "unplaced"];
  const schema = v.object<{ [Key in keyof ListCapResult]: v.GenericSchema<ListCapResult[Key]> }>({
    applicants: wholeNumber(),
    baseline: v.number(),
    unit: v.object({ name: v.string(), utility: finiteNumber(0) }),
    assumptions: v.array(v.string()),
    welfare: tableWith([...figures, "welfare", "fullLists", "meanLength"]),
    byRank: tableWith([...figures, "band", "applicants"]),
    byGroup: tableWith([...figures, "applicants"], ["grouping", "group"]),
  });
  return new ListCapStudy(restore(saved, LIST_CAP_KIND, 1, schema));
}
