// One number for each pair of applicant and program: a factorization machine's prediction from the
// applicant, the program and the place in the list, plus luck.
import type { LongCallOptions, Random } from "@adm/core";
import { finiteArray, finiteNumber, gather } from "@adm/core/authoring";
import { clamp, dotAt, mean, sequence, standardDeviation, tally } from "@adm/core/numeric";
import * as v from "valibot";
import { takeTerm, type Term } from "../factorization/features";
import { fitMachine } from "../factorization/fit-machine";
import { fitsWidths, type Machine, machineSchema, sideOf } from "../factorization/machine";
import { normals } from "../lists/generated";
import type { Pairs } from "../lists/lists";
import { inUnits, programUnits, type Units } from "./program-units";
import { fitSpread, onScale, scaleOf, type Spread, spreadSchema, valueAt } from "./spread";

/** A machine trains on about this many rows at most, of whole persons. */
const MOST_ROWS = 25_000;
const FACTORS = 3;
const SWEEPS = 3;
/** With many rows the penalty matters less, and fewer strengths of it are tried. */
const MANY_ROWS = 17_000;
const FEW_STRENGTHS = [4, 1];
const PLACE_LEVELS = 6;

/** The terms of applicants and of programs, each with a row for every one of them. */
export interface Sides {
  readonly applicants: readonly Term[];
  readonly programs: readonly Term[];
  readonly applicantCount: number;
  readonly programCount: number;
  /** The length of each applicant's list. */
  readonly lengths: ArrayLike<number>;
}

export interface Stage {
  readonly machine: Machine;
  /** Where each program scores on a scale of its own, the machine and the spread are in these units. */
  readonly units?: Units;
  readonly spread: Spread;
  /** The share of the variance of luck that one person's rows have in common. */
  readonly shared: number;
}

export interface Training extends LongCallOptions {
  readonly minCount: number;
  readonly random: Random;
}

/** Each pair's place in its list: twice its position, plus 1 if it is the last choice, which is often a safe one. */
function placesOf({ applicant, position }: Pairs, { lengths }: Sides): Int32Array {
  return position.map((at, c) => 2 * at + Number(at + 1 >= lengths[applicant[c]]));
}

/** The log of the rank, then levels for the first, second and later choices, last or not. Format 1 has only the log. */
function placeTerms(places: Int32Array): Term[] {
  return [
    {
      width: 1,
      values: new Float64Array(places).map((place) => Math.log(Math.floor(place / 2) + 1) - 1),
    },
    {
      width: PLACE_LEVELS,
      codes: places.map((place) => Math.min(place, PLACE_LEVELS - 2 + (place % 2))),
    },
  ];
}

/** The prediction for each pair, from the sides' sums, so that no term is laid out pair by pair. */
function predictPairs(machine: Machine, sides: Sides, pairs: Pairs): Float64Array {
  const { factors, intercept } = machine;
  const { applicant, program } = pairs;
  const place = placesOf(pairs, sides);
  const places = place.reduce((most, at) => Math.max(most, at + 1), 0);
  const own: Term = { width: sides.programCount, codes: sequence(sides.programCount) };
  const a = sideOf(machine, sides.applicants, sides.applicantCount);
  const p = sideOf(machine, [...sides.programs, own], sides.programCount, sides.applicants.length);
  const first = sides.applicants.length + sides.programs.length + 1;
  const r = sideOf(
    machine,
    placeTerms(sequence(places)).slice(0, machine.terms.length - first),
    places,
    first,
  );
  const out = new Float64Array(applicant.length);
  for (let c = 0; c < out.length; c++) {
    const [i, j, k] = [applicant[c] * factors, program[c] * factors, place[c] * factors];
    const products =
      dotAt(a.vector, i, p.vector, j, factors) +
      dotAt(a.vector, i, r.vector, k, factors) +
      dotAt(p.vector, j, r.vector, k, factors);
    out[c] =
      intercept + a.effect[applicant[c]] + p.effect[program[c]] + r.effect[place[c]] + products;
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

/** The share of the variance of luck that one person's rows have in common, and each person's luck in their last row. */
function sharedLuck(
  luck: Float64Array,
  applicant: Int32Array,
  people: number,
): { shared: number; personal: Float64Array } {
  const personal = new Float64Array(people).fill(NaN);
  let [products, squares] = [0, 0];
  applicant.forEach((i, row) => {
    if (!Number.isNaN(personal[i])) {
      products += personal[i] * luck[row];
      squares += (personal[i] ** 2 + luck[row] ** 2) / 2;
    }
    personal[i] = luck[row];
  });
  return { shared: squares > 0 ? clamp(products / squares, 0, 1) : 1, personal };
}

/** A machine fitted to the values `z`, which are in `units` if there are any. */
interface Fit extends Pick<Stage, "machine" | "units"> {
  readonly z: Float64Array;
  readonly predicted: Float64Array;
  readonly error: number;
}

/** Fits `values` of the pairs numbered `at`. `luck` has each applicant's, or NaN. */
export async function fitStage(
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
  const y = raw.map((value) => clamp(value, scale.min, scale.max));
  const chosen = new Uint8Array(sides.applicantCount).map(() =>
    Number(random.uniform() * y.length < MOST_ROWS),
  );
  const used = at
    .map((_, row) => (chosen[pairs.applicant[row]] ? row : -1))
    .filter((row) => row >= 0);
  const some = takePairs(pairs, used);
  const counts = tally(some.program, sides.programCount);
  const terms = [
    ...sides.applicants.map((term) => takeTerm(term, some.applicant)),
    ...sides.programs.map((term) => takeTerm(term, some.program)),
    { width: sides.programCount, codes: some.program.map((j) => (counts[j] < minCount ? -1 : j)) },
    ...placeTerms(placesOf(some, sides)),
  ];
  const settings = {
    ...training,
    factors: FACTORS,
    sweeps: SWEEPS,
    strengths: y.length > MANY_ROWS ? FEW_STRENGTHS : undefined,
    stage: `model of ${name}`,
  };
  const fit = async (units?: Units): Promise<Fit> => {
    const z = units ? inUnits(y, pairs.program, units) : y;
    const machine = await fitMachine(terms, gather(z, used), settings);
    const predicted = predictPairs(machine, sides, pairs);
    // The log of the typical error on the column's own scale, which is what the likelihood turns on.
    const logUnit = units ? mean(gather(units.scales.map(Math.log), pairs.program)) : 0;
    const error =
      logUnit + Math.log(standardDeviation(z.map((value, row) => value - predicted[row])));
    return { machine, units, z, predicted, error };
  };
  const plain = await fit();
  const own = scale.values
    ? undefined
    : programUnits(y, pairs.program, sides.programCount, minCount);
  const scaled = own && (await fit(own));
  const { machine, units, z, predicted } = scaled && scaled.error < plain.error ? scaled : plain;
  const { spread, luck } = fitSpread(z, predicted, scale, minCount, random);

  const { shared, personal } = sharedLuck(luck, pairs.applicant, sides.applicantCount);
  return { stage: { machine, units, spread, shared }, luck: personal };
}

export function drawStage(
  { machine, units, spread, shared }: Stage,
  sides: Sides,
  pairs: Pairs,
  random: Random,
  luck?: Float64Array,
): Float64Array {
  const own = luck ?? normals(sides.applicantCount, random);
  const [common, apart] = [Math.sqrt(shared), Math.sqrt(1 - shared)];
  const out = predictPairs(machine, sides, pairs);
  for (let c = 0; c < out.length; c++) {
    const value = valueAt(
      spread,
      out[c],
      common * own[pairs.applicant[c]] + (apart && apart * random.normal()),
    );
    const j = pairs.program[c];
    out[c] = onScale(spread, units ? units.centers[j] + units.scales[j] * value : value);
  }

  return out;
}

/** Whether a stage fits sides whose terms have these widths, the programs' own last. */
export function fitsStage({ machine, units }: Stage, widths: readonly number[]): boolean {
  return (
    [[1], [1, PLACE_LEVELS]].some((places) => fitsWidths(machine, [...widths, ...places])) &&
    Object.values(units ?? {}).every(({ length }) => length === widths.at(-1))
  );
}

export function stageSchema(): v.GenericSchema<Stage> {
  return v.object({
    machine: machineSchema(),
    units: v.optional(v.object({ centers: finiteArray(), scales: finiteArray() })),
    spread: spreadSchema(),
    shared: finiteNumber(0, 1),
  });
}
