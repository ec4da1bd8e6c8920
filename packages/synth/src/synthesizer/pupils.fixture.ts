import { createRandom } from "@adm/core";

const round = (value, decimals) => Number(value.toFixed(decimals));

/** Generated pupils with an id, a looked-up column, a sum, an inequality, a date and missing values. */
export function pupils(count, schools = 12) {
  const random = createRandom(5, "pupils");
  return Array.from({ length: count }, (_, row) => {
    const school = random.integer(schools);
    const female = random.uniform() < 0.55;
    const gpa = round(Math.max(1, Math.min(6, 3.8 + 0.5 * female + 0.7 * random.normal())), 2);
    const bonus = random.integer(5);
    const attempted = 10 * (1 + random.integer(6));
    return {
      applicant: `P${row}`,
      gender: female ? "female" : "male",
      school: `school ${school}`,
      region: ["north", "south", "west"][school % 3],
      gpa,
      bonus,
      points: round(10 * gpa + bonus, 1),
      exam:
        random.uniform() < (female ? 0.1 : 0.3) ? null : Math.round(12 * gpa + 6 * random.normal()),
      attempted,
      passed: Math.max(0, attempted - 10 * random.integer(3)),
      born: new Date(Date.UTC(2003, 0, 1 + random.integer(1500))).toISOString().slice(0, 10),
    };
  });
}

/** The public domain of {@link pupils}, without the sum and the date. */
export const domain = {
  gender: ["female", "male"],
  school: Array.from({ length: 12 }, (_, school) => `school ${school}`),
  region: ["north", "south", "west"],
  gpa: { min: 1, max: 6 },
  bonus: [0, 1, 2, 3, 4],
  exam: { min: 0, max: 100, missing: true },
  attempted: [10, 20, 30, 40, 50, 60],
  passed: [0, 10, 20, 30, 40, 50, 60],
};

export const inequalities = [["passed", "<=", "attempted"]];

/** A CTGAN that trains in a second. */
export const smallCtgan = {
  epochs: 6,
  batchSize: 60,
  noise: 8,
  generatorLayers: [16],
  criticLayers: [16],
};

/** Every number in a saved object. */
export function numbersIn(saved) {
  return new Set(
    JSON.stringify(saved)
      .match(/-?\d+(\.\d+)?(e-?\d+)?/g)
      .map(Number),
  );
}

export function meanOf(rows, value) {
  return rows.reduce((total, row) => total + Number(value(row)), 0) / rows.length;
}
