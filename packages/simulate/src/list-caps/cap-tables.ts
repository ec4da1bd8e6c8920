import type { CapRow, ListCapResult } from "@adm/core";
import { gather, groupRows, tableOfRows } from "@adm/core/authoring";
import { FEWEST_PEOPLE, poolSmallGroups } from "@adm/core/formula";
import { mean, quantileBands, sequence, standardDeviation, tQuantile } from "@adm/core/numeric";
import type { Profiles } from "../figures/populations";
import type { CapOutcome } from "./cap-outcome";

/** Some applicants whom the study reports on: everyone, a band of rank, or a group. */
interface Subset {
  readonly members: Int32Array;
  readonly band?: number;
  readonly grouping?: string;
  readonly group?: string;
}

const MEANS = [
  "welfare",
  "change",
  "winners",
  "losers",
  "unplaced",
  "fullLists",
  "meanLength",
] as const;
const FIGURES = ["change", "lower", "upper", "winners", "losers", "unplaced"] as const;

type Means = Record<(typeof MEANS)[number], number>;

/** One draw of the taste shocks under one cap: each subset's means, and the spread of its members' changes. */
export interface CapDraw extends Pick<CapOutcome, "cap" | "updates"> {
  readonly subsets: readonly (Means & { readonly spread: number })[];
}

function membersByCode(codes: Int32Array, count: number): Int32Array[] {
  const { start, rows } = groupRows(codes, count);
  return Array.from({ length: count }, (_, code) => rows.subarray(start[code], start[code + 1]));
}

/** Everyone first, then the bands of rank, then the groups, of which the small ones are pooled. */
export function subsetsOf(ranks: Float64Array, bands: number, profiles: Profiles): Subset[] {
  const bandCount = Math.max(1, Math.min(bands, Math.floor(ranks.length / FEWEST_PEOPLE)));
  const byRank = membersByCode(quantileBands(ranks, bandCount), bandCount).map((members, k) => ({
    members,
    band: k + 1,
  }));
  const byGroup = profiles.groupings.flatMap(({ name, levels, levelOf }) => {
    const { codes, labels } = poolSmallGroups({
      codes: profiles.codes.map((profile) => levelOf[profile]),
      labels: levels,
    });
    return membersByCode(codes, labels.length).map((members, k) => ({
      members,
      grouping: name,
      group: labels[k],
    }));
  });
  return [
    { members: sequence(ranks.length) },
    ...[...byRank, ...byGroup].filter(({ members }) => members.length >= FEWEST_PEOPLE),
  ];
}

/** Sums up an outcome against the baseline's. `perUnit` is the utility of one unit of welfare. */
export function measure(
  outcome: CapOutcome,
  baseline: CapOutcome,
  perUnit: number,
  subsets: readonly Subset[],
): CapDraw {
  const { cap, updates, utility, program, lengths } = outcome;
  const change = utility.map((value, a) => (value - baseline.utility[a]) / perUnit);
  const byApplicant = {
    welfare: utility,
    change,
    winners: change.map((gain) => +(gain > 0)),
    losers: change.map((gain) => +(gain < 0)),
    unplaced: program.map((j) => +(j < 0)),
    fullLists: lengths.map((length) => +(length === cap)),
    meanLength: lengths,
  };
  return {
    cap,
    updates,
    subsets: subsets.map(({ members }) => ({
      ...meansOf((name) => gather(byApplicant[name], members)),
      spread: standardDeviation(gather(change, members)),
    })),
  };
}

function meansOf(valuesOf: (name: keyof Means) => Float64Array): Means {
  return Object.fromEntries(MEANS.map((name) => [name, mean(valuesOf(name))])) as Means;
}

/** A subset's means over the draws. The interval comes from the draws' spread, or with one draw from its members'. */
function averaged(
  draws: readonly CapDraw[],
  subset: number,
  applicants: number,
  level: number,
): Means & Record<"lower" | "upper", number> {
  const valuesOf = (name: keyof Means): Float64Array =>
    Float64Array.from(draws, ({ subsets }) => subsets[subset][name]);
  const [spread, count] =
    draws.length > 1
      ? [standardDeviation(valuesOf("change")), draws.length]
      : [draws[0].subsets[subset].spread, applicants];
  const margin = (tQuantile((1 + level) / 2, Math.max(1, count - 1)) * spread) / Math.sqrt(count);
  const means = meansOf(valuesOf);
  return { ...means, lower: means.change - margin, upper: means.change + margin };
}

/** The slowest settling of a cap's draws. */
function worstUpdates(draws: readonly CapDraw[]): Pick<CapRow, "rounds" | "gap" | "settled"> {
  const all = draws.flatMap(({ updates }) => updates ?? []);
  if (all.length === 0) return {};
  return {
    rounds: Math.max(...all.map(({ rounds }) => rounds)),
    gap: Math.max(...all.map(({ gap }) => gap)),
    settled: +all.every(({ settled }) => settled),
  };
}

/** The tables of a study, from the draws of each cap. */
export function capTables(
  byCap: readonly (readonly CapDraw[])[],
  subsets: readonly Subset[],
  level: number,
): Pick<ListCapResult, "welfare" | "byRank" | "byGroup"> {
  const rows = byCap.map((draws) =>
    subsets.map(({ members: { length }, ...labels }, k) => ({
      ...labels,
      ...averaged(draws, k, length, level),
      cap: draws[0].cap,
      applicants: length,
    })),
  );
  const updates = byCap[0][0].updates ? (["rounds", "gap", "settled"] as const) : [];
  return {
    welfare: tableOfRows<CapRow>(
      ["cap", "welfare", ...FIGURES, "fullLists", "meanLength", ...updates],
      rows.map(([everyone], k) => ({ ...everyone, ...worstUpdates(byCap[k]) })),
    ),
    byRank: tableOfRows(
      ["cap", "band", "applicants", ...FIGURES],
      rows.flat().flatMap(({ band, ...row }) => (band === undefined ? [] : { ...row, band })),
    ),
    byGroup: tableOfRows(
      ["cap", "grouping", "group", "applicants", ...FIGURES],
      rows
        .flat()
        .flatMap(({ grouping, group = "", ...row }) =>
          grouping === undefined ? [] : { ...row, grouping, group },
        ),
    ),
  };
}
