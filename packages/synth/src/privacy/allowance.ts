const ROUNDING = 1e-9;

/** An amount that can be spent in parts, whose exact sum never exceeds it. */
export class Allowance {
  left: number;

  constructor(readonly total: number) {
    this.left = total;
  }

  /** Whether `amount` is left, or would be but for the rounding of earlier parts. */
  covers(amount: number): boolean {
    return amount - this.left <= Math.min(ROUNDING * this.total, 1e-3 * amount);
  }

  /** Takes a covered amount and returns what is granted: a hair less, if rounding ate the rest. */
  take(amount: number): number {
    const granted = Math.min(amount, this.left);
    const rest = this.left - granted;
    const roundedUp = this.left - rest < granted;
    this.left = roundedUp ? rest * (1 - Number.EPSILON) : rest;
    return granted;
  }
}
