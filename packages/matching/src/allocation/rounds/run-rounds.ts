import { AdmError, type Market, type Matching, type Table, toTable } from "@adm/core";
import { formatTable, labelColumn, numberColumn, plural, tableOf } from "@adm/core/authoring";
import { type MechanismChoice, runMechanism } from "../mechanisms/by-name";
import type { Placement } from "../market/pools";
import { MatchingResult } from "../results/matching-result";
import { asRun } from "../results/as-run";
import { overbooked } from "./overbooking";
import { reallocate } from "./reallocate";
import { ACCEPT, DECLINE, DECLINE_AND_WAIT, respond, RESPONSES, WAIT } from "./responses";
import type { Round } from "./round";

/** The counts of one round. */
export type RoundRow = {
  round: number;
  newOffers: number;
  accepted: number;
  declined: number;
  waiting: number;
  placed: number;
};

/** An offer, and the answer to it in one round. */
export type OfferRow = { round: number; applicant: string; program: string; response: string };

/** Who holds which seat after the last round, and how it came about. */
export interface RoundsMatching extends Matching {
  /** A row for each round: `round`, `newOffers`, the count that `accepted` and `declined`, and those `waiting` with a seat and `placed` at its end. */
  readonly rounds: Table<RoundRow>;
  /** A row for each new offer and each later answer to it: `round`, `applicant`, `program` and `response`. */
  readonly offers: Table<OfferRow>;
}

class RoundsResult extends MatchingResult implements RoundsMatching {
  constructor(
    market: Market,
    { mechanism, options }: Matching,
    last: Placement & Pick<Matching, "withdrawn">,
    readonly rounds: Table<RoundRow>,
    readonly offers: Table<OfferRow>,
  ) {
    super(market, `${mechanism} in ${plural(rounds.rowCount, "round")}`, options, last);
  }

  protected override notes(): string[] {
    return [...super.notes(), "", formatTable(this.rounds)];
  }
}

/** Closes the choices that each response gives up, and frees the seats declined. */
function applyResponses(
  { listStart }: Market,
  { choice, quota }: Placement,
  answers: Int32Array,
  withdrawn: Uint8Array,
): void {
  answers.forEach((answer, a) => {
    const c = choice[a];
    if (answer === ACCEPT && c >= 0) withdrawn.fill(1, listStart[a], c);
    else if (answer === DECLINE && c >= 0) withdrawn.fill(1, listStart[a], listStart[a + 1]);
    else if (answer === DECLINE_AND_WAIT && c >= 0) withdrawn.fill(1, c, listStart[a + 1]);
    if (c < 0 || !withdrawn[c]) return;
    choice[a] = -1;
    if (quota) quota[a] = -1;
  });
}

/** Makes the first offers by the chosen mechanism, and those of later rounds by deferred acceptance. */
export function runRounds(
  market: Market,
  rounds: readonly Round[],
  mechanism: MechanismChoice,
): RoundsMatching {
  const fixed = market.families ? "families" : market.minimumEnrollment && "minimumEnrollment";
  if (fixed) {
    const message = `Rounds cannot be combined with ${fixed}: an answer to an offer would undo the places or the closings that others' places rest on.`;
    throw new AdmError("invalid-rule", message);
  }
  const first = runMechanism(overbooked(market, rounds[0].overbooking), mechanism);
  // Later rounds keep the order of calls and the guarantees of the first.
  const { market: later } = asRun(market, first, first.options);
  const withdrawn = new Uint8Array(market.program.length);
  const accepted = new Uint8Array(market.applicantIds.length);
  const log = {
    round: [] as number[],
    applicant: [] as number[],
    program: [] as number[],
    response: [] as number[],
  };
  let held: Placement = { choice: new Int32Array(accepted.length).fill(-1) };
  const counts = rounds.map((round, r) => {
    const before = held.choice;
    held =
      r === 0
        ? { choice: first.choice.slice(), quota: first.quota?.slice() }
        : reallocate(overbooked(later, round.overbooking), held, withdrawn, first.options);
    const { choice } = held;
    const fresh = choice.map((_, a) => a).filter((a) => choice[a] !== before[a]);
    const answers = respond(market, choice, fresh, round, first.options.seed, r);
    const count = {
      round: r + 1,
      newOffers: fresh.length,
      accepted: 0,
      declined: 0,
      waiting: 0,
      placed: 0,
    };
    choice.forEach((c, a) => {
      const answer = answers[a];
      const declines = answer === DECLINE || answer === DECLINE_AND_WAIT;
      if (c < 0) return;
      if (!declines) count.placed++;
      if (accepted[a] && !declines) return;
      count[declines ? "declined" : answer === ACCEPT ? "accepted" : "waiting"]++;
      accepted[a] = Number(answer === ACCEPT);
      if (c === before[a] && answer === WAIT) return;
      log.round.push(r + 1);
      log.applicant.push(a);
      log.program.push(market.program[c]);
      log.response.push(answer);
    });
    applyResponses(market, held, answers, withdrawn);
    return count;
  });
  const offers = tableOf<OfferRow>({
    round: numberColumn(log.round),
    applicant: labelColumn(log.applicant, market.applicantIds),
    program: labelColumn(log.program, market.programIds),
    response: labelColumn(log.response, RESPONSES),
  });
  return new RoundsResult(market, first, { ...held, withdrawn }, toTable(counts), offers);
}
