import { type Market, type Nesting, toTable } from "@adm/core";
import { mean, quantiles, sum } from "@adm/core/numeric";
import { tableOfRows } from "@adm/core/authoring";
import { FEWEST_PEOPLE } from "@adm/core/formula";
import type { Bundles } from "../models/revealed-pairs";
import { frequencies } from "./list-profiles";

/** How lists spread over one dimension, such as majors, with the other as what is counted in each. */
export interface Spread {
  /** For each applicant, how many different ones they list. */
  readonly distinct: Float64Array;
  /** For each applicant, the most of the other dimension that they list with any one. */
  readonly deepest: Int32Array;
  /** That count for each applicant and each one that they list. */
  readonly depths: Float64Array;
}

export function spreadOver(
  { listStart, program }: Market,
  own: Int32Array,
  other: Int32Array,
): Spread {
  const distinct = new Float64Array(listStart.length - 1);
  const deepest = new Int32Array(distinct.length);
  const depths: number[] = [];
  // Two programs with the same major and school count once.
  const bundles = new Map<string, number>();
  const bundle = own.map(
    (code, j) => bundles.get(`${code} ${other[j]}`) ?? (bundles.set(`${code} ${other[j]}`, j), j),
  );
  const listedBy = new Int32Array(own.length).fill(-1);
  const depth = new Int32Array(own.length);
  for (let a = 0; a < distinct.length; a++) {
    const list = program.subarray(listStart[a], listStart[a + 1]);
    for (const j of list) {
      if (listedBy[bundle[j]] !== a) depth[own[j]]++;
      listedBy[bundle[j]] = a;
    }
    for (const j of list) {
      if (depth[own[j]] === 0) continue;
      distinct[a]++;
      deepest[a] = Math.max(deepest[a], depth[own[j]]);
      depths.push(depth[own[j]]);
      depth[own[j]] = 0;
    }
  }
  return { distinct, deepest, depths: new Float64Array(depths) };
}

function secondChoices(
  { listStart, program }: Market,
  codes: Int32Array,
  labels: readonly string[],
): { same: number; rows: { first: string; second: string; applicants: number; share: number }[] } {
  const after = labels.map((): number[] => []);
  for (let a = 0; a + 1 < listStart.length; a++)
    if (listStart[a + 1] - listStart[a] > 1)
      after[codes[program[listStart[a]]]].push(codes[program[listStart[a] + 1]]);
  const rows = after.flatMap((seconds, first) =>
    frequencies(seconds).flatMap((count, second) =>
      count < FEWEST_PEOPLE
        ? []
        : {
            first: labels[first],
            second: labels[second],
            applicants: seconds.length,
            share: count / seconds.length,
          },
    ),
  );
  return {
    same: mean(
      new Float64Array(
        after.flatMap((seconds, first) => seconds.map((second) => +(second === first))),
      ),
    ),
    rows,
  };
}

/** The statistics of Table 2 of Ekbatani's study, and how second choices follow first ones. */
export function nestingOf(
  market: Market,
  bundles: Bundles,
  majors: Spread,
  schools: Spread,
): Nesting {
  const counts = [majors, schools].map(({ deepest }) => frequencies(deepest));
  const n = Array.from(
    { length: Math.max(counts[0].length, counts[1].length, 3) - 2 },
    (_, k) => k + 2,
  );
  const [major, school] = counts.map((each) =>
    n.map((least) => sum(each.slice(least)) / majors.deepest.length),
  );
  const middle = ({ depths }: Spread): Nesting["schoolsPerMajor"] => ({
    mean: mean(depths),
    median: quantiles(depths, [0.5])[0],
  });
  const byMajor = secondChoices(market, bundles.major, bundles.majors);
  const bySchool = secondChoices(market, bundles.school, bundles.schools);
  const rows = [
    ...byMajor.rows.map((row) => ({ ...row, dimension: "major" })),
    ...bySchool.rows.map((row) => ({ ...row, dimension: "school" })),
  ];
  return {
    shares: toTable({ n, major, school }),
    schoolsPerMajor: middle(majors),
    majorsPerSchool: middle(schools),
    sameMajor: byMajor.same,
    sameSchool: bySchool.same,
    secondChoices: tableOfRows(["dimension", "first", "second", "applicants", "share"], rows),
  };
}
