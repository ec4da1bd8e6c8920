import { createRandom } from "@adm/core";

/** A small generated cohort as row objects. `shares` sets how rare the later levels of `kind` are. */
export function smallCohort({
  seed = 1,
  size = 200,
  programs = 6,
  seats = 0.7,
  shares = [0.5, 0.35, 0.15],
  decimals = 1,
} = {}) {
  const random = createRandom(seed, "small cohort");
  const totals = shares.map((_, i) => shares.slice(0, i + 1).reduce((a, b) => a + b));
  const round = (value) => Number(value.toFixed(decimals));
  const applicants = Array.from({ length: size }, (_, a) => {
    const kind = random.fromCumulative(totals);
    const gpa = round(7 - 0.4 * kind + random.normal());
    const exam = round(0.6 * gpa + 2 + 0.8 * random.normal());
    return {
      applicant: `A${a}`,
      gender: random.uniform() < 0.5 ? "f" : "m",
      kind: "abcdef"[kind],
      gpa,
      exam,
    };
  });
  const weights = Array.from({ length: programs }, (_, p) => 1 + (p % 4));
  const total = weights.reduce((a, b) => a + b);
  const applications = applicants.flatMap(({ applicant, exam }) =>
    Array.from({ length: programs }, (_, p) => ({ p, taste: random.gumbel() - (2 * p) / programs }))
      .sort((x, y) => y.taste - x.taste)
      .slice(0, 1 + random.integer(Math.min(programs, 8)))
      .map(({ p }, i) => ({ applicant, program: `P${p}`, rank: i + 1, score: exam })),
  );
  return {
    applicants,
    applications,
    programs: weights.map((weight, p) => ({
      program: `P${p}`,
      seats: Math.round((seats * size * weight) / total),
      hardness: p / programs,
    })),
  };
}

/** Each applicant's row, with the program and the rank (0 for none) under each policy, from the raw tables. */
export function peopleOf(cohort, study) {
  const ranks = new Map(
    cohort.applications.map((row) => [`${row.applicant} ${row.program}`, row.rank]),
  );
  const names = study.placements.columnNames.slice(1);
  return study.placements.toRows().map((row, a) => ({
    ...cohort.applicants[a],
    programs: names.map((name) => row[name]),
    ranks: names.map((name) => ranks.get(`${row.applicant} ${row[name]}`) ?? 0),
  }));
}

export function shuffled(rows, seed) {
  return Array.from(createRandom(seed, "shuffle").permutation(rows.length), (i) => rows[i]);
}

/** The message of the `AdmError` that a call rejects with. */
export async function refusal(call) {
  const error = await Promise.resolve()
    .then(call)
    .then(
      () => undefined,
      (thrown) => thrown,
    );
  if (error?.name !== "AdmError") throw error ?? new Error("The call was not refused.");
  return error.message;
}
