import type { StudyGrouping } from "@adm/core";
import { gatherInto, once } from "@adm/core/authoring";
import type { Findings } from "../cohort/findings";
import { type Cells, cellsBy, crossCells, type Rows } from "../disclosure/cells";
import type { Veil } from "../disclosure/veil";
import type { Grouping } from "../figures/populations";

const OTHER = "(other)";

/** Rows that are made of whole profiles. */
export interface ProfileRows extends Rows {
  readonly rowOfProfile: Int32Array;
}

/** A grouping as a summary shows it. Its last row holds the people of the groups too small to show. */
export interface Division extends ProfileRows {
  readonly grouping: StudyGrouping;
  /** The row of each of the grouping's own levels. */
  readonly rowOfLevel: Int32Array;
}

/** All that the parts of a summary are made from. */
export interface Sources {
  readonly findings: Findings;
  readonly veil: Veil;
  /** One row that holds every applicant. */
  readonly everyone: ProfileRows;
  readonly divisions: readonly Division[];
}

/** Whether a row is a group of its own, and not the small ones together. */
export function isOwnGroup({ rows }: Division, row: number): boolean {
  return row < rows - 1;
}

/**
 * The function that gives any rows' people by column. Where the profiles are few, one pass over the
 * people serves every grouping.
 */
export function crossing(
  { findings, veil }: Sources,
  columnOf: Int32Array,
  width: number,
): (rows: ProfileRows) => Cells {
  const { codes, sizes } = findings.profiles;
  if (sizes.length * width > codes.length)
    return (rows) => crossCells(veil.keys, rows, columnOf, width);
  const byProfile = once(() =>
    crossCells(veil.keys, { rowOf: codes, rows: sizes.length }, columnOf, width),
  );
  return ({ rowOfProfile, rows }) => byProfile().merged(rowOfProfile, rows);
}

function divide(grouping: Grouping, codes: Int32Array, profiles: Cells, veil: Veil): Division {
  const { name, columns, programColumns, levels, levelOf } = grouping;
  const isShown = (applicants: number): boolean =>
    veil.isEnough(applicants, veil.blur?.smallestGroup ?? 0);
  const byLevel = profiles.merged(levelOf, levels.length);
  const own = [...levels.keys()].filter((level) => isShown(veil.count(byLevel.at(level))));
  const rowOfLevel = new Int32Array(levels.length).fill(own.length);
  for (const [row, level] of own.entries()) rowOfLevel[level] = row;
  const rows = own.length + 1;
  const sizes = byLevel.merged(rowOfLevel, rows);
  const rest = veil.count(sizes.at(own.length));
  const pooled = own.length > 0 && isShown(rest);
  const shown = [...own.map((level) => levels[level]), ...(pooled ? [OTHER] : [])];
  const rowOfProfile = levelOf.map((level) => rowOfLevel[level]);
  return {
    grouping: {
      name,
      columns,
      ...(programColumns && { programColumns }),
      levels: shown.map((level, row) => ({ level, applicants: veil.count(sizes.at(row)) })),
      incomplete: !pooled && rest > 0,
    },
    rowOf: gatherInto(rowOfProfile, codes, new Int32Array(codes.length), -1),
    rows,
    rowOfProfile,
    rowOfLevel,
  };
}

/** Chooses the groups to show, by their published sizes alone. */
export function sourcesOf(findings: Findings, veil: Veil): Sources {
  const { codes, sizes, groupings } = findings.profiles;
  const profiles = cellsBy(veil.keys, codes, sizes.length);
  return {
    findings,
    veil,
    everyone: {
      rowOf: new Int32Array(codes.length),
      rows: 1,
      rowOfProfile: new Int32Array(sizes.length),
    },
    divisions: groupings.map((grouping) => divide(grouping, codes, profiles, veil)),
  };
}
