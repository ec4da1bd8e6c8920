import { createRandom } from "@adm/core";
import { normalQuantile } from "@adm/core/numeric";

const GROUPS = [
  ["low", 0.24, -0.227],
  ["average", 0.4, -0.046],
  ["high", 0.36, 0.276],
];

/** Normal scores with the paper's groups by parental education, at a total SD of 1. */
export function normalScores(size = 10_654) {
  const within = Math.sqrt(
    1 - GROUPS.reduce((sum, [, share, mean]) => sum + share * mean * mean, 0),
  );
  const random = createRandom(1, "prediction");
  return GROUPS.flatMap(([parents, share, mean]) => {
    const count = Math.round(share * size);
    return Array.from({ length: count }, (_, i) => {
      const exam = mean + within * normalQuantile((i + 0.5) / count);
      return { parents, exam, guess: 0.5 * (exam + 0.8 * random.normal()) };
    });
  });
}
