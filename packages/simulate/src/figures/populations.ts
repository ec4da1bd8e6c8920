import { AdmError, type Table, type TextColumn } from "@adm/core";
import { crossLevels, labelColumn, levelsOf, plural, quote } from "@adm/core/authoring";

export const BLANK = "(blank)";
const MOST_GROUPS = 2_000;

/** A division of the applicants by one column or by several crossed. */
export interface Grouping {
  readonly name: string;
  readonly columns: readonly string[];
  /** Those of the columns that belong to the programs, and so describe each applicant's first choice. */
  readonly programColumns?: readonly string[];
  readonly levels: readonly string[];
  /** For a grouping by one column of the programs: each program's level, or −1 if nobody puts such a program first. */
  readonly levelOfProgram?: Int32Array;
  /** The level of each profile. */
  readonly levelOf: Int32Array;
}

/** Applicants who agree in every group column share a *profile*, and so belong to the same groups. */
export interface Profiles {
  /** The profile of each applicant. */
  readonly codes: Int32Array;
  /** How many applicants have each profile. */
  readonly sizes: Int32Array;
  readonly groupings: readonly Grouping[];
}

/** A set of applicants about whom figures are given, as its profiles. */
export type Population = readonly number[];

function levelsWithBlank(applicants: Table, name: string): TextColumn {
  const { codes, labels } = levelsOf(applicants, name);
  if (!codes.includes(-1)) return labelColumn(codes, labels);
  const all = labels.includes(BLANK) ? labels : [...labels, BLANK];
  const blank = all.indexOf(BLANK);
  return labelColumn(
    codes.map((code) => (code < 0 ? blank : code)),
    all,
  );
}

/** Reads the group columns. Each entry of `groups` is the columns of one grouping. */
export function readProfiles(applicants: Table, groups: readonly (readonly string[])[]): Profiles {
  const read = new Map(groups.flat().map((name) => [name, levelsWithBlank(applicants, name)]));
  const { codes, firstRows } = crossLevels([...read.values()], applicants.rowCount);
  const sizes = new Int32Array(firstRows.length);
  for (let row = 0; row < codes.length; row++) sizes[codes[row]]++;

  const groupings = groups.map((columns): Grouping => {
    const byProfile = columns.map((name) => {
      const column = read.get(name) as TextColumn;
      return { ...column, codes: firstRows.map((row) => column.codes[row]) };
    });
    const crossed = crossLevels(byProfile, firstRows.length);
    const name = columns.join(" × ");
    if (crossed.firstRows.length > MOST_GROUPS) {
      const found = plural(crossed.firstRows.length, "group");
      const message = `${quote(name)} makes ${found}, and the limit is ${MOST_GROUPS}. Group by a category, or put its values in bands first.`;
      throw new AdmError("limit-exceeded", message);
    }
    const levels = Array.from(crossed.firstRows, (profile) =>
      byProfile.map((column) => column.labels[column.codes[profile]]).join(" × "),
    );
    return { name, columns, levels, levelOf: crossed.codes };
  });
  return { codes, sizes, groupings };
}

/** The population of each of a grouping's levels. */
export function populationsOf({ levels, levelOf }: Grouping): number[][] {
  const populations = levels.map((): number[] => []);
  levelOf.forEach((level, profile) => populations[level].push(profile));
  return populations;
}

/** How many applicants a population has. */
export function sizeOf({ sizes }: Profiles, population: Population): number {
  return population.reduce((size, profile) => size + sizes[profile], 0);
}
