// Arithmetic on about 32 digits, as the unevaluated sum of two doubles (Dekker, "A Floating-Point
// Technique for Extending the Available Precision"). Inputs enter as the decimals that they were
// typed as. Two results that are equal in decimal arithmetic then differ far below the last bit of a
// double, so their `high` parts are the same double.

/** Numbers as `high[i] + low[i]`, where `high[i]` is the nearest double. NaN in `high` is blank. */
export interface Precise {
  readonly high: Float64Array;
  readonly low: Float64Array;
}

export function preciseArray(length: number): Precise {
  return { high: new Float64Array(length), low: new Float64Array(length) };
}

/** What rounding took from `a * b`, by splitting each factor into two halves of 26 bits. */
function productError(a: number, b: number): number {
  // Multiplying by 2^27 + 1 and subtracting leaves a number's upper 26 bits (Veltkamp's split).
  const aSplit = 134_217_729 * a;
  const bSplit = 134_217_729 * b;
  const aTop = aSplit - (aSplit - a);
  const bTop = bSplit - (bSplit - b);
  return aTop * bTop - a * b + aTop * (b - bTop) + (a - aTop) * bTop + (a - aTop) * (b - bTop);
}

function store(out: Precise, i: number, value: number, error: number): void {
  const high = value + error;
  out.high[i] = high;
  out.low[i] = error - (high - value);
}

/** The decimal of at most 15 digits that `x` stands for, less `x`; 0 if there is none. */
export function decimalRemainder(x: number): number {
  // `x | 0` is `x` only for a whole number of 32 bits, the commonest case.
  if ((x | 0) === x) return 0;
  const size = Math.abs(x);
  let scale = 1e9;
  if (size >= 1e6 || Math.floor(x * scale + 0.5) / scale !== x) {
    if (!(size < 1e15)) return 0;
    for (scale = 1e22; size * scale >= 1e15;) scale /= 10;
  }
  const digits = Math.floor(x * scale + 0.5);
  return digits / scale === x ? (digits - x * scale - productError(x, scale)) / scale : 0;
}

export function add(out: Precise, a: Precise, b: Precise, n: number): void {
  for (let i = 0; i < n; i++) {
    const x = a.high[i];
    const y = b.high[i];
    const sum = x + y;
    const kept = sum - x;
    // Numbers that are the same double cancel exactly, so 0.1 + 0.2 − 0.3 is 0.
    store(out, i, sum, sum === 0 ? 0 : x - (sum - kept) + (y - kept) + a.low[i] + b.low[i]);
  }
}

export function multiply(out: Precise, a: Precise, b: Precise, n: number): void {
  for (let i = 0; i < n; i++) {
    const x = a.high[i];
    const y = b.high[i];
    store(out, i, x * y, productError(x, y) + x * b.low[i] + a.low[i] * y);
  }
}

export function divide(out: Precise, a: Precise, b: Precise, n: number): void {
  for (let i = 0; i < n; i++) {
    const y = b.high[i];
    const quotient = a.high[i] / y;
    const left = a.high[i] - quotient * y - productError(quotient, y);
    store(out, i, quotient, (left + a.low[i] - quotient * b.low[i]) / y);
  }
}
