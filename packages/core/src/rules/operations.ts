import { DAY } from "../table/date-text";
import { add, decimalRemainder, divide, multiply, type Precise } from "./precise";

/** Fills the first `n` places of `out` from its arguments. A blank argument gives a blank, unless noted. */
export type Kernel = (out: Precise, args: readonly Precise[], n: number) => void;

function copy(out: Precise, from: Precise, i: number): void {
  out.high[i] = from.high[i];
  out.low[i] = from.low[i];
}

/** A function that is computed on doubles, and whose result is read as a decimal again. */
function onDoubles(compute: (x: number, y: number) => number): Kernel {
  return (out, [a, b = a], n) => {
    for (let i = 0; i < n; i++) {
      const value = Number.isNaN(b.high[i]) ? NaN : compute(a.high[i], b.high[i]);
      out.high[i] = Number.isFinite(value) ? value : NaN;
      out.low[i] = decimalRemainder(value);
    }
  };
}

/** A comparison, given what it yields when the left side is below, equal to and above the right. */
function comparison(below: number, equal: number, above: number, blank = NaN): Kernel {
  return ({ high }, [{ high: a }, { high: b }], n) => {
    for (let i = 0; i < n; i++)
      high[i] = a[i] < b[i] ? below : a[i] > b[i] ? above : a[i] === b[i] ? equal : blank;
  };
}

/** `and` (decided by 0) or `or` (decided by 1). One side that decides makes a blank other side harmless. */
function logical(decisive: number): Kernel {
  return ({ high }, [{ high: a }, { high: b }], n) => {
    for (let i = 0; i < n; i++) {
      // Any number but 0 becomes 1, and a blank stays NaN.
      const x = Math.abs(Math.sign(a[i]));
      const y = Math.abs(Math.sign(b[i]));
      high[i] = x === decisive || y === decisive ? decisive : x * y;
    }
  };
}

function extreme(sign: number): Kernel {
  return (out, [a, b], n) => {
    for (let i = 0; i < n; i++)
      copy(out, sign * a.high[i] > sign * b.high[i] || Number.isNaN(a.high[i]) ? a : b, i);
  };
}

/** The k-th largest of the arguments after k; blank if any is, or if there are fewer than k. */
function largest(out: Precise, [k, ...values]: readonly Precise[], n: number): void {
  for (let i = 0; i < n; i++) {
    out.high[i] = NaN;
    for (const candidate of values) {
      let above = 0;
      let equal = 0;
      for (const other of values) {
        above += Number.isNaN(other.high[i]) ? NaN : other.high[i] > candidate.high[i] ? 1 : 0;
        equal += other.high[i] === candidate.high[i] ? 1 : 0;
      }
      if (!(above < k.high[i] && k.high[i] <= above + equal)) continue;
      copy(out, candidate, i);
      break;
    }
  }
}

const KERNELS = {
  add:
    (): Kernel =>
    (out, [a, b], n) =>
      add(out, a, b, n),
  multiply:
    (): Kernel =>
    (out, [a, b], n) =>
      multiply(out, a, b, n),
  divide:
    (): Kernel =>
    (out, [a, b], n) =>
      divide(out, a, b, n),
  negate:
    (): Kernel =>
    (out, [a], n) => {
      for (let i = 0; i < n; i++) {
        out.high[i] = 0 - a.high[i];
        out.low[i] = -a.low[i];
      }
    },
  choose:
    (): Kernel =>
    (out, [condition, yes, no], n) => {
      for (let i = 0; i < n; i++) {
        const test = condition.high[i];
        copy(out, test === 0 ? no : Number.isNaN(test) ? condition : yes, i);
      }
    },
  coalesce:
    (): Kernel =>
    (out, [a, b], n) => {
      for (let i = 0; i < n; i++) copy(out, Number.isNaN(a.high[i]) ? b : a, i);
    },
  isBlank:
    (): Kernel =>
    (out, [a], n) => {
      for (let i = 0; i < n; i++) out.high[i] = Number.isNaN(a.high[i]) ? 1 : 0;
    },
  largest: (): Kernel => largest,
  min: (): Kernel => extreme(-1),
  max: (): Kernel => extreme(1),
  and: (): Kernel => logical(0),
  or: (): Kernel => logical(1),
  equal: (): Kernel => comparison(0, 1, 0),
  same: (): Kernel => comparison(0, 1, 0, 0),
  not:
    (): Kernel =>
    ({ high }, [a], n) => {
      for (let i = 0; i < n; i++) high[i] = 1 - Math.abs(Math.sign(a.high[i]));
    },
  unequal: (): Kernel => comparison(1, 0, 1),
  smaller: (): Kernel => comparison(1, 0, 0),
  smallerEq: (): Kernel => comparison(1, 1, 0),
  larger: (): Kernel => comparison(0, 0, 1),
  largerEq: (): Kernel => comparison(0, 1, 1),
  round: (): Kernel => onDoubles((x) => Math.sign(x) * Math.round(Math.abs(x))),
  floor: (): Kernel => onDoubles(Math.floor),
  ceil: (): Kernel => onDoubles(Math.ceil),
  sqrt: (): Kernel => onDoubles(Math.sqrt),
  log: (): Kernel => onDoubles(Math.log),
  exp: (): Kernel => onDoubles(Math.exp),
  year: (): Kernel => onDoubles((days) => new Date(days * DAY).getUTCFullYear()),
  month: (): Kernel => onDoubles((days) => new Date(days * DAY).getUTCMonth() + 1),
  day: (): Kernel => onDoubles((days) => new Date(days * DAY).getUTCDate()),
  pow: (): Kernel => onDoubles((x, y) => (Number.isNaN(x) ? NaN : x ** y)),
};

/** The operations to which every rule is reduced. */
export type Operation = keyof typeof KERNELS;

/** The operations that compare two numbers. mathjs has the same names for them. */
export const COMPARISONS = [
  "equal",
  "unequal",
  "smaller",
  "smallerEq",
  "larger",
  "largerEq",
] as const;

export function kernelOf(operation: Operation): Kernel {
  return KERNELS[operation]();
}
