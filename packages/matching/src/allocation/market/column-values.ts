import { AdmError, type Market, type MarketTable } from "@adm/core";
import { faultAt, Faults, matchColumn, numbersOf, quote, suggest } from "@adm/core/authoring";
import { applicantOfChoices, openTable, valuesAt } from "./market-tables";

/** Finds a column in the applications, or else in the applicants. `option` names the option that gave it. */
export function locateColumn(
  market: Market,
  name: string,
  option: string,
): { from: MarketTable; column: string; byChoice: boolean } {
  const tables = [market.tables?.applications, market.tables?.applicants];
  for (const [i, from] of tables.entries()) {
    const column = from && matchColumn(openTable(from), name);
    if (from && column !== undefined) return { from, column, byChoice: i === 0 };
  }
  const known = tables.flatMap((table) => [...(table?.columns.keys() ?? [])]);
  const message = `${option}: neither the applications nor the applicants have a column ${quote(name)}. ${suggest(name, known)}`;
  throw new AdmError("unknown-column", message);
}

/** A number for each choice, from the column that `locateColumn` finds. Only a choice that cannot admit may lack one. */
export function choiceNumbers(market: Market, name: string, option: string): Float64Array {
  const { from, column, byChoice } = locateColumn(market, name, option);
  const table = openTable(from);
  const positions = byChoice ? undefined : applicantOfChoices(market);
  const rows = positions && from.rows ? valuesAt(from.rows, positions) : (positions ?? from.rows);
  const numbers = numbersOf(table, column);
  const values = rows ? valuesAt(numbers, rows) : numbers;
  const faults = new Faults();
  for (let c = 0, last = -1; c < values.length; c++) {
    const row = rows ? rows[c] : c;
    if (Number.isFinite(values[c]) || Number.isNaN(market.score[c]) || row < 0 || row === last)
      continue;
    last = row;
    faults.add(faultAt(table, column, row, `${option} needs a finite number here.`));
  }
  faults.throwIfAny();
  return values;
}
