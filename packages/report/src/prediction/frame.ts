import { AdmError, type Cell, Table } from "@adm/core";
import { optionsSchema, unknownName } from "@adm/core/authoring";
import type * as Plot from "@observablehq/plot";
import * as v from "valibot";

/** Past this, curves and panels cannot be told apart. */
const MOST_GROUPS = 8;

/** What every prediction plot takes. */
export interface PlotTitles {
  /** Replaces the usual title. */
  readonly title?: string;
  /** A sentence below the title. */
  readonly caption?: string;
}

export type Row = Record<string, Cell>;

export const SIZE: Plot.PlotOptions = { width: 520, height: 320, marginLeft: 62, marginBottom: 42 };

/** The schema of a plot's options: its titles and these entries. */
export function plotOptions<const Entries extends v.ObjectEntries>(
  entries: Entries,
): v.GenericSchema<unknown, PlotTitles & v.InferOutput<v.ObjectSchema<Entries, undefined>>> {
  const text = v.optional(v.string());
  return optionsSchema({ ...entries, title: text, caption: text }) as never;
}

export function axis(label: string, more: Plot.ScaleOptions = {}): Plot.ScaleOptions {
  return { label, labelAnchor: "center", labelArrow: false, ...more };
}

/** The rows of one of a result's tables; `source` is the call whose result it should be. */
export function rowsOf(table: unknown, caller: string, source: string): Row[] {
  if (table instanceof Table) return table.toRows();
  throw new AdmError("invalid-option", `${caller}: expected the result of ${source}.`);
}

/** The distinct values of a column, in the order of their rows. */
export function distinct(rows: readonly Row[], column: string): string[] {
  return [...new Set(rows.map((row) => String(row[column])))];
}

/** `wanted` if it is among `known`, or else the first of those if nothing was asked for. */
export function choose(
  wanted: string | undefined,
  known: readonly string[],
  caller: string,
): string {
  const chosen = wanted ?? known[0];
  if (known.includes(chosen)) return chosen;
  throw unknownName(`${caller}: there is no`, chosen, known);
}

/** The groups to draw: those asked for, or else all, if they are few enough to tell apart. */
export function chooseGroups(
  wanted: readonly string[] | undefined,
  known: string[],
  caller: string,
): string[] {
  const groups = wanted?.map((group) => choose(group, known, caller)) ?? known;
  if (groups.length <= MOST_GROUPS) return groups;
  const message = `${caller}: it draws at most ${MOST_GROUPS} of the ${groups.length}. Name some in "only".`;
  throw new AdmError("limit-exceeded", message);
}
