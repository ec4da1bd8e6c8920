import type { Random } from "@adm/core";
import { groupRows, type RowGroups } from "@adm/core/authoring";
import type { Cell } from "./count-table";
import type { Ledger } from "./ledger";
import { PROFILE } from "./records";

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
  private readonly divisions = new Map<ArrayLike<number>, RowGroups>();
  private readonly populations: Pool[] = [];

  constructor(private readonly ledger: Ledger) {}

  members(population: number): Pool {
    const { people, rows } = this.ledger;
    return (this.populations[population] ??= new Pool(
      this.divide(people.fields[PROFILE], rows.profileCount),
      rows.populations[population].profiles,
    ));
  }

  /** Those who count in a cell's measure, in whichever population. */
  holders({ table, measure }: Cell): Pool {
    const division = this.divide(this.ledger.sheet(table).categories, table.categoryCount);
    return new Pool(division, table.measures[measure].categories);
  }

  private divide(codes: ArrayLike<number>, groups: number): RowGroups {
    let division = this.divisions.get(codes);
    if (division) return division;
    const order = this.ledger.people.order();
    const ordered = new Int32Array(order.length);
    for (let i = 0; i < order.length; i++) ordered[i] = codes[order[i]];
    this.divisions.set(codes, (division = groupRows(ordered, groups)));
    for (let i = 0; i < order.length; i++) division.rows[i] = order[division.rows[i]];
    return division;
  }
}
