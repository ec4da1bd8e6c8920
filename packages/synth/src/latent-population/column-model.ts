// A column of the applications or outcomes, as a factorization machine's prediction from the applicant,
// the program and the rank, plus luck. Labels and blanks are settled first, one yes-or-no at a time.
import { AdmError, type Column, type LongCallOptions, type Random } from "@adm/core";
import {
  columnOf,
  faultAt,
  faultError,
  finiteNumber,
  gather,
  labelColumn,
  levelsOf,
  numberColumn,
  numbersOf,
  quote,
} from "@adm/core/authoring";
import { tally } from "@adm/core/numeric";
import * as v from "valibot";
import { takeTerm, type Term } from "../factorization/features";
import { fitMachine } from "../factorization/fit-machine";
import { fitsWidths, type Machine, machineSchema, sideOf } from "../factorization/machine";
import type { Pairs } from "../lists/lists";
import { affinity } from "../ranking/utilities";
import type { PairedRows } from "../lists/read-cohort";
import { fitSpread, scaleOf, type Spread, spreadSchema, valueAt } from "./spread";

const MOST_LABELS = 12;
/** A machine trains on about this many rows at most, of whole persons. */
const MOST_ROWS = 50_000;
const FACTORS = 3;
const SWEEPS = 3;

/** The terms of applicants and of programs, each with a row for every one of them. */
export interface Sides {
  readonly applicants: readonly Term[];
  readonly programs: readonly Term[];
  readonly applicantCount: number;
  readonly programCount: number;
}

interface Stage {
  readonly machine: Machine;
  readonly spread: Spread;
  /** The share of the variance of luck that one person's rows have in common. */
  readonly shared: number;
}

/** The model of one column. */
export interface ColumnModel {
  readonly name: string;
  /** In turn, whether a row is blank (null) or has a label. */
  readonly gates: readonly { readonly label: string | null; readonly stage: Stage }[];
  /** What the other rows get: numbers, one last label, or a blank. */
  readonly rest: Stage | string | null;
}

interface Training extends LongCallOptions {
  readonly minCount: number;
  readonly random: Random;
}

function rankTerm(position: Int32Array): Term {
  return { width: 1, values: new Float64Array(position).map((at) => Math.log(at + 1) - 1) };
}

/** The prediction for each pair, from the sides' sums, so that no term is laid out pair by pair. */
function predictPairs(
  machine: Machine,
  sides: Sides,
  { applicant, program, position }: Pairs,
): Float64Array {
  const { factors, intercept } = machine;
  const identity = (length: number): Int32Array => new Int32Array(length).map((_, k) => k);
  const longest = position.reduce((most, at) => Math.max(most, at + 1), 0);
  const own: Term = { width: sides.programCount, codes: identity(sides.programCount) };
  const a = sideOf(machine, sides.applicants, sides.applicantCount);
  const p = sideOf(machine, [...sides.programs, own], sides.programCount, sides.applicants.length);
  const r = sideOf(machine, [rankTerm(identity(longest))], longest, machine.terms.length - 1);
  const out = new Float64Array(applicant.length);
  for (let c = 0; c < out.length; c++) {
    const [i, j, k] = [applicant[c] * factors, program[c] * factors, position[c] * factors];
    const pairs =
      affinity(a.vector, i, p.vector, j, factors) +
      affinity(a.vector, i, r.vector, k, factors) +
      affinity(p.vector, j, r.vector, k, factors);
    out[c] =
      intercept + a.effect[applicant[c]] + p.effect[program[c]] + r.effect[position[c]] + pairs;
  }
  return out;
}

function takePairs({ applicant, program, position }: Pairs, at: Int32Array): Pairs {
  return {
    applicant: at.map((c) => applicant[c]),
    program: at.map((c) => program[c]),
    position: at.map((c) => position[c]),
  };
}

/** Fits `values` of the pairs numbered `at`. `luck` has each applicant's, or NaN. */
async function fitStage(
  name: string,
  values: Float64Array,
  all: Pairs,
  at: Int32Array,
  sides: Sides,
  training: Training,
): Promise<{ stage: Stage; luck: Float64Array }> {
  const { minCount, random } = training;
  const pairs = takePairs(all, at);
  const raw = gather(values, at);
  const scale = scaleOf(raw, pairs.applicant, minCount);
  const y = raw.map((value) => Math.min(Math.max(value, scale.min), scale.max));
  const chosen = new Uint8Array(sides.applicantCount).map(() =>
    Number(random.uniform() * y.length < MOST_ROWS),
  );
  const used = at
    .map((_, row) => (chosen[pairs.applicant[row]] ? row : -1))
    .filter((row) => row >= 0);
  const { applicant, program, position } = takePairs(pairs, used);
  const counts = tally(program, sides.programCount);
  const terms = [
    ...sides.applicants.map((term) => takeTerm(term, applicant)),
    ...sides.programs.map((term) => takeTerm(term, program)),
    { width: sides.programCount, codes: program.map((j) => (counts[j] < minCount ? -1 : j)) },
    rankTerm(position),
  ];
  const settings = { ...training, factors: FACTORS, sweeps: SWEEPS, stage: `model of ${name}` };
  const machine = await fitMachine(terms, gather(y, used), settings);
  const { spread, luck } = fitSpread(
    y,
    predictPairs(machine, sides, pairs),
    scale,
    minCount,
    random,
  );
  const own = new Float64Array(sides.applicantCount).fill(NaN);
  let [products, squares] = [0, 0];
  pairs.applicant.forEach((i, row) => {
    if (!Number.isNaN(own[i]))
      [products, squares] = [
        products + own[i] * luck[row],
        squares + (own[i] ** 2 + luck[row] ** 2) / 2,
      ];
    own[i] = luck[row];
  });
  return {
    stage: {
      machine,
      spread,
      shared: squares > 0 ? Math.min(Math.max(products / squares, 0), 1) : 1,
    },
    luck: own,
  };
}

/** For each pair a code, with −1 for a blank; a column of numbers has the one code 0. */
function readColumn(
  { table, rows }: PairedRows,
  name: string,
): { codes: Int32Array; labels?: readonly string[]; numbers?: Float64Array } {
  if (columnOf(table, name).kind === "text") {
    const { codes, labels } = levelsOf(table, name);
    if (labels.length <= MOST_LABELS) return { codes: rows.map((row) => codes[row]), labels };
    // A column of numbers with some text in it is named by its faulty cells.
    if (labels.filter((label) => Number.isFinite(Number(label))).length < labels.length / 2)
      throw new AdmError(
        "limit-exceeded",
        `${table.source.name}, column ${quote(name)}: its ${labels.length} labels are more than the ${MOST_LABELS} that can be generated. Leave the column out.`,
      );
  }
  const all = numbersOf(table, name);
  const wild = all.findIndex((value) => Math.abs(value) > 1e100);
  if (wild >= 0)
    throw faultError("invalid-data", [
      faultAt(table, name, wild, `${all[wild]} is too large to model.`),
    ]);
  const numbers = gather(all, rows);
  return { codes: rows.map((row) => (Number.isNaN(all[row]) ? -1 : 0)), numbers };
}

/** Fits one column. Labels and blanks that fewer than `minCount` people have are never generated. */
export async function fitColumn(
  pairs: PairedRows,
  name: string,
  sides: Sides,
  training: Training,
): Promise<{ model: ColumnModel; luck?: Float64Array }> {
  const { codes, labels, numbers } = readColumn(pairs, name);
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
  return { model: { name, gates, rest: stage }, luck };
}

function drawStage(
  { machine, spread, shared }: Stage,
  sides: Sides,
  pairs: Pairs,
  random: Random,
  luck?: Float64Array,
): Float64Array {
  const own = luck ?? new Float64Array(sides.applicantCount).map(() => random.normal());
  const [common, apart] = [Math.sqrt(shared), Math.sqrt(1 - shared)];
  const out = predictPairs(machine, sides, pairs);
  for (let c = 0; c < out.length; c++)
    out[c] = valueAt(
      spread,
      out[c],
      common * own[pairs.applicant[c]] + (apart && apart * random.normal()),
    );
  return out;
}

/** A column for generated pairs. `luck` is each applicant's in its numbers, where it was drawn beforehand. */
export function drawColumn(
  { gates, rest }: ColumnModel,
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
  return isText
    ? labelColumn(
        new Int32Array(values.map((code) => (code >= 0 && code < labels.length ? code : -1))),
        labels,
      )
    : numberColumn(values);
}

/** Whether a column's machines fit sides whose terms have these widths, the programs' own last. */
export function fitsSides({ gates, rest }: ColumnModel, widths: readonly number[]): boolean {
  const stages = [
    ...gates.map(({ stage }) => stage),
    ...(typeof rest === "object" && rest ? [rest] : []),
  ];
  return stages.every(({ machine }) => fitsWidths(machine, [...widths, 1]));
}

export function columnModelSchema(): v.GenericSchema<ColumnModel> {
  const stage = v.object({
    machine: machineSchema(),
    spread: spreadSchema(),
    shared: finiteNumber(0, 1),
  });
  return v.object({
    name: v.string(),
    gates: v.array(v.object({ label: v.nullable(v.string()), stage })),
    rest: v.nullable(v.union([v.string(), stage])),
  });
}
