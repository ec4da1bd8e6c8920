import type { Data, Market, Matching, Table } from "@adm/core";
import {
  checked,
  formatPercent,
  formatTable,
  optionsSchema,
  plural,
  Printable,
} from "@adm/core/authoring";
import * as v from "valibot";
import { rankOf } from "../market/market-tables";
import { requireMarket } from "../market/options";
import { type BlockingPairRow, listBlockingPairs } from "../results/blocking-pairs";
import { Standing } from "../results/standing";
import { allocate, type Allocation, checkAllocation } from "../rounds/allocate";
import { irregular, type IrregularRow, type LimitRow, overfilled } from "./breaches";
import {
  byCause,
  byGroup,
  byProgram,
  type CauseRow,
  type GroupCauseRow,
  type ProgramCauseRow,
} from "./causes";
import { type Cause, type DifferenceRow, differenceTable, differing } from "./differences";
import { readSeating } from "./official-seating";

/** Options of {@link auditMatching}. */
export interface AuditOptions {
  /** Columns of the applicants to count the causes of differences by. */
  readonly groups?: readonly string[];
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
  readonly blockingPairs: Table<BlockingPairRow>;
  /** The programs, quotas, ceilings and shared caps above their limit, and the programs that opened with too few. */
  readonly overfilled: Table<LimitRow>;
  /** The placements off the list, past its end or ineligible. */
  readonly irregular: Table<IrregularRow>;
  /** Each applicant whose result differs from ours, with the first rule or cutoff that explains it. */
  readonly differences: Table<DifferenceRow>;
  /** The differences by cause, the most frequent first. */
  readonly causes: Table<CauseRow>;
  /** The same by the program where the cause lies. */
  readonly causesByProgram: Table<ProgramCauseRow>;
  /** The same by each of the `groups`. */
  readonly causesByGroup: Table<GroupCauseRow>;

  constructor(
    /** The allocation that the official one is compared with. */
    readonly ours: Matching,
    data: Data,
    groups: readonly string[],
  ) {
    super();
    const { market, options } = ours;
    // Our responses to offers are not known to be the real ones, so no choice counts as given up.
    const { absent, ...seating } = readSeating(market, data, options, ours.choice);
    const official = new Standing(market, seating, options);
    const { choice, program } = seating;
    const count = (test: (a: number) => boolean): number =>
      program.reduce((sum, _, a) => sum + Number(test(a)), 0);
    const differ = differing(ours, seating);
    this.blockingPairs = listBlockingPairs(official);
    this.overfilled = overfilled(official);
    this.irregular = irregular(official);
    this.differences = differenceTable(ours, seating, official, differ);
    const causes = this.differences.column("cause") as Cause[];
    this.causes = byCause(causes);
    this.causesByProgram = byProgram(causes, this.differences.column("at") as string[]);
    this.causesByGroup = byGroup(market, differ, causes, groups);
    this.applicants = program.length;
    this.absent = absent;
    this.placed = count((a) => program[a] >= 0);
    this.firstChoice = count((a) => choice[a] >= 0 && rankOf(market, a, choice[a]) === 1);
    this.agreed = this.applicants - this.differences.rowCount;
    this.agreement = this.agreed / this.applicants;
    this.offersReproduced =
      (this.placed - differ.filter((a) => program[a] >= 0).length) / this.placed;
  }

  override toString(): string {
    const envious = new Set<unknown>(this.blockingPairs.column("applicant")).size;
    return [
      `The official allocation places ${this.placed.toLocaleString("en-US")} of ${plural(this.applicants, "applicant")}.`,
      `Ours, by ${this.ours.mechanism}, agrees for ${plural(this.agreed, "applicant")} (${formatPercent(this.agreement, 3)}).`,
      `The official one has ${plural(this.blockingPairs.rowCount, "blocking pair")} for ${plural(envious, "applicant")}, ${plural(this.overfilled.rowCount, "over-filled limit")} and ${plural(this.irregular.rowCount, "placement")} off the list or ineligible.`,
      ...(this.absent > 0
        ? [`${plural(this.absent, "applicant")} not in the official table count as unplaced.`]
        : []),
      ...(this.causes.rowCount > 0 ? ["", formatTable(this.causes)] : []),
    ].join("\n");
  }
}

/**
 * Checks an official allocation against a market: its blocking pairs, over-filled programs and
 * irregular placements, and why it differs from ours. `official` has `applicant`, `program` (blank
 * if unplaced) and perhaps `quota` and `track`. The options say how ours is made, as in {@link allocate}.
 *
 * @example
 * const audit = auditAllocation(market, parseCsv(officialText));
 * audit.agreement; audit.blockingPairs; audit.causes;
 */
export function auditAllocation(
  market: Market,
  official: Data,
  options: Allocation & AuditOptions = {},
): AllocationAudit {
  requireMarket(market, "auditAllocation");
  const { groups, ...allocation } = options;
  return auditMatching(allocate(market, checkAllocation(allocation, "auditAllocation")), official, {
    groups,
  });
}

/** As {@link auditAllocation}, against a matching that you have already. */
export function auditMatching(
  ours: Matching,
  official: Data,
  options: AuditOptions = {},
): AllocationAudit {
  requireMarket(ours?.market, "auditMatching");
  const schema = optionsSchema({ groups: v.optional(v.array(v.string()), []) });
  return new AllocationAudit(ours, official, checked(schema, options, "The audit").groups);
}
