import { createRandom, toTable } from "@adm/core";
import { admissionBeliefs } from "../beliefs/beliefs";
import { createMarket } from "../../allocation/market/create-market";
import { deferredAcceptance } from "../../allocation/mechanisms/deferred-acceptance";
import { strategicLists } from "../strategy/strategic-lists";

export const TRUTH = { distance: -1, quality: 1 };
export const FORMULA = "rank ~ distance + quality";

/** Generated applicants and programs in a small square, with no lists yet. */
export function smallCohort({ size = 300, majors = 3, schools = 4, seed = 1 } = {}) {
  const random = createRandom(seed, "small cohort");
  const place = () => random.integer(7) / 2;
  const campuses = Array.from({ length: schools }, () => ({ campusX: place(), campusY: place() }));
  return {
    applicants: Array.from({ length: size }, (_, i) => ({
      applicant: `A${i}`,
      nationalRank: i + 1,
      homeX: place(),
      homeY: place(),
      gender: random.integer(2) ? "female" : "male",
      income: random.uniform(),
      town: `T${random.integer(15)}`,
    })),
    programs: Array.from({ length: majors * schools }, (_, j) => ({
      program: `P${j}`,
      seats: Math.ceil((1.1 * size) / (majors * schools)),
      major: `M${j % majors}`,
      school: `S${Math.floor(j / majors)}`,
      ...campuses[Math.floor(j / majors)],
      campusTown: `T${j % 5}`,
      quality: random.normal(),
    })),
    applications: [],
  };
}

/** Beliefs that every program is open to all, with a small doubt, so that lists are truthful. */
export function evenChances({ programs }) {
  const history = programs.flatMap(({ program }) => [
    { program, rank: null },
    { program, rank: 1e-9 },
  ]);
  return admissionBeliefs(history, { admitted: "rank" });
}

/** Best lists under planted tastes, for applicants who know the cutoffs of truthful lists up to `uncertainty`. */
export async function strategicCohort({
  cap = 4,
  uncertainty = 0.15,
  tastes = "independent",
  ...shape
} = {}) {
  const cohort = smallCohort(shape);
  const options = {
    utilities: { formula: FORMULA, coefficients: TRUTH, tastes },
    outside: -50,
    seed: shape.seed,
  };
  const truthful = (
    await strategicLists(cohort, { ...options, caps: Infinity, beliefs: evenChances(cohort) })
  ).at(Infinity);
  const cutoffs = deferredAcceptance(createMarket(truthful)).cutoffs();
  const history = toTable({
    program: cutoffs.column("program"),
    rank: cutoffs.column("cutoff").map((score) => -score),
  });
  const beliefs = admissionBeliefs(history, { cutoff: "rank", uncertainty });
  return {
    truthful,
    strategic: (await strategicLists(cohort, { ...options, caps: cap, beliefs })).at(cap),
  };
}
