import { createRandom } from "@adm/core";
import { logistic } from "@adm/core/numeric";

/** Generated pupils, with planted slopes of 0.6 for gpa and −0.3 for female. */
export function pupils(count = 400, seed = 1, schools = 25) {
  const random = createRandom(seed, "pupils");
  const draws = () => Array.from({ length: schools }, () => 0.5 * random.normal());
  const [effects, gradings] = [draws(), draws()];
  return Array.from({ length: count }, (_, row) => {
    const school = row % schools;
    const gpa = gradings[school] + random.normal();
    const female = random.integer(2);
    const index = 0.6 * gpa - 0.3 * female + effects[school];
    return {
      exam: index + random.normal(),
      passed: +(random.uniform() < logistic(index)),
      gpa,
      female,
      track: ["arts", "science", "social"][random.integer(3)],
      school: `s${school}`,
      year: 2010 + random.integer(3),
      income: 1 + random.integer(90),
      w: 0.5 + random.uniform(),
    };
  });
}

/** The largest distance between two runs of numbers, where NaN matches only NaN. */
export function largestGap(a, b) {
  if (a.length !== b.length) return Infinity;
  return Array.from(a).reduce(
    (most, value, i) => Math.max(most, Object.is(value, b[i]) ? 0 : Math.abs(value - b[i])),
    0,
  );
}
