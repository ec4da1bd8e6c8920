// A cohort's design is laid out on a table that pairs applicants with programs arbitrarily, so the
// size of a level has to be counted on the side that it belongs to.
import type { Table } from "@adm/core";
import { crossLevels, labelColumn, levelsOf } from "@adm/core/authoring";
import {
  type Design,
  FEWEST_PEOPLE,
  type Pooling,
  poolLevels,
  type RareLevels,
  type Variable,
} from "@adm/core/formula";
import { tally } from "@adm/core/numeric";

/** The same rules, where those for the programs' columns name the levels that enough programs have. */
export function poolByPrograms(pool: Pooling | undefined, programs: Table): Pooling | undefined {
  const rules = Object.entries(pool ?? {}).map(([name, rule = {}]) => {
    if (!programs.columns.has(name)) return [name, rule];
    const period = rule.per === undefined ? undefined : levelsOf(programs, rule.per);
    const { labels } = poolLevels(
      levelsOf(programs, name),
      rule,
      period,
      new Uint16Array(programs.rowCount),
    );
    return [name, { keep: labels.slice(1) }];
  });
  return pool && (Object.fromEntries(rules) as Pooling);
}

/** Each person's level of a factor, or of a number with two values. */
function levelsAt(variable: Variable, rows: Int32Array): Int32Array | undefined {
  if (variable.kind === "factor") return rows.map((row) => variable.codes[row]);
  const values = Array.from(rows, (row) => variable.values[row]);
  return new Set(values).size === 2
    ? Int32Array.from(values, (value) => +(value !== values[0]))
    : undefined;
}

/**
 * The terms that would give away the preferences of fewer than 5 people. `rows` holds one row of the
 * design for each person, and `isPersonal` says which variables describe the person alone.
 */
export function rareAmongPeople(
  { formula, variables, blocks, terms }: Design,
  rows: Int32Array,
  isPersonal: (variable: number) => boolean,
): RareLevels | undefined {
  const levels = variables.map((variable, j) =>
    isPersonal(j) ? levelsAt(variable, rows) : undefined,
  );
  const labels = new Array<string>(Math.max(rows.length, 2));
  const hasFew = (members: readonly number[]): boolean => {
    const columns = members.flatMap((j) => (levels[j] ? labelColumn(levels[j], labels) : []));
    const { codes, firstRows } = crossLevels(columns, rows.length);
    return (
      columns.length > 0 && tally(codes, firstRows.length).some((size) => size < FEWEST_PEOPLE)
    );
  };
  const rare = formula.terms.filter(hasFew);
  if (rare.length === 0) return undefined;
  // Where the few are the baseline, the terms that an interaction contains are their estimates too.
  const hidden = (formula.intercept ? [[], ...formula.terms] : formula.terms).flatMap(
    (members, t) => (rare.some((few) => members.every((j) => few.includes(j))) ? blocks[t] : []),
  );
  return {
    names: [...new Set(rare.flat())].filter((j) => levels[j]).map((j) => variables[j].name),
    terms: hidden.flatMap(({ first, width }) => terms.slice(first, first + width)),
  };
}
