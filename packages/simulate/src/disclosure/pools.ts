import type { Random } from "@adm/core";
import { groupRows, type RowGroups } from "@adm/core/authoring";
import type { Cell, CountTable } from "./count-table";
import type { Ledger } from "./ledger";
import { PROFILE, programField } from "./records";

/** The people in some groups of a division, to draw from or to go through. */
export class Pool {
  readonly size: number;
  private readonly totals: number[];

  constructor(
    private readonly division: RowGroups,
    private readonly groups: readonly number[],
  ) {
    let size = 0;
    this.totals = groups.map(
      (group) => (size += division.start[group + 1] - division.start[group]),
    );
    this.size = size;
  }

  draw(random: Random): number {
    const { start, rows } = this.division;
    const group = this.groups[random.fromCumulative(this.totals)];
    return rows[start[group] + random.integer(start[group + 1] - start[group])];
  }

  /** The first people, up to `most`, who meet a condition. */
  find(holds: (person: number) => boolean, most: number): number[] {
    const { start, rows } = this.division;
    const found: number[] = [];
    for (const group of this.groups)
      for (let i = start[group]; i < start[group + 1]; i++)
        if (holds(rows[i]) && found.push(rows[i]) === most) return found;
    return found;
  }
}

/** Finds the people of a population or a measure. Each index is built when it is first needed. */
export class Pools {
  private readonly divisions = new Map<Int32Array, RowGroups>();
  private readonly populations: Pool[] = [];
  private readonly moved = new Map<string, Pool>();

  constructor(private readonly ledger: Ledger) {}

  members(population: number): Pool {
    const { people, rows } = this.ledger;
    return (this.populations[population] ??= new Pool(
      this.divide(people[PROFILE], rows.profileCount),
      rows.populations[population].profiles,
    ));
  }

  /** Those who count in a cell's measure, in whichever population. */
  holders({ table, measure }: Cell): Pool {
    return this.inCategories(table, table.measures[measure].categories);
  }

  /** The pools, none empty, whose people are likely to change these cells at little cost. */
  around(cells: readonly Cell[]): Pool[] {
    const [{ population, table, measure }, other] = cells;
    const pools = [this.members(0), ...cells.map((cell) => this.holders(cell))];
    const { nearby } = table.measures[measure];
    if (nearby) pools.push(this.inCategories(table, nearby));
    if (population > 0) pools.push(this.members(population));
    const [k, j] = [table.policy, other?.table.policy ?? 0];
    if (k !== j) pools.push(this.movers(Math.min(k, j), Math.max(k, j)));
    return pools.filter(({ size }) => size > 0);
  }

  private inCategories(table: CountTable, categories: readonly number[]): Pool {
    return new Pool(
      this.divide(this.ledger.sheet(table).categories, table.categoryCount),
      categories,
    );
  }

  /** Those whose program differs between two policies. */
  private movers(earlier: number, later: number): Pool {
    const key = `${earlier} ${later}`;
    let pool = this.moved.get(key);
    if (pool) return pool;
    const [before, after] = [earlier, later].map((k) => this.ledger.people[programField(k)]);
    const moved = new Int32Array(before.length);
    for (let i = 0; i < moved.length; i++) moved[i] = before[i] === after[i] ? -1 : 0;
    this.moved.set(key, (pool = new Pool(groupRows(moved, 1), [0])));
    return pool;
  }

  private divide(codes: Int32Array, groups: number): RowGroups {
    const division = this.divisions.get(codes) ?? groupRows(codes, groups);
    this.divisions.set(codes, division);
    return division;
  }
}
