// Someone who is not in the cohort: what they state, and how it compares with an applicant who is.
import { AdmError, type First, type Market, type Quota } from "@adm/core";
import { checked, finiteNumber, optionsSchema, quote, requireKnown } from "@adm/core/authoring";
import * as v from "valibot";
import { OPEN, quotasOf } from "../market/pools";
import { pointsAt } from "../market/priority";

/** What decides someone's priority at a program. */
export interface Credentials {
  /** The score in points, as the market's rules would give it. */
  readonly score?: number;
  /** The names of the tiers whose conditions they meet; none by default. */
  readonly tiers?: readonly string[];
  /** Their value in each of the market's tie-breaks, by its name. */
  readonly tieBreaks?: Readonly<Record<string, number>>;
  /**
   * The quotas in which they compete: `true` for the same score, or their score in that quota.
   * By default they compete in the open seats alone.
   */
  readonly quotas?: Readonly<Record<string, boolean | number>>;
  /** Their number, where the lottery is a column of the data. */
  readonly lotteryNumber?: number;
}

/** Someone who is not in the cohort. Their credentials hold at every choice that states no others. */
export interface Newcomer extends Credentials {
  /** Their choices, the favorite first: program ids, or objects with the credentials at that program. */
  readonly list: readonly (
    string | number | (Credentials & { readonly program: string | number })
  )[];
}

/** One choice of a newcomer, with the position of its program. */
export interface NewChoice extends Credentials {
  readonly p: number;
}

export function refusal(message: string): AdmError {
  return new AdmError("invalid-option", `chancesOf: ${message}`);
}

/** Checks a newcomer against the market, and gives each of their choices its credentials. */
export function choicesOf(market: Market, newcomer: Newcomer): NewChoice[] {
  const id = v.pipe(v.union([v.string(), v.number()]), v.transform(String));
  const credentials = {
    score: v.optional(finiteNumber()),
    tiers: v.optional(v.array(v.string())),
    tieBreaks: v.optional(v.record(v.string(), finiteNumber())),
    quotas: v.optional(v.record(v.string(), v.union([v.boolean(), finiteNumber()]))),
    lotteryNumber: v.optional(finiteNumber()),
  };
  const entry = v.pipe(
    v.unknown(),
    v.transform((each) => (typeof each === "object" ? each : { program: each })),
    optionsSchema({ ...credentials, program: id }),
  );
  const schema = optionsSchema({ ...credentials, list: v.array(entry) });
  const { list, ...everywhere } = checked(schema, newcomer, "chancesOf");
  const programs = list.map(({ program }) => program);
  requireKnown("chancesOf: the market has no program", programs, market.programIds);
  const repeated = programs.find((program, at) => programs.indexOf(program) < at);
  if (repeated !== undefined) throw refusal(`the list has the program ${quote(repeated)} twice.`);
  const quotas = quotasOf(market);
  const tiers = quotas.flatMap(({ priority }) => priority?.tiers ?? []);
  return list.map(({ program, ...here }) => {
    const choice = { ...everywhere, ...here, p: market.programIds.indexOf(program) };
    requireKnown("chancesOf: the market has no tier", choice.tiers ?? [], tiers);
    requireKnown(
      "chancesOf: the market has no quota",
      Object.keys(choice.quotas ?? {}),
      quotas.map(({ name }) => name),
    );
    return choice;
  });
}

/** Whether a newcomer competes in a quota. */
export function competesIn({ name }: Quota, { quotas }: NewChoice): boolean {
  return (quotas?.[name] ?? name === OPEN) !== false;
}

/** Positive if the newcomer goes before choice `c` of a quota, and 0 if only the lottery can tell. */
export function lead(market: Market, quota: Quota, choice: NewChoice, c: number): number {
  const { priority } = quota;
  const row = priority?.rows?.[c] ?? c;
  const ahead = (what: string, own: number | undefined, other: number, first?: First): number => {
    if (own === undefined)
      throw refusal(`give the ${what} at the program ${quote(market.programIds[choice.p])}.`);
    return first === "lowest" ? other - own : own - other;
  };
  if (priority?.tier) {
    const tier = priority.tiers.findIndex((name) => choice.tiers?.includes(name));
    const gap = priority.tier[row] - (tier < 0 ? priority.tiers.length : tier);
    if (gap !== 0) return gap;
  }
  const inQuota = choice.quotas?.[quota.name];
  const score = typeof inQuota === "number" ? inQuota : choice.score;
  let gap = market.lotteryOnly?.[choice.p]
    ? 0
    : ahead('"score"', score, pointsAt(quota, c), priority?.first);
  for (const { name, first, values } of priority?.tieBreaks ?? [])
    gap ||= ahead(
      `tie-break ${quote(name)} in "tieBreaks"`,
      choice.tieBreaks?.[name],
      values[row],
      first,
    );
  return gap;
}
