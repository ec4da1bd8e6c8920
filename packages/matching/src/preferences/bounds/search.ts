import { minimizeNewton, type Minimum } from "@adm/core/numeric";
import type { Moments } from "./moments";

/** A term that is still accepted when it moves a typical log-odds this far has no bound. */
const FARTHEST = 60;
const HALVINGS = 8;

/** The least objective near `start`, with any one term `held` where it starts. */
export function leastObjective(moments: Moments, start: Float64Array, held = -1): Minimum {
  const { size } = moments;
  return minimizeNewton(
    (beta, gradient, hessian) => {
      const value = moments.objective(beta, gradient, hessian);
      for (let k = 0; held >= 0 && k < size; k++) {
        hessian[held * size + k] = +(k === held);
        hessian[k * size + held] = +(k === held);
      }
      if (held >= 0) gradient[held] = 0;
      return value;
    },
    start,
    { tolerance: held < 0 ? 1e-9 : 1e-4, maxIterations: held < 0 ? 200 : 25 },
  );
}

/**
 * How far one term can go from an accepted point, with the others free, before the test rejects.
 * `step` is a move in the wanted direction that shifts a typical log-odds by 1.
 */
export async function edgeOfSet(
  moments: Moments,
  inside: Float64Array,
  term: number,
  step: number,
  rest: () => Promise<void>,
): Promise<number> {
  const origin = inside[term];
  const tryAt = async (value: number): Promise<boolean> => {
    await rest();
    const found = leastObjective(moments, inside.with(term, value), term);
    const accepted = moments.accepts(found.x, found.value);
    if (accepted) inside = found.x;
    return accepted;
  };
  let reach = 0.1;
  for (; await tryAt(origin + reach * step); reach *= 2)
    if (reach > FARTHEST) return step * Infinity;
  let outside = origin + reach * step;
  for (let halving = 0; halving < HALVINGS; halving++) {
    const middle = (inside[term] + outside) / 2;
    if (!(await tryAt(middle))) outside = middle;
  }
  return outside;
}
