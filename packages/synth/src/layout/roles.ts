// Decides what each confidential column is: ids, categories, numbers or dates.
import type { Table, TextColumn } from "@adm/core";
import {
  columnOf,
  faultAt,
  faultError,
  Faults,
  labelsOf,
  levelsOf,
  numbersOf,
} from "@adm/core/authoring";
import { tally } from "@adm/core/numeric";
import { type Calendar, calendarOf } from "./dates";
import type { Field, IdColumn } from "./layout";

const PERSON_NAME =
  /^(id|name|e-?mail|ssn|(applicant|person|student|pupil|candidate)([ _.-]?(id|no|number|name))?)\.?$/i;
const ID_NAME = /((^|[ _.-])(id|ID|no|nr|number|key)|[a-z](Id|ID))\.?$/;
const RANK_NAME = /rank|score|position|order|lottery/i;

/** A column's role, with its contents read that way. */
export type Role =
  | { readonly kind: "id" }
  | { readonly kind: "levels"; readonly levels: TextColumn; readonly numeric: boolean }
  | { readonly kind: "numbers"; readonly values: Float64Array; readonly format: Field["format"] };

/** The roles that a caller states. */
export interface StatedRoles {
  readonly ids: readonly string[];
  readonly categorical: readonly string[];
  readonly numeric: readonly string[];
}

/** The columns whose name and many values show that they say whose row it is. */
export function personColumns(table: Table, { categorical, numeric }: StatedRoles): string[] {
  return table.columnNames.filter(
    (name) =>
      PERSON_NAME.test(name) &&
      ![...categorical, ...numeric].includes(name) &&
      labelsOf(table, name).labels.length > 12,
  );
}

/** Each row's share of its person, so that weights adding up to `k` take at least `k` people. */
export function personWeights(table: Table, person: string | undefined): Float64Array {
  if (person === undefined) return new Float64Array(table.rowCount).fill(1);
  const { codes, labels } = labelsOf(table, person);
  const rows = tally(codes, labels.length);
  const unknown = codes.filter((code) => code < 0).length;
  return Float64Array.from(codes, (code) => 1 / (code < 0 ? unknown : rows[code]));
}

function numbersRole(table: Table, name: string): Role {
  const values = numbersOf(table, name);
  const faults = new Faults();
  values.forEach((value, row) => {
    if (Math.abs(value) > 1e150) faults.add(faultAt(table, name, row, `${value} is too large.`));
  });
  faults.throwIfAny();
  return { kind: "numbers", values, format: "number" };
}

/** Whole numbers, all different, that are named as ids, count up, or are long and of one length. */
function areSerialNumbers(name: string, column: Float64Array): boolean {
  if (
    RANK_NAME.test(name) ||
    !column.every((value) => Number.isInteger(value) || Number.isNaN(value))
  )
    return false;
  const values = column.filter((value) => !Number.isNaN(value)).sort();
  if (values.length < 10 || values.some((value, i) => value === values[i - 1])) return false;
  const [least, most] = [values[0], values[values.length - 1]];
  const long = least >= 1e6 && String(least).length === String(most).length;
  return ID_NAME.test(name) || most - least < 2 * values.length || long;
}

/** The calendar of a column whose cells are all dates of one format. */
export function calendarIn(table: Table, name: string): Calendar | undefined {
  const column = columnOf(table, name);
  const numeric = column.kind === "number";
  if (numeric && column.values.some((value) => value < 190_000 || value % 1 > 0)) return undefined;
  return calendarOf(levelsOf(table, name).labels, numeric);
}

/** The role of text that is mostly rare values, and so cannot be categories. */
function rareTextRole(table: Table, name: string, { labels }: TextColumn, filled: number): Role {
  const numbers = labels.filter((label) => /^[-+]?\d+([.,]\d+)?$/.test(label));
  const onlyDigits = labels.every((label) => /^\d+$/.test(label));
  if (numbers.length >= 0.9 * labels.length && !onlyDigits) return numbersRole(table, name);
  const dates = labels.filter((label) => /^\d{1,4}[-/.]\d\d?[-/.]\d{1,4}\b/.test(label));
  const areDates = dates.length >= 0.9 * labels.length;
  if (labels.length >= 0.9 * filled && !areDates) return { kind: "id" };
  const message = areDates
    ? "the dates are not all valid and written alike, or their days and months could be swapped. Write every date as in 2004-05-17, or leave the column out."
    : 'most rows hold a value that too few people share to be shown. Group the values, leave the column out, or name it in "ids" or "person".';
  throw faultError("privacy", [{ file: table.source.name, column: name, message }]);
}

/** The role of a column: the one stated, or else the one that its values show. */
export function roleOf(
  table: Table,
  name: string,
  stated: StatedRoles,
  weights: Float64Array,
  least: number,
): Role {
  if (stated.ids.includes(name)) return { kind: "id" };
  if (stated.numeric.includes(name)) return numbersRole(table, name);
  const column = columnOf(table, name);
  const categorical = stated.categorical.includes(name);
  const calendar = categorical ? undefined : calendarIn(table, name);
  if (calendar)
    return {
      kind: "numbers",
      format: calendar.format,
      values: calendar.readColumn(labelsOf(table, name)),
    };
  if (column.kind === "number" && !categorical)
    return areSerialNumbers(name, numbersOf(table, name))
      ? { kind: "id" }
      : numbersRole(table, name);

  const levels = levelsOf(table, name);

  const people = tally(levels.codes, levels.labels.length, weights);
  const filled = levels.codes.filter((code) => code >= 0);
  const rare = filled.filter((code) => people[code] < least).length;
  if (!categorical && rare > filled.length / 2 && filled.length >= 2 * least)
    return rareTextRole(table, name, levels, filled.length);
  return { kind: "levels", levels, numeric: column.kind === "number" && !column.places };
}

/** The prefix of generated text ids. */
export const ID_PREFIX = "generated-";

/** Ids of the column's type that repeat none of its values. */
export function newIds(table: Table, name: string): IdColumn {
  const column = columnOf(table, name);
  if (column.kind === "number") {
    const most = numbersOf(table, name).reduce((a, b) => (b > a ? b : a), 1);
    if (most < 1e15) return { name, prefix: null, first: 10 ** String(Math.ceil(most)).length + 1 };
  }
  const labels = column.kind === "text" ? column.labels : [];
  let prefix = ID_PREFIX;
  while (labels.some((label) => label.startsWith(prefix))) prefix = `re${prefix}`;
  return { name, prefix, first: 1 };
}
