import type { Market, Mechanism, MechanismOptions } from "@adm/core";
import { optionsSchema } from "@adm/core/authoring";
import * as v from "valibot";
import { choiceNumbers } from "../market/column-values";
import { type Placement, quotasOf } from "../market/pools";
import { MatchingResult } from "../results/matching-result";
import { runProcedure } from "../procedure/run-procedure";
import { builtIn, declared } from "./declare";
import { placeByProposals } from "../proposals/proposals";
import { type Queues, queuesOf } from "../proposals/queues";

/** Options of {@link efficiencyAdjusted}. */
export interface EfficiencyAdjustedOptions extends MechanismOptions {
  /** A column with 0 for applicants who keep their priorities. By default everyone consents to waive them. */
  readonly consent?: { readonly column: string };
}

/** The schema of the `consent` option. */
export function consentOption(): v.OptionalSchema<
  v.GenericSchema<{ readonly column: string }>,
  undefined
> {
  return v.optional(optionsSchema({ column: v.string() }));
}

/**
 * Improves a placement in place. Each pool points at the best applicant who wants it, and so at the
 * pool that holds them. A cycle moves everyone in it up. A pool that nobody wants is closed, its
 * applicants can never move, and their priority elsewhere is waived.
 */
function improve(
  market: Market,
  { choice, quota }: Placement,
  queues: Queues,
  consent?: Float64Array,
): void {
  const { next, end, choices, applicant } = queues;
  const K = quotasOf(market).length;
  const [ON_PATH, CLOSED] = [1, 2];
  const state = new Uint8Array(next.length);
  const path: number[] = [];
  for (let first = 0; first < next.length; first++) {
    while (state[first] !== CLOSED) {
      if (path.length === 0) path.push(first);
      const pool = path[path.length - 1];
      state[pool] = ON_PATH;
      if (next[pool] === end[pool]) {
        state[path.pop() as number] = CLOSED;
        continue;
      }
      const c = choices[next[pool]];
      const a = applicant[c];
      const holder = choice[a] < 0 ? -1 : market.program[choice[a]] * K + (quota?.[a] ?? 0);
      if (holder >= 0 && choice[a] <= c) next[pool]++;
      else if (holder < 0 || state[holder] === CLOSED)
        next[pool] = consent?.[c] === 0 ? end[pool] : next[pool] + 1;
      else if (state[holder] !== ON_PATH) path.push(holder);
      else {
        while (state[holder] === ON_PATH) {
          const gaining = path.pop() as number;
          const wanted = choices[next[gaining]++];
          state[gaining] = 0;
          choice[applicant[wanted]] = wanted;
          if (quota) quota[applicant[wanted]] = gaining % K;
        }
      }
    }
  }
}

/**
 * Efficiency-adjusted deferred acceptance (Kesten, "School Choice with Consent"). Applicants waive
 * the priorities that win them nothing, which lets others trade up. Nobody does worse than under
 * deferred acceptance, and if all consent the result is efficient. It runs in the linear time of
 * Faenza and Zhang, "Legal Assignments and Fast EADAM with Consent via Classical Theory of Stable
 * Matchings".
 */
export const efficiencyAdjusted: Mechanism<EfficiencyAdjustedOptions> =
  /* @__PURE__ */ declared<EfficiencyAdjustedOptions>(
    /* @__PURE__ */ builtIn(
      "efficiencyAdjusted",
      [
        "quotas",
        "tracks",
        "guarantee",
        "families",
        "minimumShares",
        "minimumEnrollment",
        "sharedCaps",
      ],
      ["consent"],
    ),
    () => ({ consent: consentOption() }),
    (market, settings) => {
      const placement = runProcedure(market, settings, (stage) => {
        const consent =
          settings.consent && choiceNumbers(stage, settings.consent.column, "consent");
        const stable = placeByProposals(stage, settings);
        improve(stage, stable, queuesOf(stage, settings), consent);
        return stable;
      });
      return new MatchingResult(
        market,
        "efficiency-adjusted deferred acceptance",
        settings,
        placement,
      );
    },
  );
