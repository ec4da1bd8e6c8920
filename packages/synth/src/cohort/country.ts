/** A region with its share of the population and its center, in kilometers. */
export interface Region {
  readonly name: string;
  readonly share: number;
  readonly x: number;
  readonly y: number;
}

/** A field of study. */
export interface Field {
  readonly name: string;
  /** Its share of programs and of applicants' favorites. */
  readonly share: number;
  /** The log odds, against the average field, that a woman favors it. */
  readonly women: number;
  /** How selective its programs are, in standard deviations. */
  readonly prestige: number;
  readonly science: boolean;
}

/** Majors and institutions that combine into programs. Prestige is in standard deviations. */
export interface Bundles {
  readonly majors: number;
  /** The standard deviations of the log size of a major, and of an institution. */
  readonly majorSpread: number;
  readonly institutionSpread: number;
  /** A major's prestige is these multiples of its field's prestige and of its standardized log size. */
  readonly fieldPrestige: number;
  readonly sizePrestige: number;
  /** How much of a program's prestige is neither its major's nor its institution's. */
  readonly ownPrestige: number;
  /** How fast the log of a program's seats falls with its prestige. */
  readonly scarcity: number;
}

/** A country's people, places and programs. Counts hold at the preset's own `size`. */
export interface Country {
  readonly size: number;
  readonly programs: number;
  readonly institutions: number;
  /** What the `programs` table calls its column of institutions. */
  readonly institutionColumn: string;
  /** Where a program is one major at one institution, how the two sides are drawn. */
  readonly bundles?: Bundles;
  readonly seatsPerApplicant: number;
  readonly listCap: number;
  readonly femaleShare: number;
  readonly regions: readonly Region[];
  /** The standard deviation of cities around their region's center, in kilometers. */
  readonly spread: number;
  /** The distance at which a program's appeal falls to a quarter, in kilometers. */
  readonly reach: number;
  readonly fields: readonly Field[];
  /** The share of choices that an applicant with no other concern would spend in the favorite field. */
  readonly loyalty: number;
}

/** Fields from rows of name, share, women, prestige and science. */
export function fieldsOf(
  rows: readonly (readonly [string, number, number, number, boolean])[],
): Field[] {
  return rows.map(([name, share, women, prestige, science]) => ({
    name,
    share,
    women,
    prestige,
    science,
  }));
}

/** Regions from rows of name, share, x and y. */
export function regionsOf(rows: readonly (readonly [string, number, number, number])[]): Region[] {
  return rows.map(([name, share, x, y]) => ({ name, share, x, y }));
}
