import {
  AdmError,
  type ColumnName,
  type Data,
  type Table,
  type TextColumn,
  toTable,
} from "@adm/core";
import {
  checked,
  formatTable,
  oneOrMany,
  optionsSchema,
  plural,
  Printable,
  quote,
  rowNumber,
  wholeNumber,
} from "@adm/core/authoring";
import * as v from "valibot";
import { contradict, differences, spelledAlike, stackLabels } from "./compare-records";
import { Linker, type LinkStatus, STATUSES } from "./linker";
import { mergeLinked, type Preference } from "./merge-linked";

/** Options of {@link linkRecords}. Each column has the same name in both tables, and compares as text. */
export interface LinkRecordsOptions<Name extends string = string> {
  /** Columns that must always agree. A record with a blank one is unmatched. */
  readonly keys: Name | readonly Name[];
  /** Columns that must agree for an exact link, and may differ in a fuzzy one. */
  readonly loose?: Name | readonly Name[];
  /** How many of the loose columns may differ or be blank in a fuzzy link; 1 by default. */
  readonly maxDifferences?: number;
  /**
   * Columns such as names, each with the number of typing slips that a fuzzy link allows. Case,
   * accents, spaces and punctuation do not count as slips.
   */
  readonly spelling?: Readonly<Partial<Record<Name, number>>>;
  /** Columns that only tell apart records which agree on all the others. */
  readonly tieBreakers?: Name | readonly Name[];
  /** Whose value the merged table keeps where the two differ; the left's by default. A blank never wins. */
  readonly prefer?: Readonly<Partial<Record<Name, Preference>>>;
}

/** What {@link linkRecords} found. Rows in its tables are numbered as in error messages. */
export class Linkage extends Printable {
  /** `status`, and the number of `left` and `right` records that have it. */
  readonly counts: Table<{ status: LinkStatus; left: number; right: number }>;
  /** `leftRow`, `rightRow` and `status` (`"exact"`, `"tie-break"` or `"fuzzy"`) of each link. */
  readonly links: Table<{ leftRow: number; rightRow: number; status: LinkStatus }>;
  /** `side`, `row` and the number of `candidates` of each record that has a rival, or several candidates. */
  readonly ambiguous: Table<{ side: string; row: number; candidates: number }>;
  /** `side` and `row` of each record with no candidate. */
  readonly unmatched: Table<{ side: string; row: number }>;
  /** The status of each left row, in order. */
  readonly status: readonly LinkStatus[];

  /** @internal */
  constructor(
    /** Every left row, in order, with its partner's columns, which are blank where it has none. */
    readonly table: Table,
    left: Table,
    right: Table,
    { partner, status, candidates }: Linker,
  ) {
    super();
    const isLeft = (record: number): boolean => record < left.rowCount;
    const rowOf = (record: number): number =>
      isLeft(record) ? rowNumber(left, record) : rowNumber(right, record - left.rowCount);
    const records = STATUSES.map((): number[] => []);
    status.forEach((code, record) => records[code].push(record));
    const listed = (some: number[]): { side: string[]; row: number[] } => ({
      side: some.map((record) => (isLeft(record) ? "left" : "right")),
      row: some.map(rowOf),
    });
    const [unmatched, ambiguous] = records;
    const shown = [2, 3, 4, 1, 0];
    const linked = [...status.subarray(0, left.rowCount).keys()].filter((a) => partner[a] >= 0);
    this.status = Array.from(status.subarray(0, left.rowCount), (code) => STATUSES[code]);
    this.counts = toTable({
      status: shown.map((code) => STATUSES[code]),
      left: shown.map((code) => records[code].filter(isLeft).length),
      right: shown.map((code) => records[code].filter((record) => !isLeft(record)).length),
    });
    this.links = toTable({
      leftRow: linked.map(rowOf),
      rightRow: linked.map((a) => rowOf(partner[a])),
      status: linked.map((a) => this.status[a]),
    });
    this.ambiguous = toTable({
      ...listed(ambiguous),
      candidates: ambiguous.map((record) => candidates[record]),
    });
    this.unmatched = toTable(listed(unmatched));
  }

  /** The counts alone. The linked records are `table`. */
  toJSON(): object {
    return { counts: this.counts };
  }

  override toString(): string {
    const linked = `${plural(this.links.rowCount, "link")} for ${plural(this.table.rowCount, "left record")}`;
    return `${linked}\n${formatTable(this.counts)}`;
  }
}

/**
 * Links two files that have no id in common, one record to one. It links first the records that
 * agree exactly, then those that the tie-breakers tell apart, then those that nearly agree. A link
 * is made only where each record is the other's sole candidate; the rest are reported, not guessed.
 *
 * @example
 * const linkage = linkRecords(exams, grades, {
 *   keys: ["school", "year", "birthDate", "gender"],
 *   loose: ["postalCode", "nationality"],
 *   tieBreakers: ["motherEducation", "fatherEducation"],
 * });
 */
export function linkRecords<Left extends Data, Right extends Data>(
  leftData: Left,
  rightData: Right,
  options: LinkRecordsOptions<ColumnName<Left> & ColumnName<Right>>,
): Linkage {
  const columns = oneOrMany(v.string());
  const preference = v.union([v.picklist(["left", "right"]), v.array(v.string())]);
  const schema = optionsSchema({
    keys: v.pipe(columns, v.minLength(1)),
    loose: v.optional(columns, []),
    maxDifferences: v.optional(wholeNumber(), 1),
    spelling: v.optional(v.record(v.string(), wholeNumber(0, 10)), {}),
    tieBreakers: v.optional(columns, []),
    prefer: v.optional(v.record(v.string(), preference), {}),
  });
  const settings = checked(schema, options, "linkRecords");
  const left = toTable(leftData, { name: "left" });
  const right = toTable(rightData, { name: "right" });
  const spelled = Object.keys(settings.spelling);
  const compared = new Map<string, Preference | null>(settings.keys.map((name) => [name, null]));
  for (const name of [...settings.loose, ...spelled, ...settings.tieBreakers]) {
    if (compared.has(name))
      throw new AdmError("invalid-option", `linkRecords: ${quote(name)} is given two roles.`);
    compared.set(name, "left");
  }
  const stack = (names: readonly string[]): TextColumn[] =>
    names.map((name) => stackLabels(left, right, name));
  const [keys, loose, texts, tieBreakers] = [
    settings.keys,
    settings.loose,
    spelled,
    settings.tieBreakers,
    Object.keys(settings.prefer),
  ].map(stack);
  for (const [name, kept] of Object.entries(settings.prefer)) compared.set(name, kept);
  const alike = texts.map((text, j) => spelledAlike(text, settings.spelling[spelled[j]]));

  const linker = new Linker(left.rowCount, right.rowCount);
  const exact = [...keys, ...loose, ...texts];
  linker.link("exact", exact);
  if (tieBreakers.length > 0)
    linker.link("tie-break", exact, (a, b) => !contradict(tieBreakers, a, b));
  const isNear = (a: number, b: number): boolean =>
    differences(loose, a, b) <= settings.maxDifferences && alike.every((test) => test(a, b));
  if (exact.length > keys.length) linker.link("fuzzy", keys, isNear);

  const partners = linker.partner
    .subarray(0, left.rowCount)
    .map((b) => (b < 0 ? -1 : b - left.rowCount));
  return new Linkage(mergeLinked(left, right, partners, compared), left, right, linker);
}
