// The part of a study that the page shows, as plain rows.
import { type Cell, filter, type Table, take } from "@adm/core";
import { numbersOf } from "@adm/core/authoring";
import type { Study } from "@adm/simulate";
import { policyNames } from "../../results/explanations";
import { withProgramNames } from "../../results/program-names";

const SHOWN_PROGRAMS = 10;

export type Rows = readonly Readonly<Record<string, Cell>>[];

/** One policy's exact figures. */
export interface PolicyFigures {
  readonly name: string;
  readonly everyone: Rows[number];
  readonly groups: Rows;
  /** The programs whose intake changes most, each with the baseline's `cutoffBefore` and `tierBefore`. */
  readonly programs: Rows;
  /** The differences from the baseline, for everyone and by group; empty until intervals have run. */
  readonly effects: Rows;
}

/** `programs` has a row for each program under each policy in turn; these are policy `k`'s. */
function mostChanged(study: Study, k: number): Rows {
  const { market } = study.matching();
  const count = market.programIds.length;
  const [entered, left] = ["entered", "left"].map((name) => numbersOf(study.programs, name));
  const turnover = (p: number): number => entered[k * count + p] + left[k * count + p];
  const changed = [...market.programIds.keys()]
    .filter((p) => turnover(p) > 0)
    .sort((p, q) => turnover(q) - turnover(p))
    .slice(0, SHOWN_PROGRAMS);
  const rows = take(
    study.programs,
    changed.map((p) => k * count + p),
  );
  const before = take(study.programs, changed).toRows();
  return withProgramNames(rows, market)
    .toRows()
    .map((row, i) => ({
      ...row,
      cutoffBefore: before[i].cutoff,
      tierBefore: before[i].tier ?? null,
    }));
}

/** Each policy's figures, the baseline first. */
export function comparisonOf(study: Study): PolicyFigures[] {
  return policyNames(study).map((name, k) => {
    const own = (table: Table): Rows =>
      filter(table, (row) => row.policy === name && row.program == null).toRows();
    return {
      name,
      everyone: own(study.totals)[0],
      groups: own(study.groups),
      programs: mostChanged(study, k),
      effects: own(study.effects),
    };
  });
}
