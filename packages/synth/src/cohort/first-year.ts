import { type Random, Table } from "@adm/core";
import { labelColumn, numberColumn } from "@adm/core/authoring";
import { logistic, rounded } from "@adm/core/numeric";
import type { People } from "./people";
import { type Ranked, takeSeat } from "./past-year";
import type { Supply } from "./supply";

const ENROLLING = 0.88;
const COURSES = 8;
const CREDITS_PER_COURSE = 7.5;

/** In order of points, each applicant takes the first choice with a free seat, or now and then stays away. */
function enroll(cohort: Ranked, seats: Int32Array, random: Random): Int32Array {
  const free = seats.slice();
  const choice = new Int32Array(cohort.order.length).fill(-1);
  for (const i of cohort.order)
    if (random.uniform() < ENROLLING) choice[i] = takeSeat(cohort, i, free);
  return choice;
}

/** The first year of those who enrolled. It goes better with ability, in the favorite field and at a high choice. */
export function drawFirstYear(
  cohort: Ranked & { people: People; supply: Supply },
  labels: { applicants: readonly string[]; programs: readonly string[] },
  random: Random,
): Table {
  const { people, supply, lists } = cohort;
  const choice = enroll(cohort, supply.seats, random);
  const applicant = choice.map((at, i) => (at < 0 ? -1 : i)).filter((i) => i >= 0);
  const program = applicant.map((i) => lists.program[choice[i]]);
  const difficulty = supply.prestige.map((prestige) => 0.2 * prestige + 0.25 * random.normal());
  const [grade, credits, dropout] = [0, 0, 0].map(() => new Float64Array(applicant.length));
  for (let row = 0; row < applicant.length; row++) {
    const i = applicant[row];
    const j = program[row];
    const fit =
      (supply.field[j] === people.field[i] ? 0.15 : -0.15) -
      0.08 * Math.log(1 + choice[i] - lists.start[i]);
    const success =
      0.5 * people.ability[i] + 0.2 * people.gpa[i] + fit - difficulty[j] + 0.6 * random.normal();
    grade[row] = rounded(logistic(0.15 + 0.8 * success), 3);
    dropout[row] =
      random.uniform() < logistic(-1.6 - 0.9 * success - fit - 0.15 * (people.income[i] - 1))
        ? 1
        : 0;
    const passing = logistic(dropout[row] ? -1.7 + success : 1.4 + 1.2 * success);
    for (let course = 0; course < COURSES; course++)
      if (random.uniform() < passing) credits[row] += CREDITS_PER_COURSE;
  }
  return new Table(
    [
      ["applicant", labelColumn(applicant, labels.applicants)],
      ["program", labelColumn(program, labels.programs)],
      ["grade", numberColumn(grade)],
      ["credits", numberColumn(credits)],
      ["dropout", numberColumn(dropout)],
    ],
    { name: "outcomes" },
  );
}
