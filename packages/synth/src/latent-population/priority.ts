// The part of a score that an applicant takes to every program, as the log odds that it adds to their
// chance of admission. It is what attributes predict, plus the applicant's luck in the score.
import type { LongCallOptions, Random } from "@adm/core";
import { finiteNumber, gather, matchColumn, numbersOf } from "@adm/core/authoring";
import { mean, standardDeviation, sum, tally } from "@adm/core/numeric";
import * as v from "valibot";
import { takeTerm, type Term } from "../factorization/features";
import { fitMachine } from "../factorization/fit-machine";
import { type Machine, machineSchema, sideOf } from "../factorization/machine";
import type { PairedRows } from "../lists/read-cohort";
import { inUnits, programUnits } from "./program-units";

const MOST_PEOPLE = 10_000;
/** A logistic variable has about this standard deviation. */
const LOGISTIC_SPREAD = 1.7;
/** The most log odds for each standard deviation of the score. More would make the lotteries slow to settle. */
const STEEPEST = 15;

/** How priorities follow from attributes and luck. */
export interface PriorityModel {
  /** The column of the applications whose luck it shares. */
  readonly column: string;
  readonly machine: Machine;
  /** The standard deviation that attributes leave unexplained. */
  readonly deviation: number;
}

/** Each person's mean standard score, the number of their scores, and the share of the variance that lies between people. */
function personMeans(
  scores: Float64Array,
  applicant: Int32Array,
  people: number,
): { means: Float64Array; counts: Float64Array; between: number } {
  const [center, spread] = [mean(scores), standardDeviation(scores)];
  const z = scores.map((score) => (score - center) / spread);
  const counts = tally(applicant, people);
  const means = tally(applicant, people, z).map((total, i) => total / counts[i] || 0);
  const freedom = z.length - counts.filter(Boolean).length;
  const within = sum(z.map((value, c) => (value - means[applicant[c]]) ** 2)) / freedom;
  return { means, counts, between: Math.max(0, 1 - (within || 0)) };
}

/** The real applicants' priorities and their model, or undefined where the applications have no scores that differ. */
export async function fitPriority(
  choices: PairedRows,
  terms: readonly Term[],
  sizes: { readonly people: number; readonly programs: number },
  training: LongCallOptions & { readonly minCount: number; readonly random: Random },
): Promise<{ model: PriorityModel; priorities: Float64Array } | undefined> {
  const { table, rows } = choices;
  const { minCount, random } = training;
  const column = matchColumn(table, "score");
  if (column === undefined || table.columns.get(column)?.kind !== "number") return undefined;
  const all = gather(numbersOf(table, column), rows);
  const isKnown = (_: number, c: number): boolean => Number.isFinite(all[c]);
  const [scores, applicant, program] = all.every(isKnown)
    ? [all, choices.applicant, choices.program]
    : [all.filter(isKnown), choices.applicant.filter(isKnown), choices.program.filter(isKnown)];
  if (!(standardDeviation(scores) > 0)) return undefined;

  const units = programUnits(scores, program, sizes.programs, minCount);
  const { means, counts, between } = [scores, ...(units ? [inUnits(scores, program, units)] : [])]
    .map((each) => personMeans(each, applicant, sizes.people))
    .reduce((a, b) => (b.between > a.between ? b : a));
  const steepness = Math.min(STEEPEST, LOGISTIC_SPREAD / Math.sqrt(1 - between));
  // A draw from each posterior, since means alone would spread too widely where lists are short.
  const priorities = means.map((average, i) => {
    const trust = (between * counts[i]) / (between * counts[i] + 1 - between) || 0;
    return steepness * (trust * average + Math.sqrt(between * (1 - trust)) * random.normal());
  });

  const some = random
    .permutation(sizes.people)
    .filter((i) => counts[i] > 0)
    .subarray(0, MOST_PEOPLE);
  const [known, wanted] = [terms.map((term) => takeTerm(term, some)), gather(priorities, some)];
  const machine = await fitMachine(known, wanted, {
    ...training,
    factors: 0,
    sweeps: 3,
    stage: "priorities",
  });
  const { effect } = sideOf(machine, known, some.length);
  const deviation = standardDeviation(wanted.map((value, k) => value - effect[k])) || 0;
  return { model: { column, machine, deviation }, priorities };
}

/** The priorities of people with these terms and this standard normal luck. */
export function prioritiesOf(
  { machine, deviation }: PriorityModel,
  terms: readonly Term[],
  luck: Float64Array,
): Float64Array {
  return sideOf(machine, terms, luck.length).effect.map(
    (effect, i) => machine.intercept + effect + deviation * luck[i],
  );
}

export function prioritySchema(): v.GenericSchema<PriorityModel> {
  return v.object({ column: v.string(), machine: machineSchema(), deviation: finiteNumber(0) });
}
