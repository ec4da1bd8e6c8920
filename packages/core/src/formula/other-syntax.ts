// A bar means other things in R's other packages. Read as fixed effects, those formulas would fit
// without complaint, and answer another question.
import { quote } from "../errors/faults";
import { columnOf, type Table } from "../table/table";
import type { Categories } from "./categories";
import type { Formula } from "./parse-formula";
import { formulaError, isCall, spell } from "./syntax";

/** Fractions with more distinct values than this are measurements. */
const MOST_NUMERIC_LEVELS = 12;
const INSTRUMENT = "For an instrument z of x, write y ~ controls | x ~ z.";

/** Refuses lme4's `(1 | school)`. */
export function refuseRandomEffects({ text, variables }: Formula): void {
  for (const { expression } of variables) {
    if (!isCall(expression, "|")) continue;
    const name = spell(expression.args[1]);
    const forms = `Absorb the levels with y ~ x | ${name}, or fit a random intercept with valueAdded(data, "y ~ x", { group: ${quote(name)} }). For "or", write I(a | b).`;
    throw formulaError(text, `(${spell(expression)}) is how lme4 writes a random effect. ${forms}`);
  }
}

function isMeasurement(table: Table, name: string, categories: Categories): boolean {
  if (columnOf(table, name).kind === "text") return false;
  const numbers = categories.of(name).labels.map(Number);
  // Codes such as 1.1 and 1.10 are no measurements.
  const areCodes = new Set(numbers).size < numbers.length;
  return numbers.length > MOST_NUMERIC_LEVELS && !numbers.every(Number.isInteger) && !areCodes;
}

/** Refuses AER's `y ~ x + w | z + w`, which shows in a measurement or a repeated term after the bar. */
export function refuseInstrumentsAsEffects(
  { text, effects, declaredEffects, variables, terms }: Formula,
  table: Table,
  categories: Categories,
): void {
  const lone = effects.flatMap((columns) => (columns.length === 1 ? columns : []));
  const doubtful = lone.filter((name) => !declaredEffects.includes(name));
  const absorb = (name: string): string =>
    `To absorb its levels, write | factor(${spell({ kind: "name", text: name })}).`;
  const measured = doubtful.find((name) => isMeasurement(table, name, categories));
  if (measured !== undefined) {
    const cause = `what follows "|" is a fixed effect, but ${quote(measured)} holds measurements.`;
    throw formulaError(text, `${cause} ${INSTRUMENT} ${absorb(measured)}`);
  }
  const mains = terms.flatMap((term) => (term.length === 1 ? variables[term[0]].name : []));
  const repeated = doubtful.find((name) => mains.includes(name));
  if (repeated === undefined || lone.every((name) => mains.includes(name))) return;
  const cause = `${quote(repeated)} stands on both sides of "|", as AER writes instruments.`;
  throw formulaError(text, `${cause} ${INSTRUMENT} For a fixed effect, take it out of the terms.`);
}
