import { AdmError, type AnyRow, type SweepResult, type Table } from "@adm/core";
import {
  checked,
  finiteNumber,
  formatTable,
  optionsSchema,
  plural,
  Printable,
  quote,
  tableOfRows,
} from "@adm/core/authoring";
import * as v from "valibot";
import { FIGURE_NAMES, figureRow } from "../figures/measures";
import type { Tally } from "../figures/tally";
import type { CohortData } from "../cohort/cohort";
import { type ApplicantColumn, studyEntries, type StudyOptions } from "../cohort/options";
import type { Policy } from "../policy/policy";
import { byName, functionSchema } from "../inputs/schemas";
import { groupFigureRows } from "../tables/by-group";
import type { FigureRow, GroupCells } from "../figures/row-types";
import { type Aim, aimEntries, type AimScope, yardstickOf } from "./aims";
import { MOST_POINTS, pointsInput, runPoints } from "./points";

type Parameters = Readonly<Record<string, number>>;

const RESERVED = ["grouping", "level", "x", "y", "efficient", ...FIGURE_NAMES];

/** Options of {@link sweepPolicy}. */
export interface SweepOptions<
  Column extends string = string,
  Name extends string = string,
  OutcomeName extends string = string,
> extends StudyOptions<Column, OutcomeName> {
  /** The values of each parameter. Every combination is run. */
  readonly grid: Readonly<Record<Name, readonly number[]>>;
  /** The policy at one point of the grid. It is called on this thread, so it may be any function. */
  readonly policy: (parameters: Readonly<Record<Name, number>>) => Policy;
  /** What winners and losers are counted against; by default the applications' own scores. */
  readonly baseline?: Policy;
}

/** The result of {@link sweepPolicy}. Its figures are exact, and can describe few people. */
export class Sweep<Name extends string = never, OutcomeName extends string = never>
  extends Printable
  implements SweepResult
{
  readonly parameters: readonly string[];
  readonly table: Table<GroupCells & FigureRow<OutcomeName> & Record<Name, number>>;
  readonly baseline: Table<GroupCells & FigureRow<OutcomeName>>;

  /** @internal */
  constructor(
    /** The parameters at each point, with the last one changing fastest. */
    readonly points: readonly Parameters[],
    /** The figures of the baseline and then of each point. @internal */
    readonly tallies: readonly Tally[],
    /** @internal */
    readonly scope: AimScope,
  ) {
    super();
    const outcomes = [...scope.outcomes.keys()];
    const columns = ["grouping", "level", ...FIGURE_NAMES, ...outcomes];
    const rowsOf = (tally: Tally): AnyRow[] => [
      figureRow(tally.everyone, outcomes),
      ...groupFigureRows(scope.profiles, tally, outcomes),
    ];
    const rows = points.flatMap((point, i) =>
      rowsOf(tallies[i + 1]).map((row) => ({ ...point, ...row })),
    );
    this.parameters = Object.keys(points[0]);
    this.table = tableOfRows([...this.parameters, ...columns], rows) as typeof this.table;
    this.baseline = tableOfRows(columns, rowsOf(tallies[0])) as typeof this.baseline;
  }

  /** The value of an aim at each of the `points`. */
  values(aim: Aim): Float64Array {
    const { of } = yardstickOf(checked(optionsSchema(aimEntries()), aim, "values"), this.scope);
    return Float64Array.from(this.tallies.slice(1), of);
  }

  /** The figures for everyone, without the groups. They are exact, and so marked confidential. */
  toJSON(): { confidential: true; totals: AnyRow[] } {
    return { confidential: true, totals: this.#totals().toRows() };
  }

  override toString(): string {
    const heading = `Sweep of ${plural(this.points.length, "policy", "policies")} (internal: exact figures)`;
    return `${heading}\n\n${formatTable(this.#totals())}`;
  }

  #totals(): Table {
    const outcomes = [...this.scope.outcomes.keys()];
    const rows = this.points.map((point, i) => ({
      ...point,
      ...figureRow(this.tallies[i + 1].everyone, outcomes),
    }));
    const columns = [
      ...this.parameters,
      "placed",
      "firstChoice",
      "meanRank",
      "winners",
      "losers",
      ...outcomes,
    ];
    return tableOfRows<AnyRow>(columns, rows);
  }
}

function gridPoints(
  grid: ReadonlyMap<string, number[]>,
  outcomes: ReadonlyMap<string, unknown>,
): Parameters[] {
  const taken = [...grid.keys()].find((name) => RESERVED.includes(name) || outcomes.has(name));
  if (taken !== undefined) {
    const message = `A sweep's tables have a column ${quote(taken)} already. Give the parameter another name.`;
    throw new AdmError("invalid-option", message);
  }
  const count = [...grid.values()].reduce((product, values) => product * values.length, 1);
  if (count > MOST_POINTS)
    throw new AdmError(
      "limit-exceeded",
      `The grid has ${plural(count, "point")}, and the limit is ${MOST_POINTS}.`,
    );
  return [...grid].reduce<Parameters[]>(
    (points, [name, values]) =>
      points.flatMap((point) => values.map((value) => ({ ...point, [name]: value }))),
    [{}],
  );
}

/**
 * Runs a policy at every point of a grid over its parameters, all with the same lottery.
 *
 * @example
 * const sweep = await sweepPolicy(cohort, {
 *   grid: { points: [0, 1, 2, 3] },
 *   policy: ({ points }) => ({ bonuses: [{ points, when: 'income == "low"' }] }),
 *   groups: ["income"],
 * });
 */
export async function sweepPolicy<
  Cohort extends CohortData,
  Name extends string,
  OutcomeName extends string = never,
>(
  data: Cohort,
  options: SweepOptions<ApplicantColumn<Cohort>, Name, OutcomeName>,
): Promise<Sweep<Name, OutcomeName>> {
  const values = v.pipe(v.array(finiteNumber()), v.nonEmpty("expected at least one value."));
  const schema = optionsSchema({
    ...studyEntries(),
    grid: v.pipe(byName(values), v.minSize(1, "expected at least one parameter.")),
    policy: functionSchema<(parameters: Parameters) => Policy>(),
    baseline: v.optional(v.unknown(), {}),
  });
  const settings = checked(schema, options, "sweepPolicy");
  const points = gridPoints(settings.grid, settings.outcomes);
  const input = pointsInput(
    data,
    settings,
    points.map((point) => {
      const where = Object.entries(point).map(([name, value]) => `${name} = ${value}`);
      return { policy: settings.policy(point), owner: `the policy at ${where.join(", ")}` };
    }),
  );
  const tallies: Tally[] = [];
  for await (const tally of runPoints(input, settings)) tallies.push(tally);
  return new Sweep(points, tallies, { profiles: input.profiles, outcomes: settings.outcomes });
}
