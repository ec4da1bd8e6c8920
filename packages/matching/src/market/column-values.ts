import { AdmError, type Market, type MarketTable } from "@adm/core";
import { faultAt, Faults, numbersOf, quote, suggest } from "@adm/core/authoring";
import { applicantOfChoices, gather, openTable } from "./market-tables";

function completeNumbers(from: MarketTable, column: string, needed?: Float64Array): Float64Array {
  const table = openTable(from);
  const numbers = numbersOf(table, column);
  const values = from.rows ? gather(numbers, from.rows) : numbers;
  const faults = new Faults();
  for (let i = 0; i < values.length; i++) {
    if (Number.isFinite(values[i]) || (needed && Number.isNaN(needed[i]))) continue;
    faults.add(faultAt(table, column, from.rows?.[i] ?? i, "a finite number is needed here."));
  }
  faults.throwIfAny();
  return values;
}

/**
 * A number for each choice, from a column of the applications or else of the applicants. Only a
 * choice that cannot admit may lack one. `option` names the option that gave the column.
 */
export function choiceNumbers(market: Market, column: string, option: string): Float64Array {
  const { applications, applicants } = market.tables ?? {};
  if (applications?.columns.has(column)) return completeNumbers(applications, column, market.score);
  if (applicants?.columns.has(column))
    return gather(completeNumbers(applicants, column), applicantOfChoices(market));
  const known = [applications, applicants].flatMap((table) => [...(table?.columns.keys() ?? [])]);
  throw new AdmError(
    "unknown-column",
    `${option}: neither the applications nor the applicants have a column ${quote(column)}. ${suggest(column, known)}`,
  );
}
