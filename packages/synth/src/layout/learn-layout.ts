import { AdmError, type Random, type Table } from "@adm/core";
import { columnOf, faultAt, Faults, plural, quote } from "@adm/core/authoring";
import { sum, tally } from "@adm/core/numeric";
import { freeFields, type Layout, levelField, MISSING } from "./layout";
import { findLinearRules } from "./linear-rules";
import { type Encoded, findLookups, lookupCells, replaceRare } from "./lookups";
import { cellFinder, numberCells } from "./number-cells";
import { newIds, personColumns, personWeights, type Role, roleOf, type StatedRoles } from "./roles";
import { breaks, fieldIndex, type Inequality, orderingsOf } from "./stated-rules";

/** What {@link learnLayout} needs of a fit's options. */
export interface LayoutSettings extends StatedRoles {
  readonly person?: string;
  readonly minCount: number;
  readonly inequalities: readonly Inequality[];
  readonly dependencies: Readonly<Record<string, string>>;
}

/** A confidential table with its rare values gone. */
export interface Learned {
  readonly layout: Layout;
  /** The cells of each free field. */
  readonly cells: readonly Int32Array[];
  /** Each row's share of its person. */
  readonly weights: Float64Array;
  /** For each field, the number of rows whose value was too rare to keep. */
  readonly replaced: readonly number[];
}

function encode(
  name: string,
  role: Exclude<Role, { kind: "id" }>,
  weights: Float64Array,
  least: number,
): Encoded {
  if (role.kind === "numbers") {
    const { values, format } = role;
    const field = {
      name,
      format,
      ordered: true,
      labels: [],
      ...numberCells(values, weights, least),
    };
    const cells = Int32Array.from(values.map(cellFinder(field)));
    const isKept = (value: number, row: number): boolean =>
      Number.isNaN(value) || (value >= field.lows[cells[row]] && value <= field.highs[cells[row]]);
    return {
      field,
      cells,
      values,
      replaced: Uint8Array.from(values.map((value, row) => Number(!isKept(value, row)))),
    };
  }
  const { codes, labels } = role.levels;
  const people = tally(codes, labels.length, weights);
  const common = labels.filter((_, code) => people[code] >= least);
  let next = 0;
  const cellOfCode = Int32Array.from(people, (count) => (count >= least ? ++next : MISSING));
  const cells = codes.map((code) => (code < 0 ? MISSING : cellOfCode[code]));
  const replaced = Uint8Array.from(
    codes.map((code, row) => Number(code >= 0 && cells[row] === MISSING)),
  );
  return { field: levelField(name, role.numeric ? common.map(Number) : common), cells, replaced };
}

/** Refuses a stated inequality or dependency that the data breaks. */
function checkStated(
  table: Table,
  columns: readonly Encoded[],
  layout: Layout,
  settings: LayoutSettings,
): void {
  const { fields, orderings } = layout;
  const values = columns.map(
    ({ values, cells, field }) => values ?? Float64Array.from(cells, (cell) => field.lows[cell]),
  );
  const faults = new Faults();
  orderings.forEach((ordering, k) => {
    const [left, sign, right] = settings.inequalities[k];
    for (let row = 0; row < table.rowCount; row++)
      if (breaks(ordering, values, row))
        faults.add(
          faultAt(table, left, row, `the row breaks ${quote(left)} ${sign} ${quote(right)}.`),
        );
  });
  for (const [child, parent] of Object.entries(settings.dependencies)) {
    const [from, to] = [parent, child].map(
      (name) => columns[fieldIndex(fields, name, "dependencies")],
    );
    const row = lookupCells(from, to);
    if (typeof row === "number")
      faults.add(faultAt(table, child, row, `${quote(parent)} does not fix this value.`));
  }
  faults.throwIfAny();
}

/** Finds a confidential table's types, cells and exact dependencies, and encodes its rows. */
export function learnLayout(table: Table, settings: LayoutSettings, random: Random): Learned {
  const { categorical, numeric, minCount } = settings;
  const persons =
    settings.person === undefined ? personColumns(table, settings) : [settings.person];
  const stated = {
    categorical,
    numeric,
    ids: [...settings.ids, ...persons, ...personColumns(table, settings)],
  };
  for (const name of Object.values(stated).flat()) columnOf(table, name);
  const weights = personWeights(table, persons[0]);
  const least = minCount - 1e-6;
  if (sum(weights) < 4 * least) {
    const message = `fitSynthesizer: the data has ${plural(Math.round(sum(weights)), "person", "people")}, and hiding rare values takes at least ${4 * minCount}.`;
    throw new AdmError("invalid-data", message);
  }

  const faults = new Faults();
  const roles = table.columnNames.map((name) =>
    faults.attempt(() => roleOf(table, name, stated, weights, least)),
  );
  faults.throwIfAny();
  const columns = table.columnNames.flatMap((name, j) => {
    const role = roles[j] as Role;
    return role.kind === "id" ? [] : [encode(name, role, weights, least)];
  });
  if (columns.length === 0)
    throw new AdmError(
      "invalid-data",
      "fitSynthesizer: every column holds ids, so there is nothing to learn.",
    );

  const fields = columns.map((column) => column.field);
  const lookups = findLookups(columns);
  const layout: Layout = {
    columnNames: table.columnNames,
    fields,
    ids: table.columnNames
      .filter((_, j) => roles[j]?.kind === "id")
      .map((name) => newIds(table, name)),
    lookups,
    linearRules: findLinearRules(columns, lookups),
    orderings: orderingsOf(fields, settings.inequalities),
  };
  checkStated(table, columns, layout, settings);
  const cells = freeFields(layout).map((j) => {
    const child = lookups.find(({ parent }) => parent === j);
    if (!fields[j].ordered) replaceRare(columns[j], child && columns[child.field], random);
    return columns[j].cells;
  });
  return { layout, cells, weights, replaced: columns.map((column) => sum(column.replaced)) };
}
