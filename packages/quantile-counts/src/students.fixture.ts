import { createRandom } from "@adm/core";

/** Generated students whose credits come in threes, with about a quarter at 0. */
export function students(size = 400, seed = 1) {
  const random = createRandom(seed, "students");
  return Array.from({ length: size }, (_, row) => {
    const [math, reading] = [random.normal(), random.normal()];
    const track = ["arts", "science", "technical"][random.integer(3)];
    const late = +(random.uniform() < 0.3);
    const chance = 1 / (1 + Math.exp(-0.6 * math + 0.5 * late - random.normal()));
    const passed = 1 + Array.from({ length: 19 }).filter(() => random.uniform() < chance).length;
    const starts = random.uniform() < 1 / (1 + Math.exp(-1.2 - 0.8 * reading));
    const grade = 20 + 2 * math + (1 + late) * random.normal();
    return {
      math,
      reading,
      track,
      late,
      school: row % 25,
      grade,
      credits: starts ? 3 * passed : 0,
    };
  });
}
