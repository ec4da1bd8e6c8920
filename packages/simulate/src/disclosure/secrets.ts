import { type Cell, type CountTable, isSmall } from "./count-table";
import type { Ledger } from "./ledger";
import type { Pools } from "./pools";

/** A number that is about a few people: a figure, or one figure less the same under another policy. */
export interface Secret {
  readonly cell: Cell;
  readonly less?: Cell;
}

function smallCells(ledger: Ledger, pools: Pools, sizes: readonly number[]): Secret[] {
  const secrets: Secret[] = [];
  for (const { table, rowStart } of ledger.sheets.values()) {
    if (table.summed) continue;
    for (const population of table.populations) {
      table.measures.forEach(({ weight }, measure) => {
        const cell = { table, population, measure };
        // "None of these three was placed" is a figure for three people too.
        const tellsOfFew = isSmall(sizes[population]) && weight > 0 && pools.holders(cell).size > 0;
        if (tellsOfFew || isSmall(ledger.values[rowStart[population] + measure]))
          secrets.push({ cell });
      });
    }
  }
  return secrets;
}

/** Each two tables of one name, the earlier policy's first. */
export function comparedTables(ledger: Ledger): [CountTable, CountTable][] {
  const tables = [...ledger.sheets.keys()];
  return tables.flatMap((later, position) =>
    tables
      .slice(0, position)
      .filter(({ name }) => name === later.name)
      .map((earlier): [CountTable, CountTable] => [earlier, later]),
  );
}

/** A reader takes the same figure under two policies, less each other, for the people who changed. */
function smallDifferences(ledger: Ledger): Secret[] {
  const secrets: Secret[] = [];
  for (const [earlier, later] of comparedTables(ledger)) {
    later.measures.forEach(({ compared }, measure) => {
      if (!compared || !earlier.measures[measure].compared) return;
      for (const population of later.populations) {
        const before = { table: earlier, population, measure };
        const after = { table: later, population, measure };
        const net = ledger.values[ledger.figure(after)] - ledger.values[ledger.figure(before)];
        const [cell, less] = net > 0 ? [after, before] : [before, after];
        if (isSmall(Math.abs(net))) secrets.push({ cell, less });
      }
    });
  }
  return secrets;
}

/** Every small number that the tables would show or give away. `sizes` are those of the populations. */
export function findSecrets(ledger: Ledger, pools: Pools, sizes: readonly number[]): Secret[] {
  return [...smallCells(ledger, pools, sizes), ...smallDifferences(ledger)];
}
