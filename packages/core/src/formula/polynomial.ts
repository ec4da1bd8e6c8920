import { AdmError } from "../errors/adm-error";
import { dot } from "../numeric/matrix";
import { mean, sum } from "../numeric/moments";
import type { FormulaVariable } from "./parse-formula";

/**
 * Forsythe's recurrence `pₖ₊₁ = ((x − aₖ) pₖ − bₖ₋₁ pₖ₋₁) / bₖ`, from `p₀ = 1`. `constants` holds
 * `a₀, b₀, a₁, b₁, …`; without any, `x` comes back as it is.
 */
export function applyPolynomial(x: Float64Array, constants: readonly number[]): Float64Array {
  if (constants.length === 0) return x;
  return x.map((value) => {
    let last = 1;
    for (let at = 0, before = 0; at < constants.length; at += 2) {
      const next = ((value - constants[at]) * last - before) / constants[at + 1];
      before = constants[at + 1] * last;
      last = next;
    }
    return last;
  });
}

/** The constants with which {@link applyPolynomial} gives R's `scale` or `poly` of the training rows. */
export function fitPolynomial(
  x: Float64Array,
  { name, role, degree = 1 }: FormulaVariable,
): number[] {
  if (role !== "scale" && role !== "poly") return [];
  if (new Set(x).size <= degree)
    throw new AdmError("not-identified", `${name} needs at least ${degree + 1} distinct values.`);
  const constants: number[] = [];
  let squares: Float64Array = new Float64Array(x.length).fill(1);
  for (let order = 0; order < degree; order++) {
    constants.push(dot(x, squares) / sum(squares), 1);
    squares = applyPolynomial(x, constants).map((value) => value * value);
    constants[2 * order + 1] = Math.sqrt(mean(squares));
  }
  // So far the mean square is 1. R makes the variance 1 in `scale`, and the length 1 in `poly`.
  constants[2 * degree - 1] *= Math.sqrt(role === "poly" ? x.length : x.length / (x.length - 1));
  return constants;
}
