import { createRandom, type Random, type Seed, type Table, toTable } from "@adm/core";
import { checked, finiteNumber, optionsSchema, seedOption, wholeNumber } from "@adm/core/authoring";
import { argsort, clamp, logistic } from "@adm/core/numeric";
import * as v from "valibot";

/** Options of {@link generateCreditCohort}. */
export interface CreditCohortOptions {
  /** The number of freshmen: 690 by default, and at most 2,000,000. */
  readonly size?: number;
  /** The share who earn no credit; 0.23 by default. */
  readonly zeroShare?: number;
  /** The same seed gives the same cohort. */
  readonly seed?: Seed;
}

const SCHOOLS = ["scientific", "humanities", "technical", "other"] as const;
const SCHOOL_TOTALS = [0.36, 0.46, 0.85, 1];
const SCHOOL_EFFECTS = [0, -0.25, -0.45, -0.7];

/** Each exam's credits and difficulty. Passed in this order, they add up to 6, 15, 24, 36 and 45. */
const EXAMS = [
  [6, -3.9],
  [9, -2.2],
  [9, -0.9],
  [12, 0.4],
  [9, 1.6],
  [3, 3.2],
  [3, 3.4],
  [9, 3.4],
] as const;

interface Freshman {
  readonly gender: string;
  readonly farAway: number;
  readonly school: string;
  readonly irregular: number;
  readonly grade: number;
  readonly logic: number;
  readonly reading: number;
  readonly math: number;
}

/** A freshman, the pull toward earning any credit, and the credits earned in that case. */
function drawFreshman(random: Random): { freshman: Freshman; start: number; credits: number } {
  const ability = random.normal();
  const score = (): number => 0.6 * ability + 0.8 * random.normal();
  const testScore = (): number => Math.round(100 * score()) / 100;
  const school = random.fromCumulative(SCHOOL_TOTALS);
  const freshman = {
    gender: random.uniform() < 0.48 ? "female" : "male",
    farAway: +(random.uniform() < 0.11),
    school: SCHOOLS[school],
    irregular: +(random.uniform() < 0.13),
    grade: clamp(Math.round(80 + 11 * score()), 60, 100),
    logic: testScore(),
    reading: testScore(),
    math: testScore(),
  };
  const { grade, irregular, farAway, reading, math } = freshman;
  const background =
    0.045 * (grade - 80) + SCHOOL_EFFECTS[school] - 0.5 * irregular - 0.3 * farAway;
  const start = background + 0.5 * reading + 0.1 * math + random.gumbel() - random.gumbel();
  const pace = 0.3 + 1.3 * background + 0.55 * math + 1.5 * random.normal();
  let credits = 0;
  for (const [worth, difficulty] of EXAMS)
    if (random.uniform() < logistic(1.3 * (pace - difficulty))) credits += worth;
  return { freshman, start, credits: credits || EXAMS[0][0] };
}

/**
 * Generates freshmen shaped like those of Grilli, Rampichini and Varriale, "Statistical Modelling of
 * Gained University Credits to Evaluate the Role of Pre-enrolment Assessment Tests". No row is a
 * real person, and the effects are invented to follow the paper's findings: `reading` tells who earns
 * any credit, and `math` how many.
 *
 * The columns are `student`, `gender`, `farAway`, `school`, `irregular`, `grade` (60 to 100), the
 * standardized test scores `logic`, `reading` and `math`, and `credits` (0 to 60, in threes).
 *
 * @example
 * generateCreditCohort({ seed: 7 }).rowCount; // 690
 */
export function generateCreditCohort(options: CreditCohortOptions = {}): Table {
  const schema = optionsSchema({
    size: v.optional(wholeNumber(1, 2_000_000), 690),
    zeroShare: v.optional(finiteNumber(0, 1), 0.23),
    seed: seedOption(),
  });
  const { size, zeroShare, seed } = checked(schema, options, "generateCreditCohort");
  const random = createRandom(seed, "credit cohort");
  const drawn = Array.from({ length: size }, () => drawFreshman(random));
  const weakest = argsort(drawn.map(({ start }) => start)).subarray(
    0,
    Math.round(zeroShare * size),
  );
  for (const row of weakest) drawn[row].credits = 0;
  return toTable(
    drawn.map(({ freshman, credits }, row) => ({ student: `S${row + 1}`, ...freshman, credits })),
  );
}
