import type { Market, Matching, Mechanism, MechanismOptions } from "@adm/core";
import { checked, isReference, optionsSchema } from "@adm/core/authoring";
import * as v from "valibot";
import { type MechanismChoice, mechanismEntries, runMechanism } from "../mechanisms/by-name";
import { type Entries, requireMarket } from "../market/options";
import { type Round, roundsSchema } from "./round";
import { type RoundsMatching, runRounds } from "./run-rounds";

/** How seats are allocated. With a mechanism's name and no models it is data that JSON can hold. */
export interface Allocation extends MechanismChoice {
  /** Rounds of offers and responses. Without them every offer of the mechanism is taken. */
  readonly rounds?: readonly Round[];
}

/** The valibot entries of {@link Allocation}, to spread into the schema of a policy. They fill in no defaults. */
export function allocationEntries(): Entries<Allocation> {
  return { ...mechanismEntries(), rounds: v.optional(roundsSchema()) };
}

/**
 * The entries of the options that a researcher's mechanism has of its own, to spread into a schema
 * whose other entries are `known`. The mechanism checks them. One that names none gets every key
 * that does not look like a known one misspelt.
 */
export function ownOptionEntries(given: unknown, known: object): v.ObjectEntries {
  const { mechanism } = (given ?? {}) as { mechanism?: unknown };
  if (typeof mechanism !== "function" && !isReference(mechanism)) return {};
  const resembles = (key: string, other: string): boolean =>
    Math.abs(key.length - other.length) <= 1 &&
    key.toLowerCase().startsWith(other.slice(0, 3).toLowerCase());
  const names =
    (mechanism as Mechanism).optionNames ??
    Object.keys(given as object).filter(
      (key) => !Object.keys(known).some((other) => resembles(key, other)),
    );
  return Object.fromEntries(
    names.filter((name) => !(name in known)).map((name) => [name, v.optional(v.unknown())]),
  );
}

/** Checks an allocation. `subject` opens any error. */
export function checkAllocation(allocation: unknown, subject: string): Allocation {
  const entries = allocationEntries();
  return checked(
    optionsSchema({ ...ownOptionEntries(allocation, entries), ...entries }),
    allocation,
    subject,
  );
}

/**
 * Places applicants by a mechanism given by name or as a function, at once or in rounds.
 *
 * In each round applicants answer their offer. To *accept* gives up the higher choices, to *decline*
 * gives up all, and to *wait* keeps the seat while staying in line for higher ones. The next round
 * re-allocates the freed seats by deferred acceptance, and nobody loses a seat that they hold.
 *
 * @example
 * allocate(market, { mechanism: "boston" });
 * allocate(market, { rounds: [{ overbooking: 0.1, decline: declineModel }, {}] }).rounds;
 */
export function allocate(
  market: Market,
  allocation: Allocation & { readonly rounds: readonly Round[] },
): RoundsMatching;
export function allocate(market: Market, allocation?: Allocation): Matching;
export function allocate<Options extends MechanismOptions>(
  market: Market,
  allocation: Omit<Allocation, "mechanism"> & {
    readonly mechanism: Mechanism<Options>;
  } & NoInfer<Options>,
): Matching;
export function allocate(market: Market, allocation: Allocation = {}): Matching {
  requireMarket(market, "allocate");
  const { rounds, ...mechanism } = checkAllocation(allocation, "allocate");
  return rounds ? runRounds(market, rounds, mechanism) : runMechanism(market, mechanism);
}
