// A column of the applications or outcomes. Labels and blanks are settled first, one yes-or-no at a
// time, and then the numbers.
import { AdmError, type Column, type Random } from "@adm/core";
import {
  columnOf,
  faultAt,
  faultError,
  gather,
  labelsOf,
  levelsOf,
  numbersOf,
  quote,
} from "@adm/core/authoring";
import * as v from "valibot";
import { type DateFormat, isDateFormat } from "../layout/dates";
import { fieldColumn } from "../layout/decode";
import { calendarIn } from "../layout/roles";
import type { Pairs } from "../lists/lists";
import type { PairedRows } from "../lists/read-cohort";
import {
  drawStage,
  fitsStage,
  fitStage,
  type Sides,
  type Stage,
  stageSchema,
  type Training,
} from "./stage";

const MOST_LABELS = 12;

/** The model of one column. */
export interface ColumnModel {
  readonly name: string;
  /** Set where the numbers count dates. */
  readonly dates?: DateFormat;
  /** In turn, whether a row is blank (null) or has a label. */
  readonly gates: readonly { readonly label: string | null; readonly stage: Stage }[];
  /** What the other rows get: numbers, one last label, or a blank. */
  readonly rest: Stage | string | null;
}

/** For each pair a code, with −1 for a blank; a column of numbers has the one code 0. */
function readColumn(
  { table, rows }: PairedRows,
  name: string,
): { codes: Int32Array; labels?: readonly string[]; numbers?: Float64Array; dates?: DateFormat } {
  const calendar = calendarIn(table, name);
  if (!calendar && columnOf(table, name).kind === "text") {
    const { codes, labels } = levelsOf(table, name);
    if (labels.length <= MOST_LABELS) return { codes: rows.map((row) => codes[row]), labels };
    // A column of numbers with some text in it is named by its faulty cells.
    if (labels.filter((label) => Number.isFinite(Number(label))).length < labels.length / 2)
      throw new AdmError(
        "limit-exceeded",
        `${table.source.name}, column ${quote(name)}: its ${labels.length} labels are more than the ${MOST_LABELS} that can be generated. Leave the column out.`,
      );
  }
  const all = calendar?.readColumn(labelsOf(table, name)) ?? numbersOf(table, name);
  const wild = all.findIndex((value) => Math.abs(value) > 1e100);
  if (wild >= 0)
    throw faultError("invalid-data", [
      faultAt(table, name, wild, `${all[wild]} is too large to model.`),
    ]);
  const numbers = gather(all, rows);
  return {
    codes: rows.map((row) => (Number.isNaN(all[row]) ? -1 : 0)),
    numbers,
    dates: calendar?.format,
  };
}

/** Fits one column. Labels and blanks that fewer than `minCount` people have are never generated. */
export async function fitColumn(
  pairs: PairedRows,
  name: string,
  sides: Sides,
  training: Training,
): Promise<{ model: ColumnModel; luck?: Float64Array }> {
  const { codes, labels, numbers, dates } = readColumn(pairs, name);
  const isCommon = (code: number): boolean => {
    const people = new Set<number>();
    for (
      let c = codes.indexOf(code);
      c >= 0 && people.size < training.minCount;
      c = codes.indexOf(code, c + 1)
    )
      people.add(pairs.applicant[c]);
    return people.size >= training.minCount;
  };
  const common = [-1, ...(labels?.keys() ?? [0])].filter(isCommon);
  const last = common.pop() ?? -1;
  let at = codes
    .map((code, c) => (code === last || common.includes(code) ? c : -1))
    .filter((c) => c >= 0);
  const gates: ColumnModel["gates"][number][] = [];
  for (const code of common) {
    const flags = new Float64Array(codes).map((each) => Number(each === code));
    gates.push({
      label: labels?.[code] ?? null,
      stage: (await fitStage(name, flags, pairs, at, sides, training)).stage,
    });
    at = at.filter((c) => codes[c] !== code);
  }
  if (!numbers || last < 0) return { model: { name, gates, rest: labels?.[last] ?? null } };
  const { stage, luck } = await fitStage(name, numbers, pairs, at, sides, training);
  return { model: { name, dates, gates, rest: stage }, luck };
}

/** A column for generated pairs. `luck` is each applicant's in its numbers, where it was drawn beforehand. */
export function drawColumn(
  { dates, gates, rest }: ColumnModel,
  sides: Sides,
  pairs: Pairs,
  random: Random,
  luck?: Float64Array,
): Column {
  const labels = [
    ...gates.map(({ label }) => label),
    typeof rest === "string" ? rest : null,
  ].filter((label) => label !== null);
  const isText = labels.length > 0;
  const values =
    typeof rest === "object" && rest
      ? drawStage(rest, sides, pairs, random, luck)
      : new Float64Array(pairs.program.length).fill(rest === null ? NaN : labels.length - 1);
  for (const { label, stage } of gates.toReversed()) {
    const code = label === null ? NaN : labels.indexOf(label);
    const flags = drawStage(stage, sides, pairs, random);
    for (let c = 0; c < flags.length; c++) if (flags[c]) values[c] = code;
  }
  return fieldColumn(
    { format: isText ? "text" : (dates ?? "number"), labels },
    values.map((value) => (isText && value >= labels.length ? NaN : value)),
  );
}

/** Whether a column's machines fit sides whose terms have these widths, the programs' own last. */
export function fitsSides({ gates, rest }: ColumnModel, widths: readonly number[]): boolean {
  const stages = [
    ...gates.map(({ stage }) => stage),
    ...(typeof rest === "object" && rest ? [rest] : []),
  ];
  return stages.every((stage) => fitsStage(stage, widths));
}

export function columnModelSchema(): v.GenericSchema<ColumnModel> {
  const stage = stageSchema();
  return v.object({
    name: v.string(),
    dates: v.optional(v.custom<DateFormat>(isDateFormat)),
    gates: v.array(v.object({ label: v.nullable(v.string()), stage })),
    rest: v.nullable(v.union([v.string(), stage])),
  });
}
