import { AdmError, type Column, type Market, Table } from "@adm/core";
import { codesIn, columnOf, levelsOf, matchColumn, takeColumn } from "@adm/core/authoring";
import { BLANK, type Profiles, readProfiles } from "../figures/populations";
import type { CohortTables } from "../inputs/cohort-tables";

const PROGRAM_PREFIX = /^program\./i;

/** A group column under the name that the study gives it, with the programs' column that it stands for. */
interface GroupColumn {
  readonly name: string;
  readonly ofPrograms?: string;
}

function findColumn(
  name: string,
  market: Market,
  { applicants, programs }: CohortTables,
): GroupColumn {
  const own = matchColumn(applicants, name);
  if (own !== undefined) return { name: own };
  const bare = name.replace(PROGRAM_PREFIX, "");
  const ofPrograms = matchColumn(programs, bare);
  if (ofPrograms !== undefined)
    return { name: bare === name ? ofPrograms : `program.${ofPrograms}`, ofPrograms };
  if (bare !== name) columnOf(programs, bare);
  if (market.tables?.applicants) return { name };
  throw new AdmError(
    "invalid-option",
    "Groups are columns of the applicants or the programs, so give the applicants' table too.",
  );
}

/** Each applicant's first choice, or −1 for an empty list. */
function firstChoices({ listStart, program }: Market): Int32Array {
  return listStart.slice(0, -1).map((start, a) => (start < listStart[a + 1] ? program[start] : -1));
}

/** Reads a study's groups. A column of the programs describes each applicant's first choice. */
export function readGroups(
  market: Market,
  tables: CohortTables,
  groups: readonly (readonly string[])[],
): Profiles {
  const { applicants, programs } = tables;
  const found = groups.map((names) => names.map((name) => findColumn(name, market, tables)));
  const added = found
    .flat()
    .flatMap(({ name, ofPrograms }): [string, Column][] =>
      ofPrograms === undefined
        ? []
        : [[name, takeColumn(levelsOf(programs, ofPrograms), firstChoices(market))]],
    );
  const joined =
    added.length > 0
      ? new Table(new Map([...applicants.columns, ...added]), applicants.source)
      : applicants;
  const profiles = readProfiles(
    joined,
    found.map((columns) => columns.map(({ name }) => name)),
  );
  const groupings = profiles.groupings.map((grouping, g) => {
    const programColumns = found[g].filter(({ ofPrograms }) => ofPrograms).map(({ name }) => name);
    if (programColumns.length === 0) return grouping;
    if (found[g].length > 1) return { ...grouping, programColumns };
    const column = levelsOf(programs, found[g][0].ofPrograms as string);
    const blank = grouping.levels.indexOf(BLANK);
    const levelOfProgram = codesIn(column, grouping.levels).map((level, p) =>
      column.codes[p] < 0 ? blank : level,
    );
    return { ...grouping, programColumns, levelOfProgram };
  });
  return { ...profiles, groupings };
}
