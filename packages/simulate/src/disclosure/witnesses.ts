import { createRandom } from "@adm/core";
import { MINIMUM_COUNT, readRecord } from "./count-table";
import type { Changes, Ledger } from "./ledger";
import type { Pool, Pools } from "./pools";
import { type Edit, type PersonRecord, PROFILE, takeField } from "./records";
import type { Secret } from "./secrets";

/** What it costs to make a figure a range, and the most that a reader would believe it to be. */
export interface Prices {
  readonly weights: Float64Array;
  readonly ceilings: Float64Array;
}

/** People and the records that they would take. */
type Move = readonly (readonly [person: number, record: PersonRecord])[];

const WIDENING = 0.1;
const UNBELIEVABLE = 1e4;
const TRIES_PER_MOVE = 12;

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
 * A *witness* of a secret is the cohort with a few records changed, so that the secret reaches the
 * minimum count. Each published range is widened to fit it, and so no arithmetic on the figures can
 * tell it from the truth. Any witness protects; the search only keeps more figures exact.
 */
export class Witnesses {
  private readonly random = createRandom(0, "witnesses");
  private readonly regroup = takeField(PROFILE);
  /** The highest value of each figure in any witness so far. */
  private readonly reached: Float64Array;
  private readonly witness: Sums;
  private readonly trial: Sums;
  private readonly changed = new Map<number, PersonRecord>();
  /** People whom earlier witnesses changed. Their figures are ranges already, so they come cheap. */
  private readonly used: number[] = [];
  private readonly scratch: PersonRecord[];

  constructor(
    private readonly ledger: Ledger,
    private readonly pools: Pools,
    private readonly prices: Prices,
    /** How many moves are compared before one is made. */
    private readonly effort: number,
  ) {
    this.reached = ledger.values.slice();
    this.witness = new Sums(ledger.values.length);
    this.trial = new Sums(ledger.values.length);
    this.scratch = [0, 1, 2, 3].map(() => new Int32Array(ledger.people.fields.length));
  }

  /** Finds a witness of the secret and widens the ranges to fit it. */
  cover(secret: Secret): void {
    const { ledger, witness } = this;
    const figure = ledger.figure(secret.cell);
    if (!secret.less && this.reached[figure] >= MINIMUM_COUNT) return;
    const less = secret.less && ledger.figure(secret.less);
    const now = (at: number): number => ledger.values[at] + witness.amounts[at];
    while (now(figure) - (less === undefined ? 0 : now(less)) < MINIMUM_COUNT) {
      for (const [person, record] of this.cheapestMove(secret) ?? this.copyingMove(secret)) {
        ledger.replace(this.read(person, this.scratch[0]), record, witness);
        this.changed.set(person, record);
      }
    }
    for (const touched of witness.touched) {
      ledger.widen(touched, now(touched));
      this.reached[touched] = Math.max(this.reached[touched], now(touched));
    }
    this.used.push(...this.changed.keys());
    this.changed.clear();
    witness.clear();
  }

  private read(person: number, out: PersonRecord): PersonRecord {
    const changed = this.changed.get(person);
    if (!changed) return readRecord(this.ledger.people, person, out);
    out.set(changed);
    return out;
  }

  /** What one record adds to the secret. */
  private part({ cell, less }: Secret, record: PersonRecord): number {
    return (
      Number(this.ledger.holds(cell, record)) - Number(!!less && this.ledger.holds(less, record))
    );
  }

  private draw(sources: readonly Pool[]): number {
    const { random, used } = this;
    const source = random.integer(sources.length + (used.length > 0 ? 1 : 0));
    return source < sources.length
      ? sources[source].draw(random)
      : used[random.integer(used.length)];
  }

  /** The best of some random moves, in which one person takes a part of another's record or two swap it. */
  private cheapestMove(secret: Secret): Move | undefined {
    const { ledger, pools, random, trial } = this;
    const cells = secret.less ? [secret.cell, secret.less] : [secret.cell];
    const { population } = secret.cell;
    const sources = [pools.members(0), pools.members(population)]
      .concat(cells.map((cell) => pools.holders(cell)))
      .filter(({ size }) => size > 0);
    const edits: Edit[] = cells.flatMap(({ table }) => table.edits);
    if (population > 0) edits.push(this.regroup);
    const [first, second, newFirst, newSecond] = this.scratch;
    let best: Move | undefined;
    let lowest = Infinity;
    let compared = 0;
    for (let tries = TRIES_PER_MOVE * this.effort; tries > 0 && compared < this.effort; tries--) {
      const [one, other] = [this.draw(sources), this.draw(sources)];
      const edit = edits[random.integer(edits.length)];
      const swap = random.uniform() < 0.5;
      newFirst.set(this.read(one, first));
      newSecond.set(this.read(other, second));
      if (!edit(newFirst, second) || (swap && !edit(newSecond, first))) continue;
      let gain = this.part(secret, newFirst) - this.part(secret, first);
      if (swap) gain += this.part(secret, newSecond) - this.part(secret, second);
      if (gain <= 0) continue;
      compared++;
      ledger.replace(first, newFirst, trial);
      if (swap) ledger.replace(second, newSecond, trial);
      const cost = this.trialCost() / gain;
      if (cost >= lowest) continue;
      lowest = cost;
      best = [[one, newFirst.slice()], ...(swap ? [[other, newSecond.slice()] as const] : [])];
      if (cost <= 0) break;
    }
    return best;
  }

  private trialCost(): number {
    const { trial } = this;
    let cost = 0;
    for (const figure of trial.touched) {
      if (trial.amounts[figure] === 0) continue;
      const now = this.ledger.values[figure] + this.witness.amounts[figure];
      cost += this.price(figure, now + trial.amounts[figure]) - this.price(figure, now);
    }
    trial.clear();
    return cost;
  }

  private price(figure: number, value: number): number {
    const { least, most } = this.ledger;
    const excess = Math.max(0, value - this.prices.ceilings[figure]) * UNBELIEVABLE;
    if (value >= least[figure] && value <= most[figure]) return excess;
    return excess + this.prices.weights[figure] * (least[figure] < most[figure] ? WIDENING : 1);
  }

  /** The move that always exists: someone outside the secret becomes like someone in it. */
  private copyingMove(secret: Secret): Move {
    const { ledger, pools } = this;
    const model = new Int32Array(ledger.people.fields.length);
    const member = pools.members(secret.cell.population).draw(this.random);
    pools.holders(secret.cell).find((person) => {
      readRecord(ledger.people, person, model)[PROFILE] = ledger.people.fields[PROFILE][member];
      return this.part(secret, model) > 0;
    }, 1);
    const isOutside = (person: number): boolean =>
      this.part(secret, this.read(person, this.scratch[0])) <= 0;
    return [[this.used.find(isOutside) ?? pools.members(0).find(isOutside, 1)[0], model]];
  }
}
