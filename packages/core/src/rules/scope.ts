import { quote } from "../errors/faults";
import { suggest } from "../errors/suggest";
import { matchColumn, type Table } from "../table/table";
import type { ColumnReference, Refuse } from "./expression";

/** A table whose columns a rule can read. */
export interface RuleSource {
  /** The prefix that picks this table in a rule, as `applicant` in `applicant.region`. */
  readonly name: string;
  readonly table: Table;
  /** The row of `table` for each evaluated row, or −1 for none. Without it, rows match one to one. */
  readonly rows?: Int32Array;
}

/** The rows on which a rule is evaluated, and the tables behind them. */
export interface RuleScope {
  readonly rowCount: number;
  readonly sources: readonly RuleSource[];
  /** Who a row is about, for errors, such as `applicant "A17"`. */
  readonly describeRow?: (row: number) => string;
  /** The rows that need a value, if not all. The others may come out as NaN, or as false. */
  readonly where?: Uint8Array;
}

/** A column found in a scope, by the name that its table gives it. */
export interface Located {
  readonly source: RuleSource;
  readonly name: string;
}

/** Finds the column that a rule names, in any letter case. */
export function locate(
  { sources }: Pick<RuleScope, "sources">,
  reference: ColumnReference,
  refuse: Refuse,
): Located {
  const searched = sources.filter(({ name }) => (reference.source?.toLowerCase() ?? name) === name);
  if (searched.length === 0) {
    // R writes a space in a header as a point.
    const dotted = `${reference.source}.${reference.name}`;
    if (sources.some(({ table }) => matchColumn(table, dotted)))
      return locate({ sources }, { name: dotted }, refuse);
    const names = sources.map(({ name }) => name);
    throw refuse(
      `there is no table ${quote(reference.source)}. ${suggest(reference.source ?? "", names)}`,
    );
  }
  const found = searched.flatMap((source) => {
    const name = matchColumn(source.table, reference.name);
    return name === undefined ? [] : [{ source, name }];
  });
  // An id such as `program` is in its own table and in those that refer to it, and is the same in each.
  const only =
    found.length === 1
      ? found[0]
      : found.find(({ source }) => source.name === reference.name.toLowerCase());
  if (only) return only;
  if (found.length > 0) {
    const choices = found.map(({ source, name }) => `${source.name}.${name}`).join(" or ");
    throw refuse(`more than one table has a column ${quote(reference.name)}. Write ${choices}.`);
  }
  const known = [...new Set(searched.flatMap(({ table }) => table.columnNames))];
  throw refuse(`there is no column ${quote(reference.name)}. ${suggest(reference.name, known)}`);
}
