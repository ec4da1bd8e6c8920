// The bias and coverage of each assumption about lists, on generated markets with planted coefficients.
// Usage: tsx preferences.slow.ts [MARKETS]
import { createRandom, toTable } from "@adm/core";
import {
  admissionBeliefs,
  createMarket,
  deferredAcceptance,
  type MarketData,
  preferenceBounds,
  rankOrderedLogit,
  stabilityLogit,
  strategicLists,
  type Tastes,
  twoDimensionalLogit,
} from "@adm/matching";

const MARKETS = Number(process.argv[2] ?? 40);
const SIZE = 1200;
const FORMULA = "rank ~ distance + quality";
const TRUTH = { distance: -1, quality: 1 };
const TERMS = ["distance", "quality"] as const;
const TWO = { major: "major", school: "school" };

/** Three majors at each of four schools, and best lists from beliefs around the cutoffs of truthful ones. */
async function market(
  seed: number,
  tastes: Tastes,
  cap: number,
  uncertainty: number,
): Promise<MarketData> {
  const random = createRandom(seed, "market");
  const place = (): number => 3 * random.uniform();
  const campuses = [0, 1, 2, 3].map(() => ({ campusX: place(), campusY: place() }));
  const applicants = Array.from({ length: SIZE }, (_, i) => ({
    applicant: `A${i}`,
    nationalRank: i + 1,
    homeX: place(),
    homeY: place(),
  }));
  const programs = Array.from({ length: 12 }, (_, j) => ({
    program: `P${j}`,
    seats: 110,
    major: `M${j % 3}`,
    school: `S${j % 4}`,
    ...campuses[j % 4],
    quality: random.normal(),
  }));
  const cohort = { applicants, programs, applications: [] };
  const options = {
    utilities: { formula: FORMULA, coefficients: TRUTH, tastes },
    outside: -50,
    seed,
  };
  // An even chance everywhere makes every program worth listing.
  const even = admissionBeliefs(
    programs.flatMap(({ program }) => [1e-9, null].map((rank) => ({ program, rank }))),
    { admitted: "rank" },
  );
  const whole = (await strategicLists(cohort, { ...options, caps: 12, beliefs: even })).at(12);
  if (cap === 12) return whole;
  const cutoffs = deferredAcceptance(createMarket(whole)).cutoffs().toRows();
  const history = cutoffs.map(({ program, cutoff }) => ({
    program,
    rank: cutoff === null ? null : -Number(cutoff),
  }));
  const beliefs = admissionBeliefs(history, { cutoff: "rank", uncertainty });
  return (await strategicLists(cohort, { ...options, caps: cap, beliefs })).at(cap);
}

interface Found {
  readonly values: number[];
  readonly covers: boolean[];
}

function ofFit(fit: ReturnType<typeof rankOrderedLogit>): Found {
  const { coefficients, standardErrors } = fit;
  return {
    values: TERMS.map((term) => coefficients[term]),
    covers: TERMS.map(
      (term) => Math.abs(coefficients[term] - TRUTH[term]) < 1.96 * standardErrors[term],
    ),
  };
}

async function readings(
  cohort: MarketData,
  tastes: Exclude<Tastes, "none">,
): Promise<Record<string, Found>> {
  const { lower, upper } = await preferenceBounds(cohort, FORMULA, { tastes, replicates: 100 });
  const covers = TERMS.map((term) => lower[term] <= TRUTH[term] && TRUTH[term] <= upper[term]);
  return {
    "truth-telling": ofFit(rankOrderedLogit(cohort, FORMULA)),
    "order among the listed": ofFit(rankOrderedLogit(cohort, FORMULA, { unlisted: "ignored" })),
    "two-dimensional": ofFit(twoDimensionalLogit(cohort, FORMULA)),
    stability: ofFit(stabilityLogit(cohort, FORMULA)),
    "lower bound": { values: TERMS.map((term) => lower[term]), covers },
    "upper bound": { values: TERMS.map((term) => upper[term]), covers },
  };
}

const designs = [
  ["independent tastes, whole lists", "independent", 12, 0],
  ["independent tastes, cap 4", "independent", 4, 0.15],
  ["two-dimensional tastes, whole lists", TWO, 12, 0],
  ["two-dimensional tastes, cap 4", TWO, 4, 0.15],
] as const;
for (const [name, tastes, cap, uncertainty] of designs) {
  const all: Record<string, Found>[] = [];
  for (let seed = 1; seed <= MARKETS; seed++)
    all.push(await readings(await market(seed, tastes, cap, uncertainty), tastes));
  const rows = Object.keys(all[0]).map((reading) => {
    const own = all.map((each) => each[reading]);
    const [distance, quality] = TERMS.map((_, k) => {
      const values = own.map((each) => each.values[k]).filter((value) => !Number.isNaN(value));
      return values.sort((a, b) => a - b)[values.length >> 1];
    });
    return {
      reading,
      distance,
      quality,
      coverage: own.flatMap(({ covers }) => covers).filter(Boolean).length / (2 * MARKETS),
    };
  });
  console.log(`${name}: medians over ${MARKETS} markets\n${toTable(rows)}\n`);
}
