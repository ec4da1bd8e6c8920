import { type AnyRow, type Column, Table } from "@adm/core";
import { labelColumn, numberColumn, plural, quote, tableOf, takeColumn } from "@adm/core/authoring";
import { sum } from "@adm/core/numeric";
import type { Schemes } from "./fit-schemes";
import type { Offers } from "./offers";
import type { Records } from "./records";

/** The weight of one term in the scheme that best explains all programs of a quota. */
export type CommonSchemeRow = { quota: string; term: string; estimate: number };

/** The weight of one term in one scheme, with its bounds, after the columns of `by`. */
export type SchemeRow = CommonSchemeRow & { lower: number | null; upper: number | null } & AnyRow;

/** What the records show of one quota at one program. */
export type CapacityRow = { program: string; quota: string } & Record<
  "seats" | "offers" | "refused" | "exact" | "reproduced" | "contradictions",
  number
>;

/** The terms of a formula, and the factors by which the fit divided them. */
export interface Terms {
  readonly names: readonly string[];
  readonly units: readonly number[];
}

/** The weights of all terms in the user's units, where the first has a weight of 1 or −1. */
export function inUnits(scaled: Float64Array, { units }: Terms): number[] {
  return [1, ...scaled].map((weight, j) => (weight * Math.abs(units[0])) / units[j]);
}

function termRows(
  count: number,
  quotas: readonly string[],
  terms: Terms,
  values: Record<string, Float64Array[]>,
): [string, Column][] {
  const size = terms.names.length;
  const rows = Array.from({ length: count * size }, (_, row) => row);
  return [
    [
      "quota",
      labelColumn(
        rows.map((row) => Math.floor(row / size) % quotas.length),
        quotas,
      ),
    ],
    [
      "term",
      labelColumn(
        rows.map((row) => row % size),
        terms.names,
      ),
    ],
    ...Object.entries(values).map(([name, each]): [string, Column] => [
      name,
      numberColumn(each.flatMap((scaled) => inUnits(scaled, terms))),
    ]),
  ];
}

/** The tables `schemes` and `common`. `groups` has a row for each group of programs. */
export function schemeTables(
  { own, common }: Schemes,
  groups: Table,
  quotas: readonly string[],
  terms: Terms,
): { schemes: Table<SchemeRow>; common: Table<CommonSchemeRow> } {
  const perGroup = quotas.length * terms.names.length;
  const group = Array.from({ length: own.length * terms.names.length }, (_, row) =>
    Math.floor(row / perGroup),
  );
  const values = {
    estimate: own.map(({ weights }) => weights),
    lower: own.map(({ lower }) => lower),
    upper: own.map(({ upper }) => upper),
  };
  const labels = [...groups.columns].map(([name, column]): [string, Column] => [
    name,
    takeColumn(column, group),
  ]);
  return {
    schemes: new Table([...labels, ...termRows(own.length, quotas, terms, values)]),
    common: new Table(termRows(common.length, quotas, terms, { estimate: [...common] })),
  };
}

/** The table `capacities`. */
export function capacityTable(
  { market, quotas }: Records,
  offers: Offers,
  reproduced: Int32Array,
  { contradictions }: Schemes,
): Table<CapacityRow> {
  const { made, accepted, refused } = offers;
  return tableOf({
    program: labelColumn(
      made.map((_, pool) => Math.floor(pool / quotas.length)),
      market.programIds,
    ),
    quota: labelColumn(
      made.map((_, pool) => pool % quotas.length),
      quotas,
    ),
    seats: numberColumn(accepted),
    offers: numberColumn(made),
    refused: numberColumn(refused),
    exact: numberColumn(refused.map((count) => Number(count > 0))),
    reproduced: numberColumn(reproduced),
    contradictions: numberColumn(contradictions),
  });
}

/** What the records leave open, in sentences. */
export function limitsOf(
  { own, contradictions }: Schemes,
  { refused, contests }: Offers,
  { names }: Terms,
  quotas: number,
): string[] {
  const pools = (count: number): string =>
    quotas > 1 ? plural(count, "program quota") : plural(count, "program");
  const unfilled = refused.filter((count) => count === 0).length;
  const silent = contests.filter((contest) => !contest).length;
  const notes = [
    `Offers show only an order, so points have no constant and count in units of ${quote(names[0])}.`,
  ];
  if (unfilled > 0)
    notes.push(`Capacity is only a lower bound in ${pools(unfilled)} that refused nobody.`);
  if (silent > 0)
    notes.push(
      `Nothing can be compared in ${pools(silent)} with no offer or no refusal; other programs supply the scheme.`,
    );
  names.slice(1).forEach((name, j) => {
    const open = own.filter(({ lower, upper }) => upper[j] - lower[j] === Infinity).length;
    if (open > 0)
      notes.push(
        `The records leave the weight of ${quote(name)} unbounded in ${open} of ${plural(own.length, "scheme")}.`,
      );
  });
  const contradicted = contradictions.filter((count) => count > 0).length;
  if (contradicted > 0)
    notes.push(
      `The schemes fail to explain ${plural(sum(contradictions), "record")} in ${pools(contradicted)}: a term is missing, or a lottery or an exception decided.`,
    );
  return notes;
}
