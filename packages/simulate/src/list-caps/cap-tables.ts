import { type CapRow, type ListCapResult, type Table, toTable } from "@adm/core";
import { groupRows, tableOfRows } from "@adm/core/authoring";
import { mean, quantileBands } from "@adm/core/numeric";
import { isSmall, MINIMUM_COUNT } from "../figures/small-counts";
import type { Profiles } from "../figures/populations";
import type { CapOutcome } from "./cap-outcome";

/** What the tables of a study are made from. */
export interface CapComparison {
  readonly outcomes: readonly CapOutcome[];
  readonly baseline: CapOutcome;
  /** The utility of one unit of welfare. */
  readonly perUnit: number;
}

const FIGURES = ["applicants", "change", "winners", "losers", "unplaced"] as const;
type Figures = Record<(typeof FIGURES)[number], number>;

function figuresOf(
  { utility, program }: CapOutcome,
  { baseline, perUnit }: CapComparison,
  members: Int32Array,
): Figures {
  let [total, winners, losers, unplaced] = [0, 0, 0, 0];
  for (const a of members) {
    const gain = utility[a] - baseline.utility[a];
    total += gain;
    if (gain > 0) winners++;
    if (gain < 0) losers++;
    if (program[a] < 0) unplaced++;
  }
  const n = members.length;
  return {
    applicants: n,
    change: total / n / perUnit,
    winners: winners / n,
    losers: losers / n,
    unplaced: unplaced / n,
  };
}

/** The figures of each cap and group, for the groups that are large enough to show. */
function byCode(
  comparison: CapComparison,
  codes: Int32Array,
  count: number,
): (Figures & { cap: number; code: number })[] {
  const { start, rows } = groupRows(codes, count);
  const groups = Array.from({ length: count }, (_, code) =>
    rows.subarray(start[code], start[code + 1]),
  );
  return comparison.outcomes.flatMap((outcome) =>
    groups.flatMap((members, code) =>
      members.length < MINIMUM_COUNT
        ? []
        : { cap: outcome.cap, code, ...figuresOf(outcome, comparison, members) },
    ),
  );
}

function welfareTable(comparison: CapComparison): Table<CapRow> {
  const everyone = comparison.baseline.program.map((_, a) => a);
  return toTable(
    comparison.outcomes.map((outcome) => {
      const { cap, utility, lengths, updates } = outcome;
      const { change, winners, losers, unplaced } = figuresOf(outcome, comparison, everyone);
      const fullLists = lengths.filter((length) => length === cap).length / lengths.length;
      const meanLength = mean(new Float64Array(lengths));
      return {
        cap,
        welfare: mean(utility),
        change,
        winners,
        losers,
        unplaced,
        fullLists,
        meanLength,
        ...updates,
      };
    }),
  );
}

/** The tables of a study, and the number of groups too small to show. */
export function capTables(
  comparison: CapComparison,
  ranks: Float64Array,
  bands: number,
  profiles: Profiles,
): Pick<ListCapResult, "welfare" | "byRank" | "byGroup"> & { smallGroups: number } {
  const bandCount = Math.max(1, Math.min(bands, Math.floor(ranks.length / MINIMUM_COUNT)));
  const byRank = byCode(comparison, quantileBands(ranks, bandCount), bandCount);
  let smallGroups = 0;
  const byGroup = profiles.groupings.flatMap(({ name, levels, levelOf }) => {
    const sizes = new Int32Array(levels.length);
    for (const [profile, size] of profiles.sizes.entries()) sizes[levelOf[profile]] += size;
    smallGroups += sizes.filter(isSmall).length;
    const rows = byCode(
      comparison,
      profiles.codes.map((profile) => levelOf[profile]),
      levels.length,
    );
    return rows.map((row) => ({ ...row, grouping: name, group: levels[row.code] }));
  });
  return {
    welfare: welfareTable(comparison),
    byRank: tableOfRows(
      ["cap", "band", ...FIGURES],
      byRank.map((row) => ({ ...row, band: row.code + 1 })),
    ),
    byGroup: tableOfRows(["cap", "grouping", "group", ...FIGURES], byGroup),
    smallGroups,
  };
}
