import { AdmError, type Market, type Seed } from "@adm/core";
import { drawsById, faultAt, Faults, labelsOf, quote, suggest } from "@adm/core/authoring";
import { locateColumn } from "../market/column-values";
import { describeChoice, openTable, valuesAt } from "../market/market-tables";
import { valuesOfChoices } from "../market/predictions";
import { oneChoiceEach } from "../market/sub-market";
import type { Chance, Round } from "./round";

export const RESPONSES = ["wait", "accept", "decline", "decline-and-wait"];
export const [WAIT, ACCEPT, DECLINE, DECLINE_AND_WAIT] = [0, 1, 2, 3];
const NONE = -1;

/** Each applicant's recorded response, given the choice that they are offered. */
function recorded(market: Market, choice: Int32Array, option: string, name: string): Int32Array {
  const { from, column, byChoice } = locateColumn(market, name, option);
  const table = openTable(from);
  const { codes, labels } = labelsOf(table, column);
  const meaning = labels.map((label) => RESPONSES.indexOf(label.trim().toLowerCase()));
  const faults = new Faults();
  codes.forEach((code, row) => {
    if (code < 0 || meaning[code] >= 0) return;
    const message = `${quote(labels[code])} is no response. ${suggest(labels[code], RESPONSES)}`;
    faults.add(faultAt(table, column, row, message));
  });
  faults.throwIfAny();
  return choice.map((c, a) => {
    const position = byChoice ? c : a;
    return position < 0 ? NONE : (meaning[codes[from.rows?.[position] ?? position]] ?? NONE);
  });
}

/** Draws, for each offer, whether the event happens. */
function happens(
  offers: Market,
  chance: Chance,
  seed: Seed,
  event: string,
  round: number,
): Uint8Array {
  const option = `${event} in round ${round + 1}`;
  const chances = valuesOfChoices(offers, chance, option);
  // A linear model may predict just outside the range, which the comparison below clamps.
  const bad =
    typeof chance === "string" ? chances.findIndex((value) => value < 0 || value > 1) : -1;
  if (bad >= 0) {
    const message = `${option}: column ${quote(chance)} has ${chances[bad]} for ${describeChoice(offers, bad)}, which is no probability.`;
    throw new AdmError("invalid-data", message);
  }
  return Uint8Array.from(drawsById(offers.applicantIds, seed, event, round), (draw, i) =>
    Number(draw < chances[i]),
  );
}

/** Each applicant's response in a round, as a position in `RESPONSES`. `fresh` lists those with a new offer. */
export function respond(
  market: Market,
  choice: Int32Array,
  fresh: Int32Array,
  { responses, decline = 0, accept = 0 }: Round,
  seed: Seed,
  round: number,
): Int32Array {
  const answers =
    responses === undefined
      ? new Int32Array(choice.length).fill(NONE)
      : recorded(market, choice, `responses in round ${round + 1}`, responses);
  const silent = fresh.filter((a) => answers[a] === NONE);
  if (silent.length > 0 && (decline !== 0 || accept !== 0)) {
    const offers = oneChoiceEach(market, silent, valuesAt(choice, silent));
    const declines = happens(offers, decline, seed, "decline", round);
    const accepts = happens(offers, accept, seed, "accept", round);
    for (const [i, a] of silent.entries())
      answers[a] = declines[i] ? DECLINE : accepts[i] ? ACCEPT : WAIT;
  }
  return answers.map((answer) => (answer === NONE ? WAIT : answer));
}
