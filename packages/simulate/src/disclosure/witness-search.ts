import { createRandom } from "@adm/core";
import { MINIMUM_COUNT, readRecord } from "./count-table";
import type { Ledger } from "./ledger";
import type { Pool, Pools } from "./pools";
import { type PersonRecord, PROFILE, takeField } from "./records";
import type { Secret } from "./secrets";
import { type Prices, Witness } from "./witness";

/** People and the records that they would take. */
type Move = readonly (readonly [person: number, record: PersonRecord])[];

/** A figure to raise, one to lower, or both. */
type Goal = Partial<Secret>;

/** A move that costs no more is taken at once. */
const CHEAP = 0.7;
const WORTH_REPAIRING = 4;
const FEWEST_TRIES = 20;
const TRIES_PER_COST = 15;
const MOST_REPAIRED = 3;

/**
 * Finds, for each secret, a witness in which it reaches the minimum count. Any witness protects;
 * the search only keeps more figures exact.
 */
export class WitnessSearch {
  private readonly random = createRandom(0, "witnesses");
  private readonly regroup = takeField(PROFILE);
  private readonly witness: Witness;
  private readonly scratch: PersonRecord[];

  constructor(
    private readonly ledger: Ledger,
    private readonly pools: Pools,
    prices: Prices,
    /** The most moves that are tried before one is made. */
    private readonly effort: number,
  ) {
    this.witness = new Witness(ledger, prices);
    this.scratch = [0, 1, 2, 3].map(() => new Int32Array(ledger.people.length));
  }

  /** Finds a witness of the secret and widens the ranges to fit it. */
  cover(secret: Secret): void {
    const { ledger, witness } = this;
    const figure = ledger.figure(secret.cell);
    const less = secret.less && ledger.figure(secret.less);
    if (witness.reached(figure, less) >= MINIMUM_COUNT) return;
    const conceded = new Set<number>();
    while (witness.value(figure) - (less === undefined ? 0 : witness.value(less)) < MINIMUM_COUNT) {
      this.make(this.cheapestMove(secret) ?? this.copyingMove(secret));
      this.repair(secret, conceded);
    }
    witness.publish();
  }

  private make(move: Move): void {
    for (const [person, record] of move) this.witness.write(person, record);
  }

  /** Tries to bring back the dearest figures that the witness has moved, without harm to the secret. */
  private repair(secret: Secret, conceded: Set<number>): void {
    const { ledger, witness } = this;
    while (conceded.size < MOST_REPAIRED) {
      const { figure, price } = witness.dearest(conceded);
      if (price < WORTH_REPAIRING) return;
      const cell = ledger.cellAt(figure);
      const goal = witness.value(figure) < ledger.values[figure] ? { cell } : { less: cell };
      const move = cell.table.summed ? undefined : this.cheapestMove(goal, price, secret);
      if (move) this.make(move);
      else conceded.add(figure);
    }
  }

  /** What one record adds to a goal. */
  private part({ cell, less }: Goal, record: PersonRecord): number {
    const { ledger } = this;
    return (
      Number(!!cell && ledger.holds(cell, record)) - Number(!!less && ledger.holds(less, record))
    );
  }

  /** What a move adds to a goal, given its one or two records before and after. */
  private gain(goal: Goal, swap: boolean): number {
    const [first, second, newFirst, newSecond] = this.scratch;
    const gain = this.part(goal, newFirst) - this.part(goal, first);
    return swap ? gain + this.part(goal, newSecond) - this.part(goal, second) : gain;
  }

  private draw(sources: readonly Pool[]): number {
    const {
      random,
      witness: { used },
    } = this;
    const source = random.integer(sources.length + (used.length > 0 ? 1 : 0));
    return source < sources.length
      ? sources[source].draw(random)
      : used[random.integer(used.length)];
  }

  /**
   * The best of some random moves toward a goal, in which one person takes a part of another's record
   * or two swap it. A repair has a `price` to save; it lowers the cost, and takes nothing from `kept`.
   */
  private cheapestMove(goal: Goal, price = Infinity, kept: Goal = {}): Move | undefined {
    const { ledger, pools, random, witness } = this;
    const cells = [goal.cell, goal.less].filter((cell) => cell !== undefined);
    const sources = pools.around(cells);
    const edits = cells.flatMap(({ table }) => table.edits);
    if (cells[0].population > 0) edits.push(this.regroup);
    const [first, second, newFirst, newSecond] = this.scratch;
    let best: Move | undefined;
    const free = price < Infinity ? -price : 0;
    let lowest = price < Infinity ? -CHEAP : Infinity;
    // The more there is to save, the longer the search.
    for (
      let tries = 0;
      edits.length > 0 &&
      tries < Math.min(this.effort, FEWEST_TRIES + TRIES_PER_COST * (lowest - free));
      tries++
    ) {
      const one = this.draw(sources);
      const other = this.draw(sources);
      const edit = edits[random.integer(edits.length)];
      const swap = random.bits() < 0;
      newFirst.set(witness.read(one, first));
      newSecond.set(witness.read(other, second));
      if (!edit(newFirst, second) || (swap && !edit(newSecond, first))) continue;
      if (this.gain(goal, swap) <= 0 || this.gain(kept, swap) < 0) continue;
      ledger.replace(first, newFirst, witness.trial);
      if (swap) ledger.replace(second, newSecond, witness.trial);
      const cost = witness.weighTrial();
      if (cost >= lowest) continue;
      lowest = cost;
      best = [[one, newFirst.slice()], ...(swap ? [[other, newSecond.slice()] as const] : [])];
      if (cost <= free + CHEAP) break;
    }
    return best;
  }

  /** The move that always exists: someone outside the secret becomes like someone in it. */
  private copyingMove(secret: Secret): Move {
    const {
      ledger: { people },
      pools,
      witness,
    } = this;
    const model = new Int32Array(people.length);
    const member = pools.members(secret.cell.population).draw(this.random);
    pools.holders(secret.cell).find((person) => {
      readRecord(people, person, model)[PROFILE] = people[PROFILE][member];
      return this.part(secret, model) > 0;
    }, 1);
    const isOutside = (person: number): boolean => this.part(secret, witness.read(person)) <= 0;
    return [[witness.used.find(isOutside) ?? pools.members(0).find(isOutside, 1)[0], model]];
  }
}
