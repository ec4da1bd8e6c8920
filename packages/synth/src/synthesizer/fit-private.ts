import { AdmError, createRandom, type LongCallOptions, type Seed, type Table } from "@adm/core";
import { quote } from "@adm/core/authoring";
import { tally } from "@adm/core/numeric";
import { domainCells } from "../layout/domain-cells";
import { drawBetween } from "../layout/decode";
import { type Field, freeFields, type Layout, type Lookup, MISSING } from "../layout/layout";
import { ID_PREFIX } from "../layout/roles";
import { fieldIndex, type Inequality, orderingsOf } from "../layout/stated-rules";
import { fitMarginals } from "../marginal/fit-marginals";
import { marginalGenerator } from "../marginal/marginal-generator";
import { type Bounds, type Domain, domainOf, type Levels } from "../privacy/domain";
import type { NoiseBudget } from "../privacy/noise-budget";
import { checkColumn } from "../privacy/warnings";
import { TableSynthesizer } from "./table-synthesizer";

/** What a private fit needs beside its budget. */
export interface PrivateSettings extends LongCallOptions {
  readonly domain: Domain;
  readonly ids?: readonly string[];
  readonly inequalities?: readonly Inequality[];
  readonly dependencies?: Readonly<Record<string, string>>;
  /** The most rows that one person has in the table. */
  readonly maxRows?: number;
  readonly seed?: Seed;
}

/** A private fit's columns and rules, which follow from public knowledge alone. */
interface Plan extends Pick<Layout, "orderings"> {
  readonly columns: readonly { readonly name: string; readonly domain: Levels | Bounds }[];
  readonly dependencies: readonly Omit<Lookup, "cells">[];
}

const MOST_COLUMNS = 100;
const LARGEST_LOOKUP = 1_000_000;
const DECIMALS_SHARE = 0.04;
const LOOKUP_SHARE = 0.2;

/** Checks the settings against the column names, and throws before anything is spent. */
export function planPrivateFit(columnNames: readonly string[], settings: PrivateSettings): Plan {
  const { ids = [], inequalities = [], dependencies: stated = {} } = settings;
  const columns = columnNames
    .filter((name) => !ids.includes(name))
    .map((name) => ({ name, domain: domainOf(settings.domain, name) }));
  if (columns.length === 0)
    throw new AdmError("invalid-data", "A private fit needs a column that holds no ids.");
  if (columns.length > MOST_COLUMNS)
    throw new AdmError(
      "limit-exceeded",
      `A private fit takes at most ${MOST_COLUMNS} columns, but got ${columns.length}.`,
    );
  const size = ({ domain }: Plan["columns"][number]): number =>
    "levels" in domain ? domain.levels.length : 128;
  const dependencies = Object.entries(stated).map(([child, source]) => {
    const [field, parent] = [child, source].map((name) =>
      fieldIndex(columns, name, "dependencies"),
    );
    if (Object.hasOwn(stated, source))
      throw new AdmError(
        "invalid-option",
        `"dependencies": ${quote(source)} is itself fixed; name the column that fixes it.`,
      );
    if (size(columns[field]) * size(columns[parent]) > LARGEST_LOOKUP)
      throw new AdmError(
        "limit-exceeded",
        `"dependencies": ${quote(child)} and ${quote(source)} have over 1,000,000 combinations.`,
      );
    return { field, parent };
  });
  const formats = columns.map(({ name, domain }) => ({
    name,
    format:
      "levels" in domain && typeof domain.levels[0] === "string"
        ? ("text" as const)
        : ("number" as const),
  }));
  return { columns, dependencies, orderings: orderingsOf(formats, inequalities) };
}

type Cells = ReturnType<typeof domainCells>;

/** For each cell of the parent, the child's cell with the highest noisy count. */
function learnLookup(
  parent: Cells,
  child: Cells,
  domain: Levels | Bounds,
  budget: NoiseBudget,
  maxRows: number,
): Int32Array {
  const [size, parents] = [child.field.lows.length, parent.field.lows.length];
  const pairs = parent.cells.map((cell, row) => cell * size + child.cells[row]);
  const step = `${child.field.name} by ${parent.field.name}`;
  const { values, deviation } = budget.measure(step, tally(pairs, parents * size), 1, maxRows);
  const own = tally(
    Int32Array.from(values.keys(), (at) => at % size),
    size,
    values,
  );
  checkColumn(budget, child.field.name, domain, {
    values: own,
    deviation: deviation * Math.sqrt(parents),
  });
  return new Int32Array(parent.field.lows.length).map((_, from) => {
    let best = domain.missing ? MISSING : 1;
    for (let cell = 1; cell < size; cell++)
      if (values[from * size + cell] > values[from * size + best]) best = cell;
    return best;
  });
}

/** A field whose every cell is one value, as that of a looked-up field must be. */
function pinned(field: Field): Field {
  const random = createRandom();
  const lows = field.lows.map((low, cell) =>
    drawBetween(low, field.highs[cell], field.decimals, random),
  );
  return { ...field, lows, highs: lows };
}

/** Spends the whole of `budget` on a synthesizer of a table in which no person has over `maxRows` rows. */
export async function fitPrivateSynthesizer(
  table: Table,
  settings: PrivateSettings,
  budget: NoiseBudget,
): Promise<TableSynthesizer> {
  const { ids = [], maxRows = 1 } = settings;
  const { columns, dependencies, orderings } = planPrivateFit(table.columnNames, settings);

  const ranges = columns.filter(({ domain }) => "min" in domain).length;
  const encoded = columns.map(({ name, domain }) =>
    domainCells(table, name, domain, () => budget.part(DECIMALS_SHARE / ranges), maxRows),
  );
  const lookups = dependencies.map(({ field, parent }): Lookup => {
    const part = budget.part(Math.min(1 / columns.length, LOOKUP_SHARE / dependencies.length));
    return {
      field,
      parent,
      cells: learnLookup(encoded[parent], encoded[field], columns[field].domain, part, maxRows),
    };
  });
  const layout: Layout = {
    columnNames: table.columnNames,
    fields: encoded.map(({ field }, j) =>
      lookups.some((lookup) => lookup.field === j) ? pinned(field) : field,
    ),
    ids: table.columnNames
      .filter((name) => ids.includes(name))
      .map((name) => ({ name, prefix: ID_PREFIX, first: 1 })),
    lookups,
    linearRules: [],
    orderings,
  };
  const free = freeFields(layout);
  const cells = {
    fields: free.map((j) => encoded[j].field),
    cells: free.map((j) => encoded[j].cells),
    domains: free.map((j) => columns[j].domain),
    maxRows,
  };
  const model = await fitMarginals(
    cells,
    budget.part(budget.left),
    settings,
    createRandom(settings.seed, "marginals"),
  );
  return new TableSynthesizer(layout, marginalGenerator(model), budget.guarantee);
}
