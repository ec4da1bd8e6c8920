import type { Random } from "@adm/core";
import { rounded, runningTotals } from "@adm/core/numeric";
import type { Country } from "./country";

export const CITY_SIZES = ["large", "mid", "small"];
/** The relative size of a region's cities, the first of which is its center. */
const WEIGHTS = [12, 3, 3, 1, 1, 1, 1, 1, 1, 1];

/** Where people live and study. City `c` lies in region `region[c]`, at `x[c]`, `y[c]` kilometers. */
export interface Cities {
  readonly region: Int32Array;
  /** Positions in `CITY_SIZES`. */
  readonly size: Int32Array;
  readonly x: Float64Array;
  readonly y: Float64Array;
  /** Running totals of the population. */
  readonly people: Float64Array;
}

export function drawCities({ regions, spread }: Country, random: Random): Cities {
  const cities = regions.flatMap(({ share, x, y }, region) =>
    WEIGHTS.map((weight, k) => ({
      region,
      size: k === 0 ? 0 : weight > 1 ? 1 : 2,
      x: rounded(x + (k === 0 ? 0 : spread * random.normal()), 1),
      y: rounded(y + (k === 0 ? 0 : spread * random.normal()), 1),
      people: share * weight,
    })),
  );
  return {
    region: Int32Array.from(cities, ({ region }) => region),
    size: Int32Array.from(cities, ({ size }) => size),
    x: Float64Array.from(cities, ({ x }) => x),
    y: Float64Array.from(cities, ({ y }) => y),
    people: runningTotals(cities.map(({ people }) => people)),
  };
}
