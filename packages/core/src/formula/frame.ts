import { AdmError } from "../errors/adm-error";
import { Faults, quote } from "../errors/faults";
import { suggest } from "../errors/suggest";
import type { TextColumn } from "../table/column";
import { type Data, toTable } from "../table/data";
import { crossLevels, labelsOf, numbersOf } from "../table/roles";
import { columnOf, faultAt, type Table } from "../table/table";
import { Categories, refuseNumericText } from "./categories";
import { evaluate } from "./expression";
import { Omissions } from "./left-out";
import { refuseInstrumentsAsEffects, refuseRandomEffects } from "./other-syntax";
import { type Formula, type FormulaVariable, parseFormula } from "./parse-formula";
import { type Pooling, poolLevels } from "./pooling";
import { Ranges } from "./ranges";
import { columnsIn, formulaError } from "./syntax";

/** What a fit adds to its formula. */
export interface FrameOptions {
  /** The name of the public function, for errors. */
  readonly caller: string;
  /** A column of weights. Rows where it is 0 or missing are left out. */
  readonly weights?: string;
  /** The weights of a refit, which multiply that column. */
  readonly rowWeights?: Float64Array;
  /** Columns to read as categories, such as clusters, folds or persons. A blank leaves its row out. */
  readonly groups?: readonly string[];
  /**
   * Where one person has several rows: their column, or each row's person as a number. Rare levels,
   * pooling and ranges then count people, and not rows.
   */
  readonly person?: string | Int32Array;
  /** Rules that merge the rare levels of factors and fixed effects. */
  readonly pool?: Pooling;
  /** Whether the formula may have fixed effects after `|`; false by default. */
  readonly effects?: boolean;
  /** Whether it may have instruments, as in `| x ~ z`; false by default. */
  readonly instruments?: boolean;
  /** Keeps the rows whose outcome is missing, with NaN in `y`. */
  readonly keepMissingOutcome?: boolean;
}

/** A formula's columns over all rows of the data, and the rows that are left out so far. */
export interface Frame {
  readonly table: Table;
  readonly formula: Formula;
  /** The columns that `.` stands for. */
  readonly others: readonly string[];
  readonly y: Float64Array;
  readonly weights?: Float64Array;
  readonly variables: readonly (Float64Array | TextColumn)[];
  /** The same for the variables of `formula.instruments`. */
  readonly instruments: readonly (Float64Array | TextColumn)[];
  readonly effects: readonly TextColumn[];
  /** The person of each row, if one may have several. */
  readonly people?: Int32Array;
  readonly categories: Categories;
  readonly ranges: Ranges;
  readonly omissions: Omissions;
}

/** The rows' weights, if there are any. A row with a zero or missing one is left out, and a negative one is a fault. */
export function readWeights(
  table: Table,
  { caller, weights, rowWeights }: FrameOptions,
  omissions: Omissions,
): Float64Array | undefined {
  const isBad = (weight: number): boolean => weight < 0 || weight === Infinity;
  if (rowWeights && (rowWeights.length !== table.rowCount || rowWeights.some(isBad))) {
    const message = `a refit needs a finite weight of 0 or more for each of the ${table.rowCount} rows`;
    throw new AdmError("invalid-option", `${caller}: ${message}.`);
  }
  const given = weights === undefined ? undefined : numbersOf(table, weights);
  const all =
    given && rowWeights ? given.map((w, row) => w * rowWeights[row]) : (given ?? rowWeights);
  const faults = new Faults();
  for (let row = 0; all && row < all.length; row++) {
    if (given && isBad(given[row]))
      faults.add(
        faultAt(table, weights as string, row, "a weight must be finite and not negative."),
      );
    else if (!(all[row] > 0)) omissions.add(row, all[row] === 0 ? "zero weight" : "missing weight");
  }
  faults.throwIfAny();
  return all;
}

/** Leaves out the rows without a finite value, each under the column or the formula at fault. */
function omitNonFinite(
  table: Table,
  { name, expression }: FormulaVariable,
  values: Float64Array,
  omissions: Omissions,
): void {
  const faults = new Faults();
  for (const input of columnsIn(expression)) {
    const column = columnOf(table, input);
    const cause = `missing ${input}`;
    for (let row = 0; row < values.length; row++) {
      if (Number.isFinite(values[row])) continue;
      const cell = column.kind === "number" ? column.values[row] : column.codes[row] < 0 ? NaN : 0;
      if (Number.isNaN(cell)) omissions.add(row, cause);
      else if (!Number.isFinite(cell)) faults.add(faultAt(table, input, row, "it is infinite."));
    }
  }
  faults.throwIfAny();
  const cause = `without a finite ${name}`;
  for (let row = 0; row < values.length; row++)
    if (!Number.isFinite(values[row])) omissions.add(row, cause);
}

function omitBlank(name: string, column: TextColumn, omissions: Omissions): TextColumn {
  const { codes } = column;
  const cause = `missing ${name}`;
  for (let row = codes.indexOf(-1); row >= 0; row = codes.indexOf(-1, row + 1))
    omissions.add(row, cause);
  return column;
}

/** The columns of the part `x ~ z`, for which `.` does not stand. */
function instrumentColumns({ variables, terms, instruments }: Formula): string[] {
  if (!instruments) return [];
  const named = [
    ...terms.flatMap((term, at) =>
      instruments.instrumented[at] ? term.map((j) => variables[j]) : [],
    ),
    ...instruments.terms.flatMap((term, at) =>
      instruments.excluded[at] ? term.map((j) => instruments.variables[j]) : [],
    ),
  ];
  return named.flatMap(({ expression }) => [...columnsIn(expression)]);
}

function readTable(
  data: Data,
  text: string,
  { caller, effects, instruments, weights, person, groups = [], pool = {} }: FrameOptions,
): Pick<Frame, "table" | "formula" | "others"> {
  const formula = parseFormula(text);
  refuseRandomEffects(formula);
  if (formula.instruments && !instruments)
    throw formulaError(text, `${caller} takes no instruments; ols does.`);
  if (formula.effects.length > 0 && !effects) {
    const advice = `Write + factor(${formula.effects[0][0]}) among the terms.`;
    throw formulaError(text, `${caller} absorbs no fixed effects. ${advice}`);
  }
  const roles = [...columnsIn(formula.outcome.expression), ...groups, ...formula.effects.flat()];
  if (weights !== undefined) roles.push(weights);
  if (typeof person === "string") roles.push(person);
  roles.push(...instrumentColumns(formula));
  const periods = Object.values(pool).flatMap((rule) => rule?.per ?? []);
  const needed = [...new Set([...roles, ...formula.inputs, ...periods])];
  const table = toTable(data, { only: formula.dotted ? undefined : needed });
  if (table.rowCount === 0) throw new AdmError("invalid-data", `${caller}: the data has no rows.`);
  const faults = new Faults();
  for (const name of needed) faults.attempt(() => columnOf(table, name));
  faults.throwIfAny();
  if (!formula.dotted) return { table, formula, others: [] };
  const others = table.columnNames.filter((name) => !roles.includes(name));
  return { table, formula: parseFormula(text, others), others };
}

/** Marks the rows that do not count toward a level's size: those left out, and a person's rows there after the first. */
function uncounted(
  { people, omissions }: Frame,
  column: TextColumn,
  period?: TextColumn,
): Uint16Array {
  const { marks } = omissions;
  if (!people) return marks;
  const persons: TextColumn = {
    kind: "text",
    codes: people.map((person, row) => (marks[row] ? -1 : person)),
    labels: new Array<string>(people.reduce((most, person) => Math.max(most, person), 0) + 1),
  };
  const { codes, firstRows } = crossLevels(
    [persons, column, ...(period ? [period] : [])],
    marks.length,
  );
  return Uint16Array.from(codes, (code, row) => Number(firstRows[code] !== row));
}

function withPooling(frame: Frame, { caller, pool = {} }: FrameOptions): Frame {
  const { formula, categories } = frame;
  const rules = new Map(Object.entries(pool));
  const known: string[] = [];
  const pooled = (name: string, column: TextColumn): TextColumn => {
    known.push(name);
    const rule = rules.get(name);
    const period = rule?.per === undefined ? undefined : categories.of(rule.per);
    return rule ? poolLevels(column, rule, period, uncounted(frame, column, period)) : column;
  };
  const poolAll = (
    all: Frame["variables"],
    named: readonly FormulaVariable[] = [],
  ): Frame["variables"] =>
    all.map((each, j) => ("codes" in each ? pooled(named[j].name, each) : each));
  const variables = poolAll(frame.variables, formula.variables);
  const instruments = poolAll(frame.instruments, formula.instruments?.variables);
  const effects = frame.effects.map((each, j) => pooled(formula.effects[j].join("^"), each));
  for (const name of rules.keys()) {
    if (known.includes(name)) continue;
    const message = `${quote(name)} is no factor or fixed effect of the formula. ${suggest(name, known)}`;
    throw new AdmError("invalid-option", `${caller}, "pool": ${message}`);
  }
  return { ...frame, variables, instruments, effects };
}

/** Reads what a formula needs from the data, and marks the rows that lack any of it. */
export function readFrame(data: Data, text: string, options: FrameOptions): Frame {
  const { table, formula, others } = readTable(data, text, options);
  const omissions = new Omissions(table.rowCount);
  const categories = new Categories(table);
  refuseInstrumentsAsEffects(formula, table, categories);
  const ranges = new Ranges();
  const weights = readWeights(table, options, omissions);
  const y = evaluate(formula.outcome.expression, table);
  if (!options.keepMissingOutcome && !ranges.allFinite(y))
    omitNonFinite(table, formula.outcome, y, omissions);

  const read = (variable: FormulaVariable): Float64Array | TextColumn => {
    const { name, expression, role } = variable;
    const stored = role === "plain" && expression.kind === "name" && columnOf(table, name);
    if (stored && stored.kind === "text")
      refuseNumericText(table, name, { ...categories.of(name), decimal: stored.decimal });
    if (role === "factor" || (stored && stored.kind === "text"))
      return omitBlank(name, categories.computed(expression), omissions);
    const values = evaluate(expression, table);
    if (!ranges.allFinite(values)) omitNonFinite(table, variable, values, omissions);
    return values;
  };
  const variables = formula.variables.map(read);
  const instruments = (formula.instruments?.variables ?? []).map(
    (variable) => variables[formula.variables.indexOf(variable)] ?? read(variable),
  );
  for (const name of new Set([...formula.effects.flat(), ...(options.groups ?? [])]))
    omitBlank(name, categories.of(name), omissions);
  const effects = formula.effects.map((columns) => categories.crossed(columns));
  const { person } = options;
  const people = typeof person === "string" ? labelsOf(table, person).codes : person;
  const frame = {
    people,
    table,
    formula,
    others,
    y,
    weights,
    variables,
    instruments,
    effects,
    categories,
    ranges,
    omissions,
  };
  return withPooling(frame, options);
}
