import type {
  PlacementFigures,
  PolicySummary,
  StudyEffect,
  StudyGrouping,
  StudySummary,
} from "@adm/core";
import { sum } from "@adm/core/numeric";
import { version } from "../../package.json";
import { MINIMUM_COUNT } from "../disclosure/count-table";
import type { Ledger } from "../disclosure/ledger";
import { protect } from "../disclosure/protect";
import { BAND_NAMES } from "../figures/situations";
import type { Figures } from "../figures/tally";
import type { Findings } from "../cohort/findings";
import { describePolicy, listsOf } from "../policy/describe-policy";
import { publishEffect, publishMeans } from "./estimates";
import { Layout, type Reader } from "./layout";
import { layOutOfficial, layOutOutcomes, layOutPassMarks, layOutQuotas } from "./marks";
import { noticesOf } from "./notices";
import { layOutPlacements, publishParity } from "./placements";
import { layOutPrograms, listedPrograms } from "./programs";
import { spreadOf } from "./rounding";

type PolicyFigures = Omit<PolicySummary, "parity" | "effects">;

function layOutSizes(layout: Layout): Reader<Pick<StudySummary, "applicants" | "groupings">> {
  const read = layout.table({
    name: "applicants",
    policy: 0,
    populations: layout.allRows,
    categoryCount: 1,
    categoryOf: () => 0,
    measures: [{ categories: [0], weight: 10 }],
    edits: [],
  });
  return (ledger) => ({
    applicants: read(ledger, 0),
    groupings: layout.findings.profiles.groupings.map(
      ({ name, columns, levels }, g): StudyGrouping => {
        const shown = layout.rows.shown[g];
        return {
          name,
          columns,
          levels: shown.map(({ level, row }) => ({
            level: levels[level],
            applicants: read(ledger, 0, row),
          })),
          incomplete: shown.length < levels.length,
        };
      },
    ),
  });
}

function layOutPolicy(
  layout: Layout,
  k: number,
  listed: readonly number[],
  spreads: readonly number[],
): Reader<PolicyFigures> {
  const { names, runs, tallies } = layout.findings;
  const run = runs[k];
  const placements = layOutPlacements(layout, k);
  const programs = layOutPrograms(layout, k, listed);
  const lottery = layout.flagged("lottery", k, run.byLottery);
  const quotas = layOutQuotas(layout, k);
  const passMarks = layOutPassMarks(layout, k);
  const exact = spreads.length > 0 ? tallies()[k] : undefined;
  const figures = (ledger: Ledger, row: number, counted?: Figures): PlacementFigures => ({
    ...placements(ledger, row),
    outcomes: counted ? publishMeans(counted, spreads) : [],
  });
  return (ledger) => ({
    name: names[k],
    rules: describePolicy(run),
    lists: listsOf(run),
    seats: sum(run.matching.market.seats),
    everyone: figures(ledger, 0, exact?.everyone),
    groups: layout.rows.shown.map((levels, g) =>
      levels.map(({ level, row }) => figures(ledger, row, exact?.groups[g][level])),
    ),
    lotterySeats: lottery(ledger),
    quotas: quotas(ledger),
    passMarks: passMarks(ledger),
    ...programs(ledger),
  });
}

function effectsOf(
  { findings, rows }: Layout,
  policy: number,
  compared: readonly PolicyFigures[],
  spreads: readonly number[],
): StudyEffect[] {
  return findings.effects.flatMap((effect) => {
    if (effect.policy !== policy || effect.program !== undefined) return [];
    const { grouping: g, level, outcome } = effect;
    const position =
      g === undefined ? 0 : rows.shown[g].findIndex((shown) => shown.level === level);
    if (position < 0) return [];
    const figures = compared.map(({ everyone, groups }) =>
      g === undefined ? everyone : groups[g][position],
    );
    const published = publishEffect(effect, figures, spreads);
    if (!published) return [];
    const grouping = g === undefined ? undefined : findings.profiles.groupings[g];
    return {
      ...published,
      ...(outcome !== undefined && { outcome: findings.outcomes[outcome].name }),
      ...(grouping && { group: { grouping: grouping.name, level: grouping.levels[level ?? 0] } }),
    };
  });
}

/** The aggregates of a study that may be published. */
export function publish(findings: Findings): StudySummary {
  const { cohort, market, seed, generated, runs, placements, uncertainty } = findings;
  const layout = new Layout(findings);
  const listed = listedPrograms(findings);
  const spreads = findings.outcomes.map((_, o) =>
    Math.max(...placements.map(({ outcomes }) => spreadOf(outcomes[o]) || 0)),
  );
  const readSizes = layOutSizes(layout);
  const readPolicies = runs.map((_, k) => layOutPolicy(layout, k, listed, spreads));
  const readOfficial = layOutOfficial(layout);
  const readOutcomes = layOutOutcomes(layout);
  const ledger = protect(layout.people, layout.rows, layout.tables);

  const sizes = readSizes(ledger);
  const figures = readPolicies.map((read) => read(ledger));
  const summary = {
    generated,
    provenance: { digest: cohort.digest(), seed, version },
    minimumCount: MINIMUM_COUNT,
    ...sizes,
    applications: market.program.length,
    programCount: market.programIds.length,
    rankBands: BAND_NAMES,
    policies: figures.map((policy, k) => ({
      ...policy,
      parity: sizes.groupings.map(({ levels }, g) => publishParity(levels, policy.groups[g])),
      effects: effectsOf(layout, k, [figures[0], policy], spreads),
    })),
    ...readOfficial(ledger),
    outcomes: readOutcomes(ledger),
    ...(uncertainty && { uncertainty }),
  };
  return { ...summary, notices: noticesOf(summary, findings) };
}
