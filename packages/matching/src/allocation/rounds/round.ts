import { finiteNumber, optionsSchema } from "@adm/core/authoring";
import type { Model } from "@adm/core";
import * as v from "valibot";
import { choiceValuesSchema } from "../market/predictions";

const MOST_ROUNDS = 100;
export const MOST_OVERBOOKING = 10;

/** A probability: a number, a column of the applications or the applicants, or a model that predicts it for each offer. */
export type Chance = number | string | Model;

/** One round: offers are made, and applicants answer them. Whoever gives no answer waits. */
export interface Round {
  /** Extra offers as a share of the seats, such as 0.1, or a column of the programs that has it. */
  readonly overbooking?: number | string;
  /**
   * A column of the applicants, or of the applications for an answer to each program, that holds
   * `accept`, `decline`, `wait` or `decline-and-wait`.
   */
  readonly responses?: string;
  /** The chance that a new offer with no recorded response is declined. */
  readonly decline?: Chance;
  /** The chance that such an offer is accepted, if it is not declined. */
  readonly accept?: Chance;
}

/** The schema of a list of rounds. */
export function roundsSchema(): v.GenericSchema<readonly Round[]> {
  const chance = v.optional(
    v.pipe(
      choiceValuesSchema(),
      v.check(
        (value) =>
          !(value instanceof Float64Array) &&
          (typeof value !== "number" || (value >= 0 && value <= 1)),
        "expected a probability from 0 to 1, a column name or a model.",
      ),
    ) as v.GenericSchema<Chance>,
  );
  const round = optionsSchema({
    overbooking: v.optional(v.union([finiteNumber(0, MOST_OVERBOOKING), v.string()])),
    responses: v.optional(v.string()),
    decline: chance,
    accept: chance,
  });
  return v.pipe(v.array(round), v.minLength(1), v.maxLength(MOST_ROUNDS));
}
