// A generated market whose best lists resemble those in Tables 1 and 2 of Ekbatani's study.
// The numbers here, and the shape of the preset's programs, were set from those two tables alone.
import { derive, join, summarize } from "@adm/core";
import {
  admissionBeliefs,
  type AdmissionBeliefs,
  createMarket,
  deferredAcceptance,
  type MarketData,
  strategicLists,
  type StrategyOptions,
  type UtilityModel,
} from "@adm/matching";
import { generateCohort } from "@adm/synth";
import { paperUtilities } from "./utilities";

export const SHAPE = { size: 5000, programs: 1000, institutions: 37, seatsPerApplicant: 1.19 };

/** The paper does not publish its majors' effects. Ours rise with a major's log size and its mean selectivity. */
const MAJORS = { size: 3.7, selectivity: 17.2 };
/** The utility of going nowhere, and the effort of writing one more row. */
const CHOICE = { outside: 3.7, cost: 10 ** -6.2 };
/** As shares of the cohort: how much harder applicants expect a cutoff to be, and how unsure they are. */
const BELIEFS = { caution: 0.075, doubt: 0.11 };
/** The years before 2012, each with how far beliefs then moved toward its cutoffs. */
const EARLIER_YEARS = [
  [2010, 0.8],
  [2011, 0.5],
];

function generatedCohort(seed: number): MarketData & ReturnType<typeof generateCohort> {
  const cohort = generateCohort({ preset: "iran", ...SHAPE, seed });
  const majors = summarize(cohort.programs, {
    by: "major",
    columns: { majorSelectivity: ["mean", "selectivity"] },
  });
  const programs = derive(join(cohort.programs, majors, { by: "major" }), {
    majorEffect: ({ rows, majorSelectivity }) =>
      MAJORS.size * Math.log((20 * Number(rows)) / SHAPE.programs) +
      MAJORS.selectivity * (Number(majorSelectivity) - 0.5),
  });
  return { ...cohort, programs };
}

/** The market, and how its applicants choose. Their beliefs come from two earlier years of like applicants. */
export async function iranMarket(seed = 1): Promise<{
  cohort: ReturnType<typeof generatedCohort>;
  strategy: StrategyOptions & {
    readonly utilities: UtilityModel;
    readonly beliefs: AdmissionBeliefs;
  };
}> {
  const { size } = SHAPE;
  const cohort = generatedCohort(seed);
  const utilities = {
    ...paperUtilities,
    formula: `${paperUtilities.formula} + majorEffect`,
    coefficients: { ...paperUtilities.coefficients, majorEffect: 1 },
  };
  const program = cohort.programs.column("program");
  let expected = cohort.programs
    .toRows()
    .map(({ selectivity }) => size * (1.05 - Number(selectivity)));
  const beliefs = (): AdmissionBeliefs =>
    admissionBeliefs(
      { program, rank: expected.map((rank) => Math.max(1, rank - BELIEFS.caution * size)) },
      { cutoff: "rank", scale: "linear", uncertainty: BELIEFS.doubt * size },
    );
  for (const [year, step] of EARLIER_YEARS) {
    const options = { ...CHOICE, utilities, beliefs: beliefs(), caps: 100, seed: year };
    const lists = await strategicLists(cohort, options);
    const scores = deferredAcceptance(createMarket(lists.at(100)))
      .cutoffs()
      .column("cutoff");
    // A score is minus the rank. A program with seats left looks open well past the last applicant.
    expected = expected.map((rank, j) => rank + step * ((-Number(scores[j]) || 1.5 * size) - rank));
  }
  return { cohort, strategy: { ...CHOICE, utilities, beliefs: beliefs() } };
}
