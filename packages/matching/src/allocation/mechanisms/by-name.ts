import { type Market, type Matching, type Mechanism, type MechanismOptions } from "@adm/core";
import { quote, suggest } from "@adm/core/authoring";
import * as v from "valibot";
import { boston } from "./boston";
import { defineMechanism, isDeclared } from "./declare";
import { deferredAcceptance } from "./deferred-acceptance";
import {
  consentOption,
  efficiencyAdjusted,
  type EfficiencyAdjustedOptions,
} from "./efficiency-adjusted";
import {
  maximizeOutcomes,
  type MaximizeOutcomesOptions,
  outcomeEntries,
} from "./maximize-outcomes";
import { type Entries, tieEntries } from "../market/options";
import { programProposing } from "./program-proposing";
import {
  orderOption,
  serialDictatorship,
  type SerialDictatorshipOptions,
} from "./serial-dictatorship";
import { topTradingCycles } from "./top-trading-cycles";

const BUILT_IN = {
  "deferred-acceptance": deferredAcceptance,
  "program-proposing": programProposing,
  "serial-dictatorship": serialDictatorship,
  boston,
  "top-trading-cycles": topTradingCycles,
  "efficiency-adjusted": efficiencyAdjusted,
  "maximize-outcomes": maximizeOutcomes,
};

/** The name of a built-in mechanism. */
export type MechanismName = keyof typeof BUILT_IN;

/** A mechanism and its options. */
export interface MechanismChoice
  extends
    MechanismOptions,
    SerialDictatorshipOptions,
    EfficiencyAdjustedOptions,
    MaximizeOutcomesOptions {
  /** `"deferred-acceptance"` by default. */
  readonly mechanism?: MechanismName | Mechanism;
}

/** The schema entries of {@link MechanismChoice}. They fill in no defaults. */
export function mechanismEntries(): Entries<MechanismChoice> {
  const names = Object.keys(BUILT_IN) as MechanismName[];
  const { ties, lottery, seed } = tieEntries();
  return {
    mechanism: v.optional(
      v.union(
        [v.picklist(names), v.custom<Mechanism>((value) => typeof value === "function")],
        ({ input }) => `there is no mechanism ${quote(input)}. ${suggest(String(input), names)}`,
      ),
    ),
    ties: v.optional(ties.wrapped),
    lottery: v.optional(lottery.wrapped),
    seed: v.optional(seed.wrapped),
    order: orderOption(),
    consent: consentOption(),
    ...outcomeEntries(),
  };
}

/** A plain function as a mechanism. Unless it names its options, it gets all that are `given`. */
function asMechanism(plain: Mechanism, given: readonly string[]): Mechanism {
  if (isDeclared(plain)) return plain;
  const { follows, optionNames = given.filter((name) => !(name in tieEntries())) } = plain;
  return defineMechanism(
    {
      name: plain.name && plain.name !== "mechanism" ? plain.name : "your mechanism",
      follows,
      optionNames,
    },
    plain,
  );
}

/** Runs the chosen mechanism, which gets only the options that are set. */
export function runMechanism(
  market: Market,
  { mechanism = "deferred-acceptance", ...options }: MechanismChoice,
): Matching {
  const set = Object.fromEntries(
    Object.entries(options).filter(([, value]) => value !== undefined),
  );
  const run: Mechanism =
    typeof mechanism === "string" ? BUILT_IN[mechanism] : asMechanism(mechanism, Object.keys(set));
  return run(market, set);
}
