import { type CountTable, MINIMUM_COUNT, type People, type Rows } from "./count-table";
import { Ledger } from "./ledger";
import { Pools } from "./pools";
import { PROFILE } from "./records";
import { comparedTables, findSecrets, type Secret } from "./secrets";
import type { Prices } from "./witness";
import { WitnessSearch } from "./witness-search";

/** Figures for everyone, and those of the baseline, matter this much more than others. */
const PROMINENCE = 6;

/**
 * How many moves a search may try at each step. The secrets share one allowance; a tiny cohort has
 * few moves to choose from, and in a national one a range of 10 hardly matters.
 */
function effortFor(secrets: number, people: number): number {
  return Math.max(
    100,
    Math.min(600_000 / secrets, 100 + 3 * people, 100 + 40_000_000 / people, 3_000),
  );
}

function populationSizes(people: People, rows: Rows): number[] {
  const sizes = new Int32Array(rows.profileCount);
  const profiles = people[PROFILE];
  for (let person = 0; person < profiles.length; person++) sizes[profiles[person]]++;
  return rows.populations.map((row) => row.profiles.reduce((sum, each) => sum + sizes[each], 0));
}

function pricesOf(ledger: Ledger, sizes: readonly number[]): Prices {
  const weights = new Float64Array(ledger.values.length);
  const ceilings = new Float64Array(ledger.values.length);
  for (const { table, rowStart } of ledger.sheets.values()) {
    for (const population of table.populations) {
      // Of two groups the smaller gives way, so that the ranges gather in one.
      const row = population === 0 ? PROMINENCE : 1 + sizes[population] / ledger.size;
      const scale = Number(ledger.rows.populations[population].shown) * row;
      table.measures.forEach(({ weight, ceiling = Infinity }, measure) => {
        const figure = rowStart[population] + measure;
        weights[figure] = weight * scale * (table.policy === 0 ? PROMINENCE : 1);
        ceilings[figure] = Math.max(ceiling, ledger.values[figure]);
      });
    }
  }
  return { weights, ceilings };
}

/** Widens the figure that must give way for a secret, so that no search tries to spare it. */
function concede(ledger: Ledger, { weights, ceilings }: Prices, { cell, less }: Secret): void {
  const figure = ledger.figure(cell);
  if (!less) return ledger.widen(figure, MINIMUM_COUNT);
  const other = ledger.figure(less);
  const raised = ledger.values[other] + MINIMUM_COUNT;
  const lowered = ledger.values[figure] - MINIMUM_COUNT;
  if (weights[figure] === 0 && weights[other] === 0) return;
  if (lowered >= 0 && (weights[other] < weights[figure] || raised > ceilings[figure]))
    ledger.widen(other, lowered);
  else ledger.widen(figure, raised);
}

function padRows(ledger: Ledger): void {
  for (const { table, rowStart } of ledger.sheets.values())
    for (const row of table.padded ?? [])
      table.measures.forEach((_, measure) => ledger.pad(rowStart[row] + measure));
}

/** Two sums that differ through a few people give those people's own sum. */
function widenCloseSums(ledger: Ledger, pools: Pools): void {
  for (const [earlier, later] of comparedTables(ledger)) {
    if (!later.summed) continue;
    const [before, after] = [ledger.sheet(earlier), ledger.sheet(later)];
    for (const population of later.populations) {
      const figure = after.rowStart[population];
      const differ = (person: number): boolean =>
        before.categories[person] !== after.categories[person];
      const { length } = pools.members(population).find(differ, MINIMUM_COUNT);
      if (length === 0 || length === MINIMUM_COUNT) continue;
      ledger.pad(figure);
      ledger.widen(figure, ledger.values[before.rowStart[population]]);
    }
  }
}

/**
 * Counts the tables and decides what of each figure may be published. Afterward every count of 1 to
 * 4 could, for all that the figures say, be 5 or more; so could any set of people that contains it.
 */
export function protect(people: People, rows: Rows, tables: readonly CountTable[]): Ledger {
  const ledger = new Ledger(people, rows, tables);
  if (ledger.size < MINIMUM_COUNT) {
    ledger.least.fill(0);
    ledger.values.forEach(
      (value, figure) => (ledger.most[figure] = 10 * Math.ceil((value + 1) / 10)),
    );
    return ledger;
  }
  const pools = new Pools(ledger);
  const sizes = populationSizes(people, rows);
  const secrets = findSecrets(ledger, pools, sizes);
  const prices = pricesOf(ledger, sizes);
  padRows(ledger);
  widenCloseSums(ledger, pools);
  for (const secret of secrets) concede(ledger, prices, secret);
  const effort = effortFor(secrets.length, ledger.size);
  const search = new WitnessSearch(ledger, pools, prices, effort);
  for (const secret of secrets) search.cover(secret);
  return ledger;
}
