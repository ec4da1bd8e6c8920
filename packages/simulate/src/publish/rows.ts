import { MINIMUM_COUNT, type Rows } from "../disclosure/count-table";
import {
  everyone,
  type Grouping,
  type Population,
  populationsOf,
  type Profiles,
  sizeOf,
} from "../figures/populations";

const MOST_SHOWN = 60;

interface Row {
  readonly profiles: Population;
  readonly shown: boolean;
  /** The groupings whose figures give this row's. */
  readonly groupings: readonly number[];
}

/** The populations of a report, and those that a reader can get from them. */
export interface ReportRows extends Rows {
  readonly populations: readonly Row[];
  /** For each grouping, the levels that are shown and the row of each. */
  readonly shown: readonly (readonly { readonly level: number; readonly row: number }[])[];
}

function shownLevels(profiles: Profiles, populations: readonly Population[]): Set<number> {
  const sizes = populations.map((population) => sizeOf(profiles, population));
  const large = [...sizes.keys()].filter((level) => sizes[level] >= MINIMUM_COUNT);
  return new Set(large.sort((a, b) => sizes[b] - sizes[a]).slice(0, MOST_SHOWN));
}

/** The level that holds all of a population, or −1. */
function levelHolding({ levelOf }: Grouping, population: Population): number {
  const level = levelOf[population[0]];
  return population.every((profile) => levelOf[profile] === level) ? level : -1;
}

/** A grouping's populations, and which of them are shown. */
interface Division {
  readonly grouping: Grouping;
  readonly levels: readonly Population[];
  readonly shown: ReadonlySet<number>;
}

/** The omitted groups, merged where the same shown groups hold them: a reader gets only their sum. */
function omitted({ levels, shown }: Division, divisions: readonly Division[]): Population[] {
  const merged = new Map<string, Population[]>();
  levels.forEach((population, level) => {
    if (shown.has(level)) return;
    const holders = divisions.map((other) => {
      const holder = levelHolding(other.grouping, population);
      return other.shown.has(holder) ? holder : -1;
    });
    const alike = merged.get(holders.join()) ?? [];
    merged.set(holders.join(), alike);
    alike.push(population);
  });
  return Array.from(merged.values(), (alike) => alike.flat());
}

/** What is left of each shown outer group without the shown inner groups that lie wholly in it. */
function remainders(outer: Division, inner: Division): Population[] {
  const nested = new Set(
    [...inner.shown].filter((level) => levelHolding(outer.grouping, inner.levels[level]) >= 0),
  );
  return [...outer.shown].flatMap((level) => {
    const rest = outer.levels[level].filter(
      (profile) => !nested.has(inner.grouping.levelOf[profile]),
    );
    return rest.length > 0 && rest.length < outer.levels[level].length ? [rest] : [];
  });
}

/**
 * Chooses the groups to show. Those left out still need protection, because the total less the
 * others gives them; so does the rest of a region whose other districts are shown.
 */
export function chooseRows(profiles: Profiles): ReportRows {
  const divisions = profiles.groupings.map((grouping): Division => {
    const levels = populationsOf(grouping);
    return { grouping, levels, shown: shownLevels(profiles, levels) };
  });
  const populations: Row[] = [{ profiles: everyone(profiles), shown: true, groupings: [] }];
  const add = (population: Population, shown: boolean, groupings: number[]): number =>
    populations.push({ profiles: population, shown, groupings }) - 1;
  const shown = divisions.map(({ levels, shown: chosen }, g) =>
    [...chosen]
      .sort((a, b) => a - b)
      .map((level) => ({ level, row: add(levels[level], true, [g]) })),
  );
  divisions.forEach((outer, g) => {
    for (const rest of omitted(outer, divisions)) add(rest, false, [g]);
    divisions.forEach((inner, h) => {
      for (const rest of g === h ? [] : remainders(outer, inner)) add(rest, false, [g, h]);
    });
  });
  return { profileCount: profiles.sizes.length, populations, shown };
}
