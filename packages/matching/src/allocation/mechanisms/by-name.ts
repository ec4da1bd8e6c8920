import {
  AdmError,
  type Market,
  type Matching,
  type Mechanism,
  type MechanismOptions,
} from "@adm/core";
import { quote, suggest } from "@adm/core/authoring";
import * as v from "valibot";
import { boston } from "./boston";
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
  const names = Object.keys(BUILT_IN);
  const { ties, lottery, seed } = tieEntries();
  return {
    mechanism: v.optional(
      v.custom(
        (value) => typeof value === "function" || names.includes(value as string),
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

/** Runs the chosen mechanism, which gets only the options that are set. */
export function runMechanism(
  market: Market,
  { mechanism = "deferred-acceptance", ...options }: MechanismChoice,
): Matching {
  const run: Mechanism = typeof mechanism === "string" ? BUILT_IN[mechanism] : mechanism;
  const matching = run(
    market,
    Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined)),
  );
  if (matching?.choice?.length === market.applicantIds.length) return matching;
  throw new AdmError(
    "invalid-option",
    "The mechanism returned no matching of this market. Make one with createMatching.",
  );
}
