import { AdmError, type Market, type MechanismOptions } from "@adm/core";
import { checked, optionsSchema, seedOption } from "@adm/core/authoring";
import * as v from "valibot";

/** The options that every mechanism takes, with their defaults filled in. */
export type TieOptions = Required<MechanismOptions>;

/** Valibot entries for the keys of an options object, each of which may be left out. */
export type Entries<Options, Filled = Options> = {
  [Key in keyof Options & keyof Filled]-?: v.OptionalSchema<
    v.GenericSchema<NonNullable<Options[Key]>>,
    undefined extends Filled[Key] ? undefined : NonNullable<Options[Key]>
  >;
};

/** The schema entries of `ties`, `lottery` and `seed`. */
export function tieEntries(): Entries<MechanismOptions, TieOptions> {
  return {
    ties: v.optional(v.picklist(["lottery", "admit-all", "reject-all"]), "lottery"),
    lottery: v.optional(
      v.union([v.picklist(["single", "per-program"]), optionsSchema({ column: v.string() })]),
      "single",
    ),
    seed: seedOption(),
  };
}

/** Throws unless the value has a market's shape, as the tables that it is made from do not. */
export function requireMarket(market: Market, subject: string): void {
  if (ArrayBuffer.isView((market as Partial<Market> | undefined)?.listStart)) return;
  throw new AdmError(
    "invalid-option",
    `${subject}: expected a market. Make one with createMarket.`,
  );
}

/** Checks a mechanism's market and options; `own` has the entries of any further options. */
export function mechanismOptions<const Own extends v.ObjectEntries = Record<never, never>>(
  market: Market,
  options: unknown,
  subject: string,
  own?: Own,
): TieOptions & v.InferOutput<v.ObjectSchema<Own, undefined>> {
  requireMarket(market, subject);
  return checked(optionsSchema({ ...tieEntries(), ...own }), options ?? {}, subject) as never;
}
