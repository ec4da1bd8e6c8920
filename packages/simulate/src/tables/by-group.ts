import type { Table } from "@adm/core";
import { groupRows } from "@adm/core/authoring";
import { sum } from "@adm/core/numeric";
import { gapAmong } from "../figures/gaps";
import { FIGURE_COLUMNS, figureRow } from "../figures/measures";
import type { Profiles } from "../figures/populations";
import type { Figures, Tally } from "../figures/tally";
import { PASSES, REALLY_FAILED, REALLY_PASSED } from "../predictions/predicted-scores";
import type { Findings } from "../cohort/findings";
import { tableOfRows, type TableRow } from "./rows";

const WHOM = ["policy", "grouping", "level"];

function outcomeNames({ outcomes }: Findings): string[] {
  return outcomes.map(({ name }) => name);
}

/** A row of figures for each level of each grouping. */
export function groupFigureRows(
  { groupings }: Profiles,
  { groups }: Tally,
  outcomes: readonly string[],
): TableRow[] {
  return groupings.flatMap(({ name, levels }, g) =>
    levels.map((level, l) => ({ grouping: name, level, ...figureRow(groups[g][l], outcomes) })),
  );
}

/** Everyone and then each group, with the applicants in it. */
export function membersByGroup({
  codes,
  groupings,
}: Profiles): { grouping?: string; level?: string; members: Int32Array }[] {
  const groups = groupings.flatMap(({ name, levels, levelOf }) => {
    const { start, rows } = groupRows(
      codes.map((profile) => levelOf[profile]),
      levels.length,
    );
    return levels.map((level, l) => ({
      grouping: name,
      level,
      members: rows.subarray(start[l], start[l + 1]),
    }));
  });
  return [{ members: codes.map((_, a) => a) }, ...groups];
}

export function totalTable(findings: Findings): Table {
  const outcomes = outcomeNames(findings);
  const rows = findings.tallies().map(({ everyone }, k) => ({
    policy: findings.names[k],
    ...figureRow(everyone, outcomes),
    lotterySeats: sum(findings.runs[k].byLottery),
  }));
  return tableOfRows(["policy", ...Object.keys(FIGURE_COLUMNS), "lotterySeats", ...outcomes], rows);
}

export function groupTable(findings: Findings): Table {
  const outcomes = outcomeNames(findings);
  const rows = findings.tallies().flatMap((tally, k) =>
    groupFigureRows(findings.profiles, tally, outcomes).map((row) => ({
      policy: findings.names[k],
      ...row,
    })),
  );
  return tableOfRows([...WHOM, ...Object.keys(FIGURE_COLUMNS), ...outcomes], rows);
}

export function rankTable({ names, placements, profiles }: Findings): Table {
  const groups = membersByGroup(profiles);
  const rows = placements.flatMap(({ rank }, k) =>
    groups.flatMap(({ members, ...whom }) => {
      const counts = new Map<number, number>();
      for (const a of members) counts.set(rank[a], (counts.get(rank[a]) ?? 0) + 1);
      return [...counts]
        .sort(([x], [y]) => (x || Infinity) - (y || Infinity))
        .map(([at, people]) => ({
          policy: names[k],
          ...whom,
          rank: at || null,
          people,
          share: people / members.length,
        }));
    }),
  );
  return tableOfRows([...WHOM, "rank", "people", "share"], rows);
}

export function parityTable(findings: Findings): Table {
  const measures: [string, (figures: Figures) => number][] = [
    ...(["placedShare", "firstChoiceShare", "meanRank"] as const).map(
      (name): [string, (figures: Figures) => number] => [name, FIGURE_COLUMNS[name]],
    ),
    ...outcomeNames(findings).map((name, o): [string, (figures: Figures) => number] => [
      name,
      ({ outcomes }) => outcomes[o],
    ]),
  ];
  const rows = findings.tallies().flatMap(({ groups }, k) =>
    findings.profiles.groupings.flatMap(({ name, levels }, g) =>
      measures.map(([measure, valueOf]) => {
        const { gap, highest, lowest } = gapAmong(groups[g], valueOf);
        const ratio = highest < 0 ? NaN : valueOf(groups[g][lowest]) / valueOf(groups[g][highest]);
        return {
          policy: findings.names[k],
          grouping: name,
          measure,
          gap,
          ratio,
          highest: levels[highest],
          lowest: levels[lowest],
        };
      }),
    ),
  );
  return tableOfRows(["policy", "grouping", "measure", "gap", "ratio", "highest", "lowest"], rows);
}

export function passMarkTable({ names, runs, profiles }: Findings): Table {
  const groups = membersByGroup(profiles);
  const rows = runs.flatMap(({ predicted }, k) =>
    predicted.flatMap(({ column, pass }) =>
      (pass ? groups : []).map(({ members, ...whom }) => {
        const count = (bits: number, mask = bits): number =>
          members.filter((a) => ((pass?.marks[a] ?? 0) & mask) === bits).length;
        const crossing = {
          newlyPassing: count(PASSES | REALLY_FAILED),
          newlyFailing: count(REALLY_PASSED, REALLY_PASSED | PASSES),
        };
        return {
          policy: names[k],
          ...whom,
          column,
          applicants: members.length,
          passing: count(PASSES),
          ...(pass?.compared && crossing),
        };
      }),
    ),
  );
  return tableOfRows(
    [...WHOM, "column", "applicants", "passing", "newlyPassing", "newlyFailing"],
    rows,
  );
}

export function effectTable({ names, effects, profiles, market, outcomes }: Findings): Table {
  const rows = effects.map(
    ({
      policy,
      grouping = -1,
      level = -1,
      program = -1,
      outcome = -1,
      lottery,
      cohort,
      ...effect
    }) => ({
      ...effect,
      ...cohort,
      policy: names[policy],
      grouping: profiles.groupings[grouping]?.name,
      level: profiles.groupings[grouping]?.levels[level],
      program: market.programIds[program],
      measure: outcomes[outcome]?.name ?? effect.measure,
      lotteryLower: lottery.lower,
      lotteryUpper: lottery.upper,
    }),
  );
  const estimates = ["estimate", "standardError", "lower", "upper", "lotteryLower", "lotteryUpper"];
  return tableOfRows([...WHOM, "program", "measure", ...estimates, "noise", "verdict"], rows);
}
