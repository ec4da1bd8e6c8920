import { AdmError, type FrontierAxis, type FrontierResult, filter } from "@adm/core";
import { checked, formatTable, optionsSchema, Printable, tableOfRows } from "@adm/core/authoring";
import * as v from "valibot";
import { type Aim, aimEntries, yardstickOf } from "./aims";
import type { Sweep } from "./sweep-policy";

/** An aim with the direction that is good. */
export interface DirectedAim extends Aim {
  /** By default gaps, ranks, losers and envy are better lower, and an outcome goes as the study says. */
  readonly better?: "higher" | "lower";
}

/** Options of {@link findFrontier}: the two aims. */
export interface FrontierOptions {
  /** The first aim, drawn along the horizontal axis. */
  readonly x: DirectedAim;
  /** The second aim, drawn along the vertical axis. */
  readonly y: DirectedAim;
}

/** The result of {@link findFrontier}. */
export class Frontier extends Printable implements FrontierResult {
  /** @internal */
  constructor(
    readonly parameters: readonly string[],
    readonly x: FrontierAxis,
    readonly y: FrontierAxis,
    readonly table: FrontierResult["table"],
  ) {
    super();
  }

  override toString(): string {
    const efficient = filter(this.table, (row) => row.efficient);
    const aims = [this.x, this.y].map(
      ({ label, better }, i) => `${"xy"[i]}: ${label} (${better} is better)`,
    );
    const heading = `${efficient.rowCount} of ${this.table.rowCount} policies are on the frontier (internal: exact figures).`;
    return [heading, ...aims, "", formatTable(efficient)].join("\n");
  }
}

/** Whether each point is one that no other beats on one side without losing on the other. More is better. */
function undominated(x: Float64Array, y: Float64Array): boolean[] {
  const order = [...x.keys()]
    .filter((i) => !Number.isNaN(x[i] + y[i]))
    .sort((i, j) => x[j] - x[i] || y[j] - y[i]);
  const efficient = Array.from(x, () => false);
  let best = -1;
  for (const i of order) {
    if (best < 0 || y[i] > y[best]) best = i;
    efficient[i] = x[i] === x[best] && y[i] === y[best];
  }
  return efficient;
}

/**
 * The points of a sweep at which neither of two aims can be served better without harm to the other.
 *
 * @example
 * findFrontier(sweep, { x: { measure: "placedShare", grouping: "income" }, y: { measure: "credits" } });
 */
export function findFrontier(sweep: Sweep, options: FrontierOptions): Frontier {
  if (typeof sweep?.values !== "function")
    throw new AdmError(
      "invalid-option",
      "findFrontier: expected the result of sweepPolicy (await it).",
    );
  const directed = optionsSchema({
    ...aimEntries(),
    better: v.optional(v.picklist(["higher", "lower"])),
  });
  const aims = checked(optionsSchema({ x: directed, y: directed }), options, "findFrontier");
  const [x, y] = [aims.x, aims.y].map(({ better: stated, ...aim }) => {
    const { label, better: usual, of } = yardstickOf(aim, sweep.scope);
    const axis = {
      label,
      measure: aim.measure,
      better: stated ?? usual,
      baseline: of(sweep.tallies[0]),
    };
    const values = sweep.values(aim);
    return {
      axis,
      values,
      merits: axis.better === "higher" ? values : values.map((value) => -value),
    };
  });
  const efficient = undominated(x.merits, y.merits);
  const rows = sweep.points.map((point, i) => ({
    ...point,
    x: x.values[i],
    y: y.values[i],
    efficient: Number(efficient[i]),
  }));
  const table = tableOfRows<(typeof rows)[number] & Record<string, number>>(
    [...sweep.parameters, "x", "y", "efficient"],
    rows,
  );
  return new Frontier(sweep.parameters, x.axis, y.axis, table);
}
