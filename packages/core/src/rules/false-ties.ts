// A double holds 16 digits, and `total * 1e15 + exam * 1e10 + grade` has more. Scores that differ only
// in the further digits must not tie.
import { memoized } from "../execution/once";
import { type Bound, largestSize } from "./bound";
import { decimalRemainder, type Precise } from "./precise";

/** Values closer than this, relative to their size, differ by the rounding of the arithmetic alone. */
const ROUNDING = 1e-25;
/** With terms closer in size than this, a double holds 12 digits of each. */
export const NARROW_SPREAD = 1e4;
/** A term this much smaller than the sum has lost its own third digit. */
export const WIDEST_SPREAD = 1e22;

/** About the largest sizes that a value takes, and that the least of its terms does. NaN is unknown. */
type Sizes = readonly [whole: number, least: number];

/** How many times larger than its least term a tree's value gets; NaN if that is not known. */
export function spreadOf(root: Bound): number {
  const sizesOf: (node: Bound) => Sizes = memoized((node): Sizes => {
    if (node.kind !== "call") {
      const size = node.kind === "number" ? Math.abs(node.value) : largestSize(node.values);
      return [size, size];
    }
    const { operation, args } = node;
    if (/^(equal|same|unequal|smaller|larger|and|or|not|isBlank)/.test(operation)) return [1, 1];
    const sizes = (operation === "choose" ? args.slice(1) : args).map(sizesOf);
    const [[a, aLeast], [b, bLeast] = [NaN, NaN]] = sizes;
    if (operation === "multiply") return [a * b, aLeast * bLeast];
    if (operation === "divide" && args[1].sources.length === 0) return [a / b, aLeast / b];
    if (operation === "pow" && args[1].kind === "number")
      return [a ** args[1].value, a ** args[1].value];
    if (["divide", "pow", "exp", "log", "sqrt"].includes(operation)) return [NaN, NaN];
    const terms = sizes.filter(([whole]) => whole !== 0);
    if (terms.length === 0) return [0, 0];
    return [
      Math.max(...terms.map(([whole]) => whole)),
      Math.min(...terms.map(([, least]) => least)),
    ];
  });
  const [whole, least] = root.kind === "call" ? sizesOf(root) : [0, 0];
  return whole === 0 ? 1 : whole / least;
}

/** Whether two rows have the same double and yet other values. */
function hasFalseTie({ high, low }: Precise): boolean {
  const differ = (i: number, other: number): boolean =>
    Math.abs(low[i] - other) > ROUNDING * Math.abs(high[i]);
  // Decimals of up to 15 digits each have a double of their own.
  let i = 0;
  while (i < high.length && !differ(i, decimalRemainder(high[i]))) i++;
  if (i === high.length) return false;

  // An open-addressed table of rows plus one, keyed by the two 32-bit halves of their doubles.
  const halves = new Int32Array(high.buffer, high.byteOffset, 2 * high.length);
  const bits = Math.ceil(Math.log2(1.5 * high.length + 2));
  const rows = new Int32Array(2 ** bits);
  for (let row = 0; row < high.length; row++) {
    if (Number.isNaN(high[row])) continue;
    // Multiplying by 2^32 over the golden ratio mixes the bits, and the top ones pick the slot.
    const mixed = Math.imul(
      Math.imul(halves[2 * row], 0x9e3779b1) ^ halves[2 * row + 1],
      0x9e3779b1,
    );
    let slot = mixed >>> (32 - bits);
    while (rows[slot] > 0 && high[rows[slot] - 1] !== high[row]) slot = (slot + 1) % rows.length;
    if (rows[slot] === 0) rows[slot] = row + 1;
    else if (differ(row, low[rows[slot] - 1])) return true;
  }
  return false;
}

/**
 * The values as doubles in the same strict order. Where different values share their nearest double,
 * the higher ones move up to the next free doubles.
 */
export function keptApart(values: Precise): Float64Array {
  const { high, low } = values;
  if (!hasFalseTie(values)) return high;
  const order = Int32Array.from(high.keys())
    .filter((row) => Number.isFinite(high[row]))
    .sort((a, b) => high[a] - high[b] || low[a] - low[b]);
  const apart = high.slice();
  for (let i = 1; i < order.length; i++) {
    const [below, row] = [order[i - 1], order[i]];
    const ties =
      high[row] === high[below] && low[row] - low[below] <= ROUNDING * Math.abs(high[row]);
    const next = apart[below] + Math.abs(apart[below]) * Number.EPSILON;
    if (ties) apart[row] = apart[below];
    else if (high[row] <= apart[below]) apart[row] = next;
  }
  return apart;
}
