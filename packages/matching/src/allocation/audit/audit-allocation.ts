import { type Data, type Market, type Matching, type Table } from "@adm/core";
import {
  checked,
  formatNumber,
  labelColumn,
  numberColumn,
  optionsSchema,
  plural,
  Printable,
  tableOf,
  textColumn,
} from "@adm/core/authoring";
import { rankOf } from "../market/market-tables";
import { requireMarket } from "../market/options";
import { quotaColumn } from "../results/columns";
import { allocate, type Allocation, allocationEntries } from "../rounds/allocate";
import { listBlockingPairs } from "../results/blocking-pairs";
import { Standing } from "../results/standing";
import { readSeating } from "./official-seating";

/** The programs, hard quotas and shared caps that admit more than their seats. */
function overfilled({ market, quotas, admitted, seats, capAdmitted }: Standing): Table {
  const rows: { limit: string; p: number; name: string; seats: number; admitted: number }[] = [];
  market.seats.forEach((total, p) => {
    const first = p * quotas.length;
    const count = quotas.reduce((sum, _, k) => sum + admitted[first + k], 0);
    if (count > total)
      rows.push({ limit: "program", p, name: market.programIds[p], seats: total, admitted: count });
    market.quotas?.forEach(({ name }, k) => {
      const pool = first + k;
      if (admitted[pool] > seats[pool])
        rows.push({ limit: "quota", p, name, seats: seats[pool], admitted: admitted[pool] });
    });
  });
  market.sharedCaps?.forEach(({ name, seats }, cap) => {
    if (capAdmitted[cap] > seats)
      rows.push({ limit: "shared cap", p: -1, name, seats, admitted: capAdmitted[cap] });
  });
  return tableOf({
    program: labelColumn(
      rows.map(({ p }) => p),
      market.programIds,
    ),
    limit: textColumn(rows.map(({ limit }) => limit)),
    name: textColumn(rows.map(({ name }) => name)),
    seats: numberColumn(rows.map((row) => row.seats)),
    admitted: numberColumn(rows.map((row) => row.admitted)),
  });
}

/** The placements that no rule allows. */
function irregular(standing: Standing): Table {
  const { market, seating } = standing;
  const { choice, program, quota } = seating;
  const placed = choice
    .map((_, a) => a)
    .filter((a) => program[a] >= 0 && Number.isNaN(standing.scoreOf(a)));
  const reasonOf = (a: number): number =>
    choice[a] < 0 ? 0 : choice[a] - market.listStart[a] >= (market.listCap ?? Infinity) ? 1 : 2;
  return tableOf({
    applicant: labelColumn(placed, market.applicantIds),
    program: labelColumn(
      placed.map((a) => program[a]),
      market.programIds,
    ),
    quota: quotaColumn(market, quota && placed.map((a) => quota[a])),
    reason: labelColumn(placed.map(reasonOf), ["not listed", "list cap", "ineligible"]),
  });
}

function differences({ market, seating }: Standing, ours: Matching): Table {
  const differing = ours.program
    .map((_, a) => a)
    .filter((a) => ours.program[a] !== seating.program[a]);
  const ranks = (choice: Int32Array): Float64Array =>
    Float64Array.from(differing, (a) => (choice[a] < 0 ? NaN : rankOf(market, a, choice[a])));
  return tableOf({
    applicant: labelColumn(differing, market.applicantIds),
    official: labelColumn(
      differing.map((a) => seating.program[a]),
      market.programIds,
    ),
    officialRank: numberColumn(ranks(seating.choice)),
    ours: labelColumn(
      differing.map((a) => ours.program[a]),
      market.programIds,
    ),
    ourRank: numberColumn(ranks(ours.choice)),
  });
}

/** How an official allocation stands against the market's rules. */
export class AllocationAudit extends Printable {
  readonly applicants: number;
  /** The applicants that the official table leaves out, who count as unplaced. */
  readonly absent: number;
  /** The applicants with an official place. */
  readonly placed: number;
  /** Those whose official place is their first choice. */
  readonly firstChoice: number;
  /** The applicants whose result is the same in ours, with the unplaced. */
  readonly agreed: number;
  /** `agreed` as a share of all applicants. */
  readonly agreement: number;
  /** The share of official places that ours gives too. */
  readonly offersReproduced: number;
  /** As {@link blockingPairs} lists them. */
  readonly blockingPairs: Table;
  /** `program`, `limit` (a program, quota or shared cap), its `name`, `seats` and `admitted`. */
  readonly overfilled: Table;
  /** `applicant`, `program`, any `quota`, and `reason`: not listed, past the list cap, or ineligible. */
  readonly irregular: Table;
  /** `applicant`, `official`, `officialRank`, `ours` and `ourRank`, where the programs differ. */
  readonly differences: Table;

  constructor(
    official: Standing,
    absent: number,
    readonly ours: Matching,
  ) {
    super();
    const { choice, program } = official.seating;
    const count = (test: (a: number) => boolean): number =>
      program.reduce((sum, _, a) => sum + Number(test(a)), 0);
    this.blockingPairs = listBlockingPairs(official);
    this.overfilled = overfilled(official);
    this.irregular = irregular(official);
    this.differences = differences(official, ours);
    this.applicants = program.length;
    this.absent = absent;
    this.placed = count((a) => program[a] >= 0);
    this.firstChoice = count((a) => choice[a] >= 0 && rankOf(official.market, a, choice[a]) === 1);
    this.agreed = this.applicants - this.differences.rowCount;
    this.agreement = this.agreed / this.applicants;
    this.offersReproduced =
      count((a) => program[a] >= 0 && program[a] === ours.program[a]) / this.placed;
  }

  override toString(): string {
    const envious = new Set<unknown>(this.blockingPairs.column("applicant")).size;
    return [
      `The official allocation places ${this.placed.toLocaleString("en-US")} of ${plural(this.applicants, "applicant")}.`,
      `Ours, by ${this.ours.mechanism}, agrees for ${plural(this.agreed, "applicant")} (${formatNumber(100 * this.agreement, 3)}%).`,
      `The official one has ${plural(this.blockingPairs.rowCount, "blocking pair")} for ${plural(envious, "applicant")}, ${plural(this.overfilled.rowCount, "over-filled limit")} and ${plural(this.irregular.rowCount, "placement")} off the list or ineligible.`,
      ...(this.absent > 0
        ? [`${plural(this.absent, "applicant")} not in the official table count as unplaced.`]
        : []),
    ].join("\n");
  }
}

/**
 * Checks an official allocation against a market: its blocking pairs, over-filled programs and
 * irregular placements, and where it differs from ours. `official` has `applicant`, `program` (blank
 * if unplaced) and perhaps `quota`. `allocation` says how ours is made, as in {@link allocate}.
 *
 * @example
 * const audit = auditAllocation(market, parseCsv(officialText));
 * audit.agreement; audit.blockingPairs;
 */
export function auditAllocation(
  market: Market,
  official: Data,
  allocation: Allocation = {},
): AllocationAudit {
  requireMarket(market, "auditAllocation");
  const ours = allocate(
    market,
    checked(optionsSchema(allocationEntries()), allocation, "auditAllocation"),
  );
  const { absent, ...seating } = readSeating(market, official, ours.options);
  // Our responses are not known to be the real ones, so no choice counts as given up.
  return new AllocationAudit(new Standing(market, seating, ours.options.ties), absent, ours);
}
