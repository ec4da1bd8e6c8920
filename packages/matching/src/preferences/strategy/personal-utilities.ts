import { AdmError, type Cell, createRandom, type Seed } from "@adm/core";
import { levelsOf, quote } from "@adm/core/authoring";
import { mean, sequence } from "@adm/core/numeric";
import type { CohortLists } from "../design/cohort";
import { coefficientsOf } from "../design/design";
import { writeUtilities } from "../design/features";
import { readBundles } from "../models/revealed-pairs";
import { MeanUtility, type Tastes, type UtilityModel } from "../models/utility-model";

/** What a program is worth to an applicant, from their two rows. It runs in process only. */
export type UtilityFunction = (
  applicant: Readonly<Record<string, Cell>>,
  program: Readonly<Record<string, Cell>>,
) => number;

/** What fixes every applicant's utilities. */
export interface UtilitySource {
  readonly utilities: UtilityModel | UtilityFunction;
  readonly outside?: number;
  readonly seed: Seed;
}

/** Applicants' utilities with their own taste shocks, counted from the outside option. */
export interface PersonalUtilities {
  /** The applicants in the order in which they are quickest to visit. */
  readonly order: Int32Array;
  /** One applicant's utility for each program. The next call overwrites it. */
  of(applicant: number): Float64Array;
}

function meanUtilities(
  { market, space }: CohortLists,
  utilities: UtilitySource["utilities"],
  caller: string,
): PersonalUtilities {
  const all = sequence(market.programIds.length);
  const order = sequence(market.applicantIds.length);
  const out = new Float64Array(all.length);
  if (typeof utilities === "function") {
    const [applicants, programs] = [space.applicants.toRows(), space.programs.toRows()];
    const of = (a: number): Float64Array => {
      for (let j = 0; j < out.length; j++) {
        const value = utilities(applicants[a], programs[j]);
        out[j] = value;
        if (Number.isFinite(value)) continue;
        const message = `${caller}: the utility of ${quote(market.programIds[j])} to ${quote(market.applicantIds[a])} is ${quote(value)}, not a finite number.`;
        throw new AdmError("invalid-data", message);
      }
      return out;
    };
    return { order, of };
  }
  const model = new MeanUtility(utilities, space, caller);
  const design = model.design();
  const { view, profile } = design;
  let last = -1;
  return {
    order: order.sort((a, b) => view[a] - view[b] || profile[a] - profile[b] || a - b),
    of(a) {
      if (view[a] !== view[last]) design.load(a, all);
      else if (profile[a] === profile[last]) return out;
      writeUtilities(design.blocks, coefficientsOf(design, design.links(a), model.beta), all, out);
      last = a;
      return out;
    },
  };
}

/** For each kind of taste, the draw that each program takes. Sorted labels keep row order out of it. */
function tasteCodes(
  { space }: CohortLists,
  tastes: Tastes,
): { codes: Int32Array; draws: Float64Array }[] {
  if (tastes === "none") return [];
  if (tastes === "independent")
    return [
      {
        codes: levelsOf(space.programs, "program").codes,
        draws: new Float64Array(space.programs.rowCount),
      },
    ];
  const { major, school, majors, schools } = readBundles(space, tastes);
  return [
    { codes: major, draws: new Float64Array(majors.length) },
    { codes: school, draws: new Float64Array(schools.length) },
  ];
}

/** Utilities with taste shocks drawn from the seed and each applicant's id, so that every cap sees the same. */
export function personalUtilities(
  cohort: CohortLists,
  { utilities, outside, seed }: UtilitySource,
  caller: string,
): PersonalUtilities {
  const means = meanUtilities(cohort, utilities, caller);
  const model =
    typeof utilities === "function" ? { tastes: "none" as const, outside: true } : utilities;
  const kinds = tasteCodes(cohort, model.tastes ?? "independent");
  const out = new Float64Array(cohort.market.programIds.length);
  return {
    order: means.order,
    of(a) {
      const random = createRandom(seed, `tastes of ${cohort.market.applicantIds[a]}`);
      const ownOutside = kinds.length > 0 ? random.gumbel() : 0;
      out.set(means.of(a));
      for (const { codes, draws } of kinds) {
        for (let k = 0; k < draws.length; k++) draws[k] = random.gumbel();
        for (let j = 0; j < out.length; j++) out[j] += draws[codes[j]];
      }
      const level = model.outside ? (outside ?? 0) + ownOutside : (outside ?? mean(out));
      for (let j = 0; j < out.length; j++) out[j] -= level;
      return out;
    },
  };
}
