import type { PolicySummary, ProgramFigures } from "@adm/core";
import { matchColumn, textAt } from "@adm/core/authoring";
import { quantiles, roundStep, roundToStep } from "@adm/core/numeric";
import { type Cells, cellOfFlags, cellsBy } from "../disclosure/cells";
import { byProgramId } from "../figures/movement";
import type { Sources } from "./divisions";
import { flowsOf, type Movers, turnoverOf } from "./movement";
import { detailsUnder } from "./program-details";

/** A public summary shows a program, or its cutoff, where at least this many are admitted. */
const FEWEST_ADMITTED = 10;
const MOST_REPRESENTED_GROUPS = 60;

/** The programs that a summary shows, and every program's published intake under each policy. */
export interface Listing {
  readonly listed: readonly number[];
  readonly admitted: readonly (readonly number[])[];
}

/** Chooses the programs to show by their seats and published intakes alone, those with most seats first. */
export function listPrograms({ findings: { market, runs }, veil }: Sources): Listing {
  const programs = [...market.programIds.keys()];
  const seats = runs.map(({ matching }) => matching.market.seats);
  const admitted = runs.map(({ matching }, k) => {
    const cells = cellsBy(veil.keys, matching.program, programs.length);
    return programs.map((p) => veil.count(cells.at(p), seats[k][p]));
  });
  const isShown = (p: number): boolean =>
    !veil.blur || admitted.some((counts, k) => Math.min(counts[p], seats[k][p]) >= FEWEST_ADMITTED);
  const byId = byProgramId(market.programIds);
  const listed = programs.filter(isShown).sort((p, q) => seats[0][q] - seats[0][p] || byId(p, q));
  return { listed, admitted };
}

/** A twentieth of the cutoffs' spread, and at least five times the last digit that they are written to. */
function cutoffStepOf(cutoffs: readonly number[]): number {
  const known = Float64Array.from(cutoffs.filter(Number.isFinite));
  const [lower, upper] = quantiles(known, [0.25, 0.75]);
  const digit = [1, 0.1, 0.01, 0.001].find((unit) =>
    known.every((cutoff) => Math.abs(cutoff / unit - Math.round(cutoff / unit)) < 1e-6),
  );
  return roundStep(Math.max((upper - lower) / 20 || Math.abs(upper) / 100, 5 * (digit ?? 0)));
}

/** The cutoffs of the listed programs. Each is one person's score, so a public one is rounded toward the worse scores. */
function cutoffsOf(
  { findings: { runs }, veil }: Sources,
  policy: number,
  { listed, admitted }: Listing,
): { cutoffs: (number | null)[]; tiers: (string | undefined)[]; cutoffStep: number } {
  const { matching, cutoffs: exact, cutoffQuota } = runs[policy];
  const { program, quota, market } = matching;
  const ranked =
    quota &&
    cellsBy(
      veil.keys,
      program.map((p, a) => (quota[a] === cutoffQuota ? p : -1)),
      exact.length,
    );
  const shown = listed.map((p) => {
    const among = ranked ? veil.count(ranked.at(p)) : admitted[policy][p];
    const enough = !veil.blur || Math.min(among, market.seats[p]) >= FEWEST_ADMITTED;
    return enough ? exact[p] : undefined;
  });
  const scores = shown.map((each) => each?.cutoff ?? NaN);
  const cutoffStep = veil.blur ? cutoffStepOf(scores) : 0;
  const round =
    (market.quotas?.[cutoffQuota] ?? market).priority?.first === "lowest" ? Math.ceil : Math.floor;
  const cutoffs = scores.map((cutoff) => {
    if (!Number.isFinite(cutoff)) return null;
    return veil.blur ? roundToStep(cutoff, cutoffStep, round) : cutoff;
  });
  return { cutoffs, tiers: shown.map((each) => each?.tier), cutoffStep };
}

/** Where programs have one seat, a count of full ones is a count of people, so it is blurred as one. */
function countFull(
  { findings: { runs }, veil }: Sources,
  policy: number,
  hashes: Int32Array,
): number {
  const { admitted, matching } = runs[policy];
  const { seats } = matching.market;
  const full = new Uint8Array(seats.length);
  for (let p = 0; p < full.length; p++)
    full[p] = Number(admitted[p] > 0 && admitted[p] >= seats[p]);
  return veil.count(cellOfFlags(hashes, full), full.length);
}

/** All that a summary says of one policy's programs. `byGroup` has each division's rows by program. */
export function programsUnder(
  sources: Sources,
  policy: number,
  listing: Listing,
  movers: Movers,
  byGroup: readonly Cells[],
): Pick<PolicySummary, "programs" | "fullPrograms" | "cutoffStep" | "flows"> {
  const { findings, veil, divisions } = sources;
  const { market, runs, cohort } = findings;
  const { programs: table } = cohort.tables;
  const names = table.columns.get(matchColumn(table, "name") ?? "name");
  const [seats, seatsBefore] = [policy, 0].map((k) => runs[k].matching.market.seats);
  const { cutoffs, tiers, cutoffStep } = cutoffsOf(sources, policy, listing);
  const { entered, left } = turnoverOf(movers, market.programIds.length);
  const details = veil.blur ? undefined : detailsUnder(findings, policy, movers);
  const representationAt = (p: number): number[][] =>
    divisions.map(({ grouping: { levels } }, g) =>
      levels.length > MOST_REPRESENTED_GROUPS
        ? []
        : levels.map((_, row) => veil.count(byGroup[g].at(row, p))),
    );

  const programs = listing.listed.map((p, position): ProgramFigures => {
    const admitted = listing.admitted[policy][p];
    const name = names && textAt(names, p);
    const isLarge = veil.isEnough(admitted, veil.blur?.smallestGroup ?? 0);
    // Every program has every key, since code that meets one shape after another is compiled anew each time.
    return {
      program: market.programIds[p],
      seats: seats[p],
      admitted,
      cutoff: cutoffs[position],
      name: name || undefined,
      tier: tiers[position],
      closed: runs[policy].cutoffs[p].closed || undefined,
      turnover:
        policy > 0
          ? {
              entered: veil.count(entered.at(p), seats[p]),
              left: veil.count(left.at(p), seatsBefore[p]),
            }
          : undefined,
      representation: isLarge && divisions.length > 0 ? representationAt(p) : undefined,
      details: details?.(p),
    };
  });
  return {
    programs,
    fullPrograms: countFull(sources, policy, cohort.programHashes()),
    cutoffStep,
    flows: flowsOf(sources, policy, movers, listing.listed),
  };
}
