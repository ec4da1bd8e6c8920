import { AdmError, type Data, type Market, type Table, toTable } from "@adm/core";
import {
  codesIn,
  columnOf,
  faultAt,
  Faults,
  gather,
  gatherInto,
  labelsOf,
  levelsOf,
  matchColumn,
  numbersOf,
  quote,
} from "@adm/core/authoring";
import { type Grouping, sequence } from "@adm/core/numeric";
import { cohortTable } from "../inputs/cohort-tables";

/** A category with more levels than this is an id or a place, and is tested for balance only if asked for. */
const MOST_LEVELS = 10;
const MOST_ASKED_LEVELS = 100;

/** A number for each applicant, with NaN where it is missing. */
export interface Trait {
  readonly name: string;
  readonly values: Float64Array;
}

/** What is known of each applicant: their own columns, and those of any table of later outcomes. */
export class ApplicantRecords {
  private readonly applicants: Table;
  private readonly later?: { readonly table: Table; readonly rows: Int32Array };

  constructor(
    private readonly market: Market,
    outcomes: Data | undefined,
  ) {
    this.applicants = cohortTable(market, "applicants");
    if (!outcomes) return;
    const table = toTable(outcomes, { name: "outcomes" });
    const id = matchColumn(table, "applicant") ?? "applicant";
    const rows = new Int32Array(market.applicantIds.length).fill(-1);
    const faults = new Faults();
    codesIn(labelsOf(table, id), market.applicantIds).forEach((a, row) => {
      if (a < 0) faults.add(faultAt(table, id, row, "there is no such applicant."));
      else if (rows[a] >= 0)
        faults.add(faultAt(table, id, row, "this applicant has a row already."));
      else rows[a] = row;
    });
    faults.throwIfAny();
    this.later = { table, rows };
  }

  /** A column as numbers. */
  numbers(name: string): Float64Array {
    const { table, column, rows } = this.find(name);
    const values = numbersOf(table, column);
    const faults = new Faults();
    values.forEach((value, row) => {
      if (Math.abs(value) === Infinity) faults.add(faultAt(table, column, row, "it is infinite."));
    });
    faults.throwIfAny();
    return rows ? gather(values, rows) : values;
  }

  /** 1 for each applicant whose cell names a treated program. A blank means that they enrolled nowhere. */
  enrolledIn(name: string, treated: Uint8Array): Float64Array {
    const { table, column, rows } = this.find(name);
    const cells = labelsOf(table, column);
    const programs = codesIn(cells, this.market.programIds);
    const faults = new Faults();
    const advice =
      "this is no program. Give the id of the program where each applicant enrolled, or a blank.";
    programs.forEach((p, row) => {
      if (p < 0 && cells.codes[row] >= 0) faults.add(faultAt(table, column, row, advice));
    });
    faults.throwIfAny();
    const values = Float64Array.from(programs, (p) => treated[p] ?? 0);
    return rows ? gatherInto(values, rows, new Float64Array(rows.length), 0) : values;
  }

  /** The clusters in a column. Without one, and where it is blank, each applicant is their own. */
  clusters(name: string | undefined): Grouping {
    const own = sequence(this.market.applicantIds.length);
    if (name === undefined) return { codes: own, count: own.length };
    const { codes, labels } = labelsOf(this.applicants, matchColumn(this.applicants, name) ?? name);
    const grouped = own.map((a) => (codes[a] < 0 ? a : own.length + codes[a]));
    return { codes: grouped, count: own.length + labels.length };
  }

  /** The named columns of the applicants, or all but `others`. A category gives a trait for each level. */
  traits(names: readonly string[] | undefined, others: readonly (string | undefined)[]): Trait[] {
    const { applicants } = this;
    const skipped = ["applicant", ...others].map((name) => name && matchColumn(applicants, name));
    const columns =
      names?.map((name) => matchColumn(applicants, name) ?? name) ??
      applicants.columnNames.filter((name) => !skipped.includes(name));
    return columns.flatMap((name) => {
      if (columnOf(applicants, name).kind === "number")
        return { name, values: numbersOf(applicants, name) };
      const { codes, labels } = levelsOf(applicants, name);
      if (labels.length > (names ? MOST_ASKED_LEVELS : MOST_LEVELS)) {
        if (!names) return [];
        const message = `${quote(name)} has ${labels.length} levels, past the limit of ${MOST_ASKED_LEVELS}.`;
        throw new AdmError("limit-exceeded", `admissionEffects, "traits": ${message}`);
      }
      const indicators = labels.map((label, level) => ({
        name: `${name}[${label}]`,
        values: new Float64Array(codes).map((code) => (code < 0 ? NaN : Number(code === level))),
      }));
      return indicators.slice(labels.length === 2 ? 1 : 0);
    });
  }

  private find(name: string): { table: Table; column: string; rows?: Int32Array } {
    const { applicants, later } = this;
    const own = matchColumn(applicants, name);
    const column = later && matchColumn(later.table, name);
    if (own !== undefined && column !== undefined) {
      const message = `admissionEffects: the applicants and the outcomes both have ${quote(name)}. Rename one.`;
      throw new AdmError("invalid-option", message);
    }
    return own === undefined && later
      ? { ...later, column: column ?? name }
      : { table: applicants, column: own ?? name };
  }
}
