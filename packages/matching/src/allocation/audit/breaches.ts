import type { Table } from "@adm/core";
import { labelColumn, tableOf, tableOfRows, textColumn } from "@adm/core/authoring";
import { sequence } from "@adm/core/numeric";
import { quotaColumn } from "../results/columns";
import type { Standing } from "../results/standing";

/** A limit that an allocation breaks. */
export type LimitRow = {
  /** Null for a shared cap. */
  program: string | null;
  limit: "program" | "quota" | "ceiling" | "shared cap" | "minimum enrollment";
  name: string;
  /** The limit. */
  seats: number;
  admitted: number;
};

/** A placement that no rule allows. */
export type IrregularRow = {
  applicant: string;
  program: string;
  quota?: string;
  reason: "not listed" | "list cap" | "past guarantee" | "ineligible";
};

/** How many applicants each pool admits to their guaranteed place. */
function holdersByPool(standing: Standing): Int32Array {
  const holders = new Int32Array(standing.seats.length);
  standing.guaranteed?.forEach((c, a) => {
    if (c >= 0 && c === standing.seating.choice[a]) holders[standing.poolOf(a)]++;
  });
  return holders;
}

/** The limits that are broken. Guaranteed places and twins' extra seats alone break none. */
export function overfilled(standing: Standing): Table<LimitRow> {
  const { market, quotas, admitted, seats, capAdmitted } = standing;
  const holders = holdersByPool(standing);
  const rows: LimitRow[] = [];
  market.programIds.forEach((program, p) => {
    const check = (
      limit: LimitRow["limit"],
      name: string,
      most: number,
      count: number,
      exempt: number,
    ): void => {
      if (count > Math.max(most, exempt))
        rows.push({ program, limit, name, seats: most, admitted: count });
    };
    const total = (counts: Int32Array): number =>
      quotas.reduce((sum, _, k) => sum + counts[p * quotas.length + k], 0);
    // An earlier stage may fill a program before its holders come.
    const filledBefore = market.families?.sharedPrograms ? market.seats[p] : 0;
    check("program", program, market.seats[p], total(admitted), total(holders) + filledBefore);
    quotas.forEach(({ name, limits }, k) => {
      const pool = p * quotas.length + k;
      if (market.quotas) check("quota", name, seats[pool], admitted[pool], holders[pool]);
      limits?.ceilings.forEach((ceiling, j) =>
        check(
          "ceiling",
          ceiling.name,
          ceiling.seats[p],
          standing.groups.counts(pool)[j],
          holders[pool],
        ),
      );
    });
    const [least = 0, count] = [market.minimumEnrollment?.[p], standing.admittedAt[p]];
    if (count > 0 && count < least)
      rows.push({
        program,
        limit: "minimum enrollment",
        name: program,
        seats: least,
        admitted: count,
      });
  });
  market.sharedCaps?.forEach(({ name, seats }, cap) => {
    if (capAdmitted[cap] > seats)
      rows.push({ program: null, limit: "shared cap", name, seats, admitted: capAdmitted[cap] });
  });
  return tableOfRows<LimitRow>(["program", "limit", "name", "seats", "admitted"], rows);
}

/** The placements that no rule allows. */
export function irregular(standing: Standing): Table<IrregularRow> {
  const { market, seating } = standing;
  const { choice, program, quota } = seating;
  const placed = sequence(choice.length).filter(
    (a) => program[a] >= 0 && Number.isNaN(standing.scoreOf(a)),
  );
  const reasonOf = (a: number): string => {
    if (choice[a] < 0) return "not listed";
    const reason = standing.refusal(a, choice[a], quota?.[a] ?? 0);
    return reason === "list cap" || reason === "past guarantee" ? reason : "ineligible";
  };
  return tableOf({
    applicant: labelColumn(placed, market.applicantIds),
    program: labelColumn(
      placed.map((a) => program[a]),
      market.programIds,
    ),
    quota: quotaColumn(market, quota && placed.map((a) => quota[a])),
    reason: textColumn(Array.from(placed, reasonOf)),
  });
}
