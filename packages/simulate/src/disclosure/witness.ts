import { readRecord } from "./count-table";
import type { Changes, Ledger } from "./ledger";
import type { PersonRecord } from "./records";

/** What it costs to make a figure a range, and the most that a reader would believe it to be. */
export interface Prices {
  readonly weights: Float64Array;
  readonly ceilings: Float64Array;
}

/** The cost of widening what is a range already, and of each person past a ceiling. */
const WIDENING = 0.1;
const UNBELIEVABLE = 1e4;

/** What a witness adds to the figures that it changes. */
type Shifts = ReadonlyMap<number, number>;

/** Sums by figure, of which few are ever touched. */
class Sums implements Changes {
  readonly amounts: Float64Array;
  readonly touched: number[] = [];
  private readonly listed: Uint8Array;

  constructor(figures: number) {
    this.amounts = new Float64Array(figures);
    this.listed = new Uint8Array(figures);
  }

  add(figure: number, amount: number): void {
    if (this.listed[figure] === 0) this.touched.push(figure);
    this.listed[figure] = 1;
    this.amounts[figure] += amount;
  }

  clear(): void {
    for (const figure of this.touched) this.amounts[figure] = this.listed[figure] = 0;
    this.touched.length = 0;
  }
}

/**
 * The cohort with a few records changed. Once each published range is widened to fit it, no
 * arithmetic on the figures can tell it from the truth.
 */
export class Witness {
  /** People whom earlier witnesses changed. Their figures are ranges already, so they come cheap. */
  readonly used: number[] = [];
  /** Takes the changes of a move that is being weighed. */
  readonly trial: Sums;
  private readonly sums: Sums;
  private readonly changed = new Map<number, PersonRecord>();
  /** For each figure, the changes of the published witnesses that raise it most and lower it most. */
  private readonly raising = new Map<number, Shifts>();
  private readonly lowering = new Map<number, Shifts>();
  private readonly scratch: PersonRecord;

  constructor(
    private readonly ledger: Ledger,
    private readonly prices: Prices,
  ) {
    this.sums = new Sums(ledger.values.length);
    this.trial = new Sums(ledger.values.length);
    this.scratch = new Int32Array(ledger.people.length);
  }

  value(figure: number): number {
    return this.ledger.values[figure] + this.sums.amounts[figure];
  }

  read(person: number, out: PersonRecord = this.scratch): PersonRecord {
    const changed = this.changed.get(person);
    if (!changed) return readRecord(this.ledger.people, person, out);
    out.set(changed);
    return out;
  }

  write(person: number, record: PersonRecord): void {
    this.ledger.replace(this.read(person), record, this.sums);
    this.changed.set(person, record);
  }

  /** What the trial would add to the cost of fitting this witness. It clears the trial. */
  weighTrial(): number {
    const { trial } = this;
    let cost = 0;
    for (const figure of trial.touched) {
      if (trial.amounts[figure] === 0) continue;
      const now = this.value(figure);
      cost += this.price(figure, now + trial.amounts[figure]) - this.price(figure, now);
    }
    trial.clear();
    return cost;
  }

  /** The figure that would cost most to fit, but for those that are conceded. */
  dearest(conceded: ReadonlySet<number>): { figure: number; price: number } {
    let dearest = { figure: -1, price: 0 };
    for (const figure of this.sums.touched) {
      const price = this.price(figure, this.value(figure));
      if (price > dearest.price && !conceded.has(figure)) dearest = { figure, price };
    }
    return dearest;
  }

  /** The most that a figure, less another if given, comes to in the published witnesses. */
  reached(figure: number, less = -1): number {
    const gain = (shifts?: Shifts): number => (shifts?.get(figure) ?? 0) - (shifts?.get(less) ?? 0);
    const { values } = this.ledger;
    const gains = [0, gain(this.raising.get(figure)), gain(this.lowering.get(less))];
    return values[figure] - (less < 0 ? 0 : values[less]) + Math.max(...gains);
  }

  /** Widens the published ranges to fit this witness, and goes back to the true cohort. */
  publish(): void {
    const { ledger, sums } = this;
    const changed = sums.touched.filter((figure) => sums.amounts[figure] !== 0);
    const shifts = new Map(changed.map((figure) => [figure, sums.amounts[figure]]));
    for (const [figure, shift] of shifts) {
      ledger.widen(figure, ledger.values[figure] + shift);
      // As much room on the other side, for a reader who knows from elsewhere that a count is small.
      ledger.widen(figure, Math.min(ledger.values[figure] - shift, this.prices.ceilings[figure]));
      const furthest = shift > 0 ? this.raising : this.lowering;
      if (Math.abs(shift) > Math.abs(furthest.get(figure)?.get(figure) ?? 0))
        furthest.set(figure, shifts);
    }
    this.used.push(...this.changed.keys());
    this.changed.clear();
    this.sums.clear();
  }

  private price(figure: number, value: number): number {
    const { least, most } = this.ledger;
    const weight = this.prices.weights[figure];
    const excess = Math.max(0, value - this.prices.ceilings[figure]) * UNBELIEVABLE;
    if (weight === 0 || (value >= least[figure] && value <= most[figure])) return excess;
    return excess + (least[figure] < most[figure] ? WIDENING : weight);
  }
}
