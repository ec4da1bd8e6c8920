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

/** What is left of each outer group without the shown inner groups that lie wholly in it. */
function remainders(outer: Grouping, inner: Grouping, shown: ReadonlySet<number>): Population[] {
  const nested = new Set(
    populationsOf(inner).flatMap((profiles, level) =>
      shown.has(level) &&
      profiles.every((each) => outer.levelOf[each] === outer.levelOf[profiles[0]])
        ? [level]
        : [],
    ),
  );
  return populationsOf(outer).flatMap((profiles) => {
    const rest = profiles.filter((profile) => !nested.has(inner.levelOf[profile]));
    return rest.length > 0 && rest.length < profiles.length ? [rest] : [];
  });
}

/**
 * Chooses the groups to show. Those left out still need protection, because the total less the
 * others gives them; so does the rest of a region whose other districts are shown.
 */
export function chooseRows(profiles: Profiles): ReportRows {
  const { groupings } = profiles;
  const populations: Row[] = [{ profiles: everyone(profiles), shown: true, groupings: [] }];
  const hide = (rows: readonly Population[], from: number[]): void => {
    for (const row of rows)
      if (row.length > 0) populations.push({ profiles: row, shown: false, groupings: from });
  };
  const levels = groupings.map(populationsOf);
  const chosen = levels.map((each) => shownLevels(profiles, each));
  const shown = groupings.map(({ columns }, g) => {
    const omitted = levels[g].filter((_, level) => !chosen[g].has(level));
    // The margins of a crossed table can give its hidden cells one by one.
    hide(columns.length > 1 ? omitted : [omitted.flat()], [g]);
    return [...chosen[g]]
      .sort((a, b) => a - b)
      .map((level) => {
        const row = populations.push({ profiles: levels[g][level], shown: true, groupings: [g] });
        return { level, row: row - 1 };
      });
  });
  groupings.forEach((outer, g) =>
    groupings.forEach((inner, h) => g !== h && hide(remainders(outer, inner, chosen[h]), [g, h])),
  );
  return { profileCount: profiles.sizes.length, populations, shown };
}
