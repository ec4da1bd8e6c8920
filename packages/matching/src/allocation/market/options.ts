import { AdmError, type Market, type MechanismOptions, type Reference } from "@adm/core";
import { checked, optionsSchema, quote, seedOption } from "@adm/core/authoring";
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

/** Throws where a mechanism that needs a strict order is asked to keep ties. */
export function requireLottery({ ties }: TieOptions, subject: string): void {
  if (ties === "lottery") return;
  const message = `${subject} needs a strict order of applicants, so ties must be "lottery", not "${ties}".`;
  throw new AdmError("invalid-option", message);
}

/** A built-in mechanism with the reference by which a worker finds it. */
export function portable<Fn extends object>(
  name: string,
  mechanism: Fn,
): Fn & { reference: Reference } {
  return Object.assign(mechanism, { reference: { module: "@adm/matching", export: name } });
}

/** Throws where a mechanism is not defined under shared caps. */
export function refuseSharedCaps({ sharedCaps }: Market, subject: string): void {
  if (!sharedCaps?.length) return;
  const message = `${subject} cannot follow the shared cap ${quote(sharedCaps[0].name)}. Deferred acceptance, serial dictatorship, Boston and efficiency-adjusted deferred acceptance can.`;
  throw new AdmError("invalid-rule", message);
}
