import type { RuleContext } from "./rule-context";
import type { Rounding, SeatShare } from "./rule-set";

/** A part of the seats, and what errors call it. */
export interface Part {
  readonly rule: SeatShare;
  readonly label: string;
}

/** Throws unless a part has exactly one size, and a rounding only with a share. */
export function requireOneSize(context: RuleContext, { rule, label }: Part): void {
  if ((rule.seats === undefined) === (rule.share === undefined))
    throw context.refuse(label, "give either seats or share.");
  if (rule.rounding !== undefined && rule.share === undefined)
    throw context.refuse(label, "only a share is rounded. Remove rounding, or give a share.");
}

/** 1 for each program that has the part. */
export function programsWith(context: RuleContext, { rule, label }: Part): Uint8Array {
  const { programs } = rule;
  if (programs === undefined) return new Uint8Array(context.market.seats.length).fill(1);
  return context.programsIn(programs, `the programs of ${label}`);
}

/** A share for each program that `where` marks, checked to be from 0 to 1. */
export function sharesOf(
  context: RuleContext,
  share: number | string,
  label: string,
  where: Uint8Array,
): Float64Array {
  return context.perProgram(share, `the share of ${label}`, where).map((value, p) => {
    if (!where[p]) return 0;
    if (value >= 0 && value <= 1) return value;
    throw context.refuse(
      label,
      `${context.describeProgram(p)} gets a share of ${value}, which is not from 0 to 1.`,
    );
  });
}

/** A part's seats out of each program's `total`, before rounding. */
function exactSeats(context: RuleContext, part: Part, total: Int32Array): Float64Array {
  const { rule, label } = part;
  const where = programsWith(context, part).map((has, p) =>
    context.market.seats[p] > 0 ? has : 0,
  );
  if (rule.seats !== undefined)
    return new Float64Array(context.seats(rule.seats, `the seats of ${label}`, undefined, where));
  // 14 digits drop the error of a product such as 0.07 × 100.
  return sharesOf(context, rule.share ?? 0, label, where).map((share, p) =>
    Number((share * total[p]).toPrecision(14)),
  );
}

/** The programs whose exact seats are rounded up, out of those that have a seat `left`. */
function roundedUp(
  context: RuleContext,
  exact: Float64Array,
  rounding: Rounding,
  left: Int32Array,
): number[] {
  const fraction = exact.map((count) => Number((count % 1).toFixed(9)));
  const candidates = [...exact.keys()].filter((p) => fraction[p] > 0 && left[p] > 0);
  if (rounding === "nearest") return candidates.filter((p) => fraction[p] >= 0.5);
  if (rounding !== "largest-remainder") return rounding === "up" ? candidates : [];
  const { seats, programIds } = context.market;
  const missing = Math.round(fraction.reduce((sum, each) => sum + each, 1e-9));
  return candidates
    .sort(
      (p, q) =>
        fraction[q] - fraction[p] ||
        seats[q] - seats[p] ||
        (programIds[p] < programIds[q] ? -1 : 1),
    )
    .slice(0, missing);
}

/** One part's whole seats, where other parts do not compete for them. */
export function roundedSeats(
  context: RuleContext,
  part: Part,
  total: Int32Array,
  usual: Rounding,
): Int32Array {
  const exact = exactSeats(context, part, total);
  const seats = Int32Array.from(exact, Math.floor);
  for (const p of roundedUp(context, exact, part.rule.rounding ?? usual, total)) seats[p]++;
  return seats;
}

/**
 * Each part's whole seats out of `total`, and those `left`. Where rounding up would overfill a
 * program, the later parts round down. `plural` is what errors call the parts.
 */
export function apportion(
  context: RuleContext,
  parts: readonly Part[],
  total: Int32Array,
  plural: string,
): { seats: Int32Array[]; left: Int32Array } {
  const exact = parts.map((part) => exactSeats(context, part, total));
  const seats = exact.map((counts) => Int32Array.from(counts, Math.floor));
  const left = total.map((all, p) => {
    const wanted = exact.reduce((sum, counts) => sum + counts[p], 0);
    if (wanted <= all * (1 + 1e-12)) return seats.reduce((rest, counts) => rest - counts[p], all);
    const used = parts.filter((_, k) => exact[k][p] > 0).map(({ label }) => label);
    const cause = `${context.describeProgram(p)} has ${all} seats, but its ${plural} need ${Number(wanted.toPrecision(12))}.`;
    throw context.refuse(used.join(" and "), cause);
  });
  parts.forEach(({ rule }, k) => {
    for (const p of roundedUp(context, exact[k], rule.rounding ?? "nearest", left)) {
      seats[k][p]++;
      left[p]--;
    }
  });
  return { seats, left };
}
