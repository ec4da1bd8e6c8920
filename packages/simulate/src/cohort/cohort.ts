import type { Market, Seed } from "@adm/core";
import {
  checked,
  drawsById,
  isRecord,
  once,
  optionsSchema,
  plural,
  Printable,
} from "@adm/core/authoring";
import { argsort } from "@adm/core/numeric";
import type { MarketData } from "@adm/matching";
import * as v from "valibot";
import { hashIds, secretOfLists } from "../disclosure/secret";
import type { Profiles } from "../figures/populations";
import { type CohortTables, marketOf, tablesOf } from "../inputs/cohort-tables";
import { digestOf } from "./digest";
import { readGroups } from "./groups";
import type { Policy } from "../policy/policy";
import { type PolicyRun, runPolicy } from "../policy/run-policy";

const BRAND = /* @__PURE__ */ Symbol.for("adm.PreparedCohort");
const MOST_KEPT = 8;

/** Options of {@link prepareCohort}. */
export interface PrepareCohortOptions {
  /** Marks lists saved after applicants deleted their higher choices, as in Catalonia. */
  readonly listsTrimmed?: boolean;
}

function isJson(value: unknown): boolean {
  if (Array.isArray(value)) return value.every(isJson);
  if (!isRecord(value)) return typeof value !== "function";
  return Object.getPrototypeOf(value) === Object.prototype && Object.values(value).every(isJson);
}

/** A cohort that is checked and indexed, and that remembers the last policies run on it. */
export class PreparedCohort extends Printable {
  readonly tables: CohortTables;
  /** @internal */
  readonly digest = once(() => digestOf(Object.values(this.tables)));
  /** @internal */
  readonly applicantHashes = once(() => hashIds(this.market.applicantIds));
  /** @internal */
  readonly programHashes = once(() => hashIds(this.market.programIds));
  /** The secret of a study that is given none. @internal */
  readonly secret = once(() => secretOfLists(this.market, this.applicantHashes()) ?? this.digest());
  /** The applicants in an order that owes nothing to that of the rows. @internal */
  readonly order = once(() => argsort(drawsById(this.market.applicantIds, 0, "order")));
  private readonly runs = new Map<string, PolicyRun>();
  private grouped?: { readonly key: string; readonly profiles: Profiles };

  constructor(readonly market: Market) {
    super();
    this.tables = tablesOf(market);
    Object.defineProperty(this, BRAND, { value: true });
  }

  static override [Symbol.hasInstance](value: unknown): value is PreparedCohort {
    return isRecord(value) && BRAND in value;
  }

  /** @internal */
  profiles(groups: readonly (readonly string[])[]): Profiles {
    const key = JSON.stringify(groups);
    if (this.grouped?.key === key) return this.grouped.profiles;
    this.grouped = { key, profiles: readGroups(this.market, this.tables, groups) };
    return this.grouped.profiles;
  }

  /** Runs a policy, unless it is plain JSON that ran lately with this seed. @internal */
  async run(policy: Policy, seed: Seed, owner: string): Promise<PolicyRun> {
    if (!isJson(policy)) return runPolicy(this.market, policy, seed, owner);
    const key = JSON.stringify([seed, policy]);
    const run =
      this.runs.get(key) ?? (await runPolicy(this.market, structuredClone(policy), seed, owner));
    this.runs.delete(key);
    this.runs.set(key, run);
    if (this.runs.size > MOST_KEPT) this.runs.delete(this.runs.keys().next().value as string);
    return run;
  }

  override toString(): string {
    const { applicantIds, programIds, program } = this.market;
    return `Cohort of ${plural(applicantIds.length, "applicant")}, with ${plural(program.length, "application")} to ${plural(programIds.length, "program")}.`;
  }
}

/** The tables of a cohort, or a cohort prepared from them. */
export type CohortData = MarketData | PreparedCohort;

/**
 * Checks and indexes a cohort once, for several studies. Each of them then matches only the
 * policies that changed. Do not change the tables' arrays afterward.
 *
 * @example
 * const cohort = prepareCohort({ applicants, programs, applications });
 * await comparePolicies(cohort, { policies: { current: {}, edited: { score: "gpa" } } });
 */
export function prepareCohort(
  data: CohortData,
  options: PrepareCohortOptions = {},
): PreparedCohort {
  const schema = optionsSchema({ listsTrimmed: v.optional(v.boolean()) });
  const { listsTrimmed } = checked(schema, options, "prepareCohort");
  if (!(data instanceof PreparedCohort)) return new PreparedCohort(marketOf(data, listsTrimmed));
  const same = listsTrimmed === undefined || listsTrimmed === !!data.market.listsTrimmed;
  return same ? data : new PreparedCohort({ ...data.market, listsTrimmed });
}
