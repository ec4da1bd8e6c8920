import type { StudyGrouping } from "@adm/core";
import { gatherInto } from "@adm/core/authoring";
import type { Findings } from "../cohort/findings";
import { Cells, cellsBy, type Rows } from "../disclosure/cells";
import type { Veil } from "../disclosure/veil";
import type { Grouping } from "../figures/populations";

const OTHER = "(other)";

/** A grouping as a summary shows it. Its last row holds the people of the groups too small to show. */
export interface Division extends Rows {
  readonly grouping: StudyGrouping;
  /** The row of each of the grouping's own levels. */
  readonly rowOfLevel: Int32Array;
  /** The size and key of each row. */
  readonly sizes: Cells;
}

/** All that the parts of a summary are made from. */
export interface Sources {
  readonly findings: Findings;
  readonly veil: Veil;
  /** One row that holds every applicant. */
  readonly everyone: Rows;
  readonly divisions: readonly Division[];
}

/** Whether a row is a group of its own, and not the small ones together. */
export function isOwnGroup({ rows }: Division, row: number): boolean {
  return row < rows - 1;
}

function mergeCells(cells: Cells, rowOf: Int32Array, rows: number): Cells {
  const merged = new Cells(rows);
  rowOf.forEach((row, i) => merged.add(row, cells.keys[i], cells.people[i]));
  return merged;
}

function divide(grouping: Grouping, codes: Int32Array, profiles: Cells, veil: Veil): Division {
  const { name, columns, programColumns, levels, levelOf } = grouping;
  const isShown = (applicants: number): boolean =>
    veil.isEnough(applicants, veil.blur?.smallestGroup ?? 0);
  const byLevel = mergeCells(profiles, levelOf, levels.length);
  const own = [...levels.keys()].filter((level) => isShown(veil.count(byLevel.at(level))));
  const rowOfLevel = new Int32Array(levels.length).fill(own.length);
  for (const [row, level] of own.entries()) rowOfLevel[level] = row;
  const rows = own.length + 1;
  const sizes = mergeCells(byLevel, rowOfLevel, rows);
  const rest = veil.count(sizes.at(own.length));
  const pooled = own.length > 0 && isShown(rest);
  const shown = [...own.map((level) => levels[level]), ...(pooled ? [OTHER] : [])];
  return {
    grouping: {
      name,
      columns,
      ...(programColumns && { programColumns }),
      levels: shown.map((level, row) => ({ level, applicants: veil.count(sizes.at(row)) })),
      incomplete: !pooled && rest > 0,
    },
    rowOf: gatherInto(
      levelOf.map((level) => rowOfLevel[level]),
      codes,
      new Int32Array(codes.length),
      -1,
    ),
    rows,
    rowOfLevel,
    sizes,
  };
}

/** Chooses the groups to show, by their published sizes alone. */
export function sourcesOf(findings: Findings, veil: Veil): Sources {
  const { codes, sizes, groupings } = findings.profiles;
  const profiles = cellsBy(veil.keys, codes, sizes.length);
  return {
    findings,
    veil,
    everyone: { rowOf: new Int32Array(codes.length), rows: 1 },
    divisions: groupings.map((grouping) => divide(grouping, codes, profiles, veil)),
  };
}
