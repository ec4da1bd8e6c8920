import { AdmError, type RunOptions, type Table } from "@adm/core";
import {
  checked,
  finiteNumber,
  formatNumber,
  optionsSchema,
  pacer,
  plural,
  Printable,
  tableOfRows,
} from "@adm/core/authoring";
import * as v from "valibot";
import type { Tally } from "../figures/tally";
import type { CohortData } from "../cohort/cohort";
import { type ApplicantColumn, studyEntries, type StudyOptions } from "../cohort/options";
import type { Policy } from "../policy/policy";
import { functionSchema } from "../inputs/schemas";
import { type Aim, aimEntries, yardstickOf } from "./aims";
import { MOST_POINTS, type PointsInput, pointsInput, runPoints, sweepPoints } from "./points";

/** An aim with the value that it must reach. */
export interface Target extends Aim {
  readonly atLeast?: number;
  readonly atMost?: number;
}

/** Options of {@link findSmallest}. */
export interface FindSmallestOptions<Column extends string = string> extends StudyOptions<Column> {
  /** The policy at one value, such as the points of a bonus or the share of a quota. */
  readonly policy: (value: number) => Policy;
  /** The measure, and the bound that it must reach. */
  readonly target: Target;
  /** The first value to try; 0 by default. */
  readonly from?: number;
  /** The last value to try. */
  readonly to: number;
  /** The distance between the values tried. */
  readonly step: number;
  /**
   * Says that a target once reached stays reached, so that halving the range finds the answer in a
   * few runs on this thread. A gap does not behave so: it closes and then opens the other way.
   */
  readonly monotone?: boolean;
  /** What winners and losers are counted against; by default the applications' own scores. */
  readonly baseline?: Policy;
}

interface Trial {
  readonly value: number;
  readonly policy: Policy;
  readonly achieved: number;
  readonly reached: boolean;
}

/** The result of {@link findSmallest}. */
export class Smallest extends Printable {
  /** The smallest value that reaches the target, or null if none does. */
  readonly value: number | null;
  /** The policy at that value, for `comparePolicies`. */
  readonly policy: Policy | null;
  /** The aim at that value. */
  readonly achieved: number | null;
  /** Each value that was tried: `value`, `achieved` and `reached`. */
  readonly table: Table<{ value: number; achieved: number | null; reached: number }>;

  /** @internal */
  constructor(
    /** The target in words. */
    readonly target: string,
    trials: readonly Trial[],
  ) {
    super();
    const sorted = trials.toSorted((a, b) => a.value - b.value);
    const first = sorted.find(({ reached }) => reached);
    this.value = first?.value ?? null;
    this.policy = first?.policy ?? null;
    this.achieved = first?.achieved ?? null;
    this.table = tableOfRows(
      ["value", "achieved", "reached"],
      sorted.map(({ value, achieved, reached }) => ({ value, achieved, reached: Number(reached) })),
    );
  }

  override toString(): string {
    const tried = plural(this.table.rowCount, "value");
    if (this.achieved === null) return `No value gives ${this.target} (${tried} tried).`;
    return `The smallest value that gives ${this.target} is ${this.value}, with ${formatNumber(this.achieved)} (${tried} tried).`;
  }
}

function valuesBetween(from: number, to: number, step: number): number[] {
  if (to < from)
    throw new AdmError(
      "invalid-option",
      `findSmallest: \`to\` (${to}) is below \`from\` (${from}).`,
    );
  const count = Math.floor((to - from) / step + 1e-9) + 1;
  if (count > MOST_POINTS) {
    const message = `findSmallest: these steps make ${plural(count, "value")}, and the limit is ${MOST_POINTS}.`;
    throw new AdmError("limit-exceeded", message);
  }
  // Without the rounding 3 × 0.1 would not tie with a score of 0.3.
  return Array.from({ length: count }, (_, i) => Number((from + i * step).toFixed(12)));
}

/** `reaches` records a point's figures and says whether they meet the target. */
type Search = (
  input: PointsInput,
  reaches: (point: number, tally: Tally) => boolean,
  options: RunOptions,
) => Promise<void>;

const scan: Search = async (input, reaches, options) => {
  let point = 0;
  for await (const tally of runPoints(input, options)) {
    if (point > 0 && reaches(point, tally)) return;
    point++;
  }
};

const bisect: Search = async (input, reaches, options) => {
  let [failing, reaching] = [0, input.points.length];
  const step = pacer(options, "policies", Math.ceil(Math.log2(reaching)));
  const count = await sweepPoints(input);
  for (let done = 1; reaching - failing > 1; done++) {
    const middle = (failing + reaching) >>> 1;
    if (reaches(middle, await count(middle))) reaching = middle;
    else failing = middle;
    await step(done);
  }
};

/**
 * The smallest bonus, quota or other value at which a policy reaches a target. It tries the values
 * from the lowest up, since admissions need not respond in one direction.
 *
 * @example
 * await findSmallest(cohort, {
 *   policy: (points) => ({ bonuses: [{ points, when: 'income == "low"' }] }),
 *   groups: ["income"],
 *   target: { measure: "placedShare", grouping: "income", level: "low", atLeast: 0.5 },
 *   to: 10,
 *   step: 0.1,
 * });
 */
export async function findSmallest<Cohort extends CohortData>(
  data: Cohort,
  options: FindSmallestOptions<ApplicantColumn<Cohort>>,
): Promise<Smallest> {
  const bound = v.optional(finiteNumber());
  const schema = optionsSchema({
    ...studyEntries(),
    policy: functionSchema<(value: number) => Policy>(),
    target: v.pipe(
      optionsSchema({ ...aimEntries(), atLeast: bound, atMost: bound }),
      v.check(
        ({ atLeast, atMost }) => (atLeast ?? atMost) !== undefined,
        "give `atLeast` or `atMost`.",
      ),
    ),
    from: v.optional(finiteNumber(), 0),
    to: finiteNumber(),
    step: v.pipe(finiteNumber(), v.gtValue(0)),
    monotone: v.optional(v.boolean(), false),
    baseline: v.optional(v.unknown(), {}),
  });
  const settings = checked(schema, options, "findSmallest");
  const { atLeast = -Infinity, atMost = Infinity } = settings.target;
  const values = valuesBetween(settings.from, settings.to, settings.step);
  const points = values.map((value) => ({
    policy: settings.policy(value),
    owner: `the policy at ${value}`,
  }));
  const input = pointsInput(data, settings, points);
  const { label, of } = yardstickOf(settings.target, {
    profiles: input.profiles,
    outcomes: settings.outcomes,
  });
  const trials: Trial[] = [];
  const reaches = (point: number, tally: Tally): boolean => {
    const achieved = of(tally);
    const reached = achieved >= atLeast && achieved <= atMost;
    trials.push({ value: values[point - 1], policy: points[point - 1].policy, achieved, reached });
    return reached;
  };
  await (settings.monotone ? bisect : scan)(input, reaches, settings);
  const bounds = [
    atLeast > -Infinity && `at least ${atLeast}`,
    atMost < Infinity && `at most ${atMost}`,
  ];
  return new Smallest(`${label} of ${bounds.filter(Boolean).join(" and ")}`, trials);
}
