// One code path makes both summaries. The veil alone decides whether a figure is exact or blurred.
import type { PolicySummary, StudySummary } from "@adm/core";
import { STUDY_PHRASES, wordingOf } from "@adm/core/authoring";
import { sum } from "@adm/core/numeric";
import { version } from "../../package.json";
import type { Findings } from "../cohort/findings";
import { cellOfFlags, cellsBy, keyWith } from "../disclosure/cells";
import { publicDigest } from "../disclosure/secret";
import { cellKeyVeil, noVeil, type Veil } from "../disclosure/veil";
import { BAND_NAMES } from "../figures/situations";
import { MINIMUM_COUNT } from "../figures/small-counts";
import { describePolicy, listsOf } from "../policy/describe-policy";
import { displacementsOf, parityOf, segregationOf } from "./between-groups";
import { causalOutcomesIn, withoutCausal } from "./causal-outcomes";
import { crossing, type Sources, sourcesOf } from "./divisions";
import { effectsOf, isRedrawn, type PublishedPolicy } from "./estimates";
import { countWhere, outcomesOf, passMarksUnder, quotasUnder } from "./marks";
import { exchangesOf, moversUnder } from "./movement";
import { exceptionsUnder } from "./exceptions";
import { agreementOf } from "./official";
import { noticesOf } from "./notices";
import { type Published, placementsUnder } from "./placements";
import { type Listing, listPrograms, programsUnder } from "./programs";

/** Adds to each group by a column of the programs the people who are placed at such programs. */
function withIntake(
  { findings, veil, divisions }: Sources,
  policy: number,
  g: number,
  groups: Published[],
): Published[] {
  const { levelOfProgram } = findings.profiles.groupings[g];
  if (!levelOfProgram) return groups;
  const { rowOfLevel, rows } = divisions[g];
  const { program, market } = findings.runs[policy].matching;
  const rowOf = levelOfProgram.map((level) => rowOfLevel[level] ?? rows - 1);
  const intake = cellsBy(
    veil.keys,
    program.map((p) => rowOf[p] ?? -1),
    rows,
  );
  const seats = new Float64Array(rows);
  for (const [p, row] of rowOf.entries()) seats[row] += market.seats[p];
  return groups.map(({ figures, key }, row) => ({
    figures: { ...figures, intake: veil.count(intake.at(row), seats[row]) },
    key,
  }));
}

function peopleUnder(sources: Sources, policy: number): PublishedPolicy {
  const figuresOf = placementsUnder(sources, policy);
  const { byLottery, matching } = sources.findings.runs[policy];
  return {
    everyone: figuresOf(sources.everyone)[0],
    groups: sources.divisions.map((division, g) =>
      withIntake(sources, policy, g, figuresOf(division).slice(0, division.grouping.levels.length)),
    ),
    lotterySeats: sources.veil.count(
      cellOfFlags(sources.veil.keys, byLottery),
      sum(matching.market.seats),
    ),
  };
}

function summarizePolicy(
  sources: Sources,
  policy: number,
  people: PublishedPolicy,
  listing: Listing,
): Omit<PolicySummary, "rules" | "effects"> {
  const { findings, veil, divisions } = sources;
  const run = findings.runs[policy];
  const { program, market } = run.matching;
  const groups = people.groups.map((rows) => rows.map(({ figures }) => figures));
  const byGroup = divisions.map(crossing(sources, program, market.programIds.length));
  const movers = moversUnder(sources, policy);
  const exchanges = divisions.length > 0 ? exchangesOf(sources, policy, movers) : [];
  const hashes = findings.cohort.programHashes();
  return {
    name: findings.names[policy],
    lists: listsOf(run),
    seats: sum(market.seats),
    everyone: people.everyone.figures,
    groups,
    parity: divisions.map((division, g) => parityOf(veil, division, groups[g])),
    segregation: byGroup.map((cells, g) => segregationOf(veil, cells, hashes, groups[g])),
    displacements: divisions.map((division) => displacementsOf(veil, division, exchanges)),
    lotterySeats: people.lotterySeats,
    ...exceptionsUnder(sources, policy),
    quotas: quotasUnder(sources, policy),
    passMarks: passMarksUnder(sources, policy),
    ...programsUnder(sources, policy, listing, movers, byGroup),
  };
}

function summarize(findings: Findings, veil: Veil): StudySummary {
  const { cohort, market, seed, secret, generated, runs, uncertainty } = findings;
  const sources = sourcesOf(withoutCausal(findings), veil);
  const listing = listPrograms(sources);
  const people = runs.map((_, k) => peopleUnder(sources, k));
  const redrawn = isRedrawn(sources, people);
  const effects = effectsOf(sources, people, redrawn);
  const applicants = countWhere(sources, () => true);
  const word = wordingOf(STUDY_PHRASES, "en-US", false);
  const summary = {
    ...(veil.blur ? { blur: veil.blur } : { confidential: true as const }),
    generated,
    provenance: { digest: publicDigest(secret(), cohort.digest()), seed, version },
    minimumCount: veil.blur ? MINIMUM_COUNT : 1,
    applicants,
    applications: veil.count({
      people: market.program.length,
      key: keyWith(market.program.length, 2),
    }),
    programCount: market.programIds.length,
    rankBands: BAND_NAMES,
    groupings: sources.divisions.map(({ grouping }) => grouping),
    policies: runs.map((run, k) => ({
      ...summarizePolicy(sources, k, people[k], listing),
      rules: describePolicy(run).map((phrases) => {
        const [label, ...clauses] = phrases.map(word);
        return { label, text: clauses.join("; "), phrases };
      }),
      effects: effects[k],
    })),
    ...agreementOf(sources),
    outcomes: outcomesOf(sources),
    ...causalOutcomesIn(sources),
    ...(uncertainty && { uncertainty: { ...uncertainty, redrawn } }),
  };
  return { ...summary, notices: noticesOf(summary, sources) };
}

/** The aggregates of a study that may be published. */
export function publicSummary(findings: Findings): StudySummary {
  return summarize(findings, cellKeyVeil(findings.secret(), findings.cohort.applicantHashes()));
}

/** The same aggregates, exact. */
export function internalSummary(findings: Findings): StudySummary {
  return summarize(findings, noVeil(findings.market.applicantIds.length));
}
