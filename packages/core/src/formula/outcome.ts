import { type Data, toTable } from "../table/data";
import { numbersOf } from "../table/roles";
import { evaluate } from "./expression";
import { parseFormula } from "./parse-formula";

/** A model's `outcome` in each row, be it a column or an expression such as `log(exam)`. */
export function evaluateOutcome(outcome: string, data: Data): Float64Array {
  const table = toTable(data, { only: [outcome] });
  if (table.columns.has(outcome) || !/[(<>=+*/^-]/.test(outcome)) return numbersOf(table, outcome);
  return evaluate(parseFormula(`${outcome} ~ 1`).outcome.expression, table);
}
