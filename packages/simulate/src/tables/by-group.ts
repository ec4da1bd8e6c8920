import type { Table } from "@adm/core";
import { groupRows, tableOfRows } from "@adm/core/authoring";
import { sum } from "@adm/core/numeric";
import { aboveSeatsIn, familiesIn, splitFamiliesIn } from "../figures/exceptions";
import { gapAmong } from "../figures/gaps";
import { FIGURE_COLUMNS, FIGURE_NAMES, figureRow } from "../figures/measures";
import type { Profiles } from "../figures/populations";
import type { Figures, Tally } from "../figures/tally";
import { PASSES, REALLY_FAILED, REALLY_PASSED } from "../predictions/predicted-scores";
import type { Findings } from "../cohort/findings";
import type {
  GroupCells,
  StudyEffectRow,
  StudyGroupRow,
  StudyParityRow,
  StudyPassMarkRow,
  StudyRankRow,
  StudyTotalRow,
} from "../figures/row-types";

const WHOM = ["policy", "grouping", "level"] as const;

/** The outcomes' columns, which only a study's own type knows by name. */
function outcomeNames({ outcomes }: Findings): never[] {
  return outcomes.map(({ name }) => name as never);
}

/** A row of figures for each level of each grouping. */
export function groupFigureRows(
  { groupings }: Profiles,
  { groups }: Tally,
  outcomes: readonly string[],
): Omit<StudyGroupRow, "policy">[] {
  return groupings.flatMap(({ name, levels }, g) =>
    levels.map((level, l) => ({ grouping: name, level, ...figureRow(groups[g][l], outcomes) })),
  );
}

/** Everyone and then each group, with the applicants in it. */
export function membersByGroup({
  codes,
  groupings,
}: Profiles): (GroupCells & { members: Int32Array })[] {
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
  return [{ grouping: null, level: null, members: codes.map((_, a) => a) }, ...groups];
}

export function totalTable(findings: Findings): Table<StudyTotalRow> {
  const outcomes = outcomeNames(findings);
  const families = familiesIn(findings.runs);
  const rows = findings.tallies().map(({ everyone }, k) => {
    const { matching, admitted, byLottery, cutoffs } = findings.runs[k];
    return {
      policy: findings.names[k],
      ...figureRow(everyone, outcomes),
      lotterySeats: sum(byLottery),
      aboveSeats: sum(aboveSeatsIn(matching, admitted) ?? []),
      splitFamilies: families ? splitFamiliesIn(families, matching).count : null,
      closedPrograms: cutoffs.filter(({ closed }) => closed).length,
    };
  });
  return tableOfRows(
    [
      "policy",
      ...FIGURE_NAMES,
      "lotterySeats",
      "aboveSeats",
      "splitFamilies",
      "closedPrograms",
      ...outcomes,
    ],
    rows,
  );
}

export function groupTable(findings: Findings): Table<StudyGroupRow> {
  const outcomes = outcomeNames(findings);
  const rows = findings.tallies().flatMap((tally, k) =>
    groupFigureRows(findings.profiles, tally, outcomes).map((row) => ({
      policy: findings.names[k],
      ...row,
    })),
  );
  return tableOfRows([...WHOM, ...FIGURE_NAMES, ...outcomes], rows);
}

export function rankTable({ names, placements, profiles }: Findings): Table<StudyRankRow> {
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

export function parityTable(findings: Findings): Table<StudyParityRow> {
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

export function passMarkTable({ names, runs, profiles }: Findings): Table<StudyPassMarkRow> {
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
          ...(pass?.compared ? crossing : { newlyPassing: null, newlyFailing: null }),
        };
      }),
    ),
  );
  return tableOfRows(
    [...WHOM, "column", "applicants", "passing", "newlyPassing", "newlyFailing"],
    rows,
  );
}

export function effectTable({
  names,
  effects,
  profiles,
  market,
  outcomes,
}: Findings): Table<StudyEffectRow> {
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
  const estimates = [
    "estimate",
    "standardError",
    "lower",
    "upper",
    "lotteryLower",
    "lotteryUpper",
  ] as const;
  return tableOfRows([...WHOM, "program", "measure", ...estimates, "noise", "verdict"], rows);
}
