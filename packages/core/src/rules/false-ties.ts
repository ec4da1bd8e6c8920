// A double holds 16 digits, and `total * 1e15 + exam * 1e10 + grade` has more. Scores that differ only
// in the further digits must not tie.
import { type Bound, largestSize, memoized } from "./bound";
import { decimalRemainder, type Precise } from "./precise";

/** Values closer than this, relative to their size, differ by the rounding of the arithmetic alone. */
const ROUNDING = 1e-25;
/** A term this much smaller than the sum has lost its own third digit. */
const WIDEST_RATIO = 1e22;

/** Whether a tree's value may have more digits than its inputs. */
export function isComputed(node: Bound): boolean {
  return (
    node.kind === "call" &&
    !/^(equal|same|unequal|smaller|larger|and|or|not|isBlank)/.test(node.operation)
  );
}

/** Whether a sum has a term that even 32 digits cannot hold beside the other. */
export function losesATerm(root: Bound): boolean {
  let loses = false;
  // About the largest size that a node takes, or NaN where that is not known.
  const sizeOf: (node: Bound) => number = memoized((node) => {
    if (node.kind !== "call")
      return node.kind === "number" ? Math.abs(node.value) : largestSize(node.values);
    if (!isComputed(node)) return 1;
    const sizes = node.args.map(sizeOf);
    const [a, b] = sizes;
    if (node.operation === "multiply") return a * b;
    if (node.operation === "divide") return node.args[1].sources.length === 0 ? a / b : NaN;
    if (node.operation === "pow")
      return node.args[1].kind === "number" ? a ** node.args[1].value : NaN;
    if (["exp", "log", "sqrt"].includes(node.operation)) return NaN;
    if (node.operation === "add" && Math.min(a, b) > 0)
      loses ||= Math.max(a, b) > WIDEST_RATIO * Math.min(a, b);
    return Math.max(...sizes);
  });
  sizeOf(root);
  return loses;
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
