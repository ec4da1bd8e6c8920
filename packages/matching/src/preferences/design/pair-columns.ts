import type { Table } from "@adm/core";
import { codesIn, labelsOf, numbersOf, optionsSchema } from "@adm/core/authoring";
import * as v from "valibot";

const EARTH_RADIUS_KM = 6371.0088;

/**
 * A column that belongs to an applicant and a program together, computed where it is needed.
 *
 * - `{ from, to }` is the distance from the applicant's two columns to the program's: a straight line
 *   in their own unit, or with `degrees` the kilometers between two `[latitude, longitude]` points.
 * - `{ same }` is 1 where the applicant's column has the label of the program's, and otherwise 0.
 */
export type PairColumn =
  | {
      readonly from: readonly [string, string];
      readonly to: readonly [string, string];
      readonly degrees?: boolean;
    }
  | { readonly same: readonly [applicantColumn: string, programColumn: string] };

/** Columns of applicant-program pairs, by name. */
export type PairColumns = Readonly<Record<string, PairColumn>>;

/** The values of a pair column for applicant `applicants[k]` at program `programs[k]`. */
export type PairReader = (applicants: Int32Array, programs: Int32Array) => Float64Array;

/** What `distance` means unless a table or the `pairs` option defines it. */
export const USUAL_DISTANCE = { from: ["homeX", "homeY"], to: ["campusX", "campusY"] } as const;

export function pairsOption(): v.GenericSchema<PairColumns | undefined, PairColumns> {
  const two = v.strictTuple([v.string(), v.string()]);
  const distance = optionsSchema({ from: two, to: two, degrees: v.optional(v.boolean()) });
  const column = v.lazy((given) =>
    Object.hasOwn(Object(given), "same") ? optionsSchema({ same: two }) : distance,
  );
  return v.optional(v.record(v.string(), column), {});
}

/** The columns of the applicants and of the programs that a pair column reads. */
export function inputsOf(pair: PairColumn): Record<"applicant" | "program", readonly string[]> {
  return "same" in pair
    ? { applicant: [pair.same[0]], program: [pair.same[1]] }
    : { applicant: pair.from, program: pair.to };
}

/** Points on the unit sphere, between which the chord gives the arc. */
function onSphere([latitude, longitude]: Float64Array[]): Float64Array[] {
  const radians = Math.PI / 180;
  const ring = latitude.map((degrees) => Math.cos(degrees * radians));
  return [
    ring.map((radius, i) => radius * Math.cos(longitude[i] * radians)),
    ring.map((radius, i) => radius * Math.sin(longitude[i] * radians)),
    latitude.map((degrees) => Math.sin(degrees * radians)),
  ];
}

function distances(from: Float64Array[], to: Float64Array[], degrees: boolean): PairReader {
  return (applicants, programs) => {
    const out = new Float64Array(programs.length);
    for (let axis = 0; axis < from.length; axis++) {
      const home = from[axis];
      const campus = to[axis];
      for (let k = 0; k < out.length; k++) {
        const gap = home[applicants[k]] - campus[programs[k]];
        out[k] += gap * gap;
      }
    }
    for (let k = 0; k < out.length; k++) {
      const line = Math.sqrt(out[k]);
      out[k] = degrees ? 2 * EARTH_RADIUS_KM * Math.asin(Math.min(line / 2, 1)) : line;
    }
    return out;
  };
}

export function pairReader(pair: PairColumn, applicants: Table, programs: Table): PairReader {
  if ("same" in pair) {
    const theirs = labelsOf(programs, pair.same[1]);
    const own = codesIn(labelsOf(applicants, pair.same[0]), theirs.labels);
    return (who, where) => {
      const out = new Float64Array(where.length);
      for (let k = 0; k < out.length; k++)
        if (own[who[k]] >= 0 && own[who[k]] === theirs.codes[where[k]]) out[k] = 1;
      return out;
    };
  }
  const from = pair.from.map((name) => numbersOf(applicants, name));
  const to = pair.to.map((name) => numbersOf(programs, name));
  return pair.degrees ? distances(onSphere(from), onSphere(to), true) : distances(from, to, false);
}
