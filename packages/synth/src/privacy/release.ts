import type { Data, Table } from "@adm/core";
import { checked, optionsSchema, Printable } from "@adm/core/authoring";
import * as v from "valibot";
import { describeLoss, type PrivacyLoss, spendEntries, type SpendOptions } from "./accountant";
import { type Domain, domainSchema } from "./domain";
import { type Guarantee, NoiseBudget, warningLines } from "./noise-budget";
import {
  boundRows,
  checkPerson,
  personEntries,
  type PersonOptions,
  privateTable,
} from "./private-rows";

/** Options of {@link privateCount}. */
export interface PrivateCountOptions<Name extends string = string>
  extends SpendOptions, PersonOptions<Name> {}

/** Options of private histograms, sums and means. */
export interface PrivateOptions<Name extends string = string> extends PrivateCountOptions<Name> {
  /** The categories or bounds of each column that is read, from public knowledge. */
  readonly domain: Domain<Name>;
}

/** A released statistic, with the privacy loss that it cost. */
export abstract class PrivateResult extends Printable implements PrivacyLoss {
  readonly epsilon: number;
  readonly delta: number;
  /** What the noisy counts show to be amiss, such as too few people or a misspelled level. */
  readonly warnings: readonly string[];

  /** @internal */
  constructor({ epsilon, delta, warnings }: Guarantee) {
    super();
    this.warnings = warnings;
    this.epsilon = epsilon;
    this.delta = delta;
  }

  /** A result with its cost, its warnings, and then the `rest`. */
  protected describe(result: string, ...rest: string[]): string {
    return [`${result}, private at ${describeLoss(this)}`, ...warningLines(this), ...rest].join(
      "\n",
    );
  }
}

/** Checks the options of a private statistic. A missing domain is an empty one. */
export function releaseOptions(
  options: PrivateCountOptions,
  name: string,
): PrivateOptions & { readonly maxRows: number } {
  const schema = optionsSchema({
    ...spendEntries(),
    ...personEntries(),
    domain: v.optional(domainSchema(), {}),
  });
  const settings = checked(schema, options, name);
  checkPerson(settings, name);
  return settings;
}

/** Checks that the columns exist, pays, and gives the rows that count. */
export function openRelease(
  data: Data,
  columns: readonly string[],
  options: PrivateCountOptions,
  name: string,
): { rows: Table; budget: NoiseBudget } {
  const { person } = options;
  const table = privateTable(data, person === undefined ? columns : [...columns, person], {
    only: true,
  });
  const budget = NoiseBudget.open(
    options,
    columns.length ? `${name}(${columns.join(", ")})` : name,
  );
  return { rows: boundRows(table, options), budget };
}
