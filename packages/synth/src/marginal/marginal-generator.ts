import type { Random } from "@adm/core";
import { finiteArray, groupRows, wholeNumber } from "@adm/core/authoring";
import { runningTotals, tally } from "@adm/core/numeric";
import * as v from "valibot";
import type { Field } from "../layout/layout";
import type { CellGenerator, Evidence } from "../layout/generator";
import { exponentiate } from "./estimate";
import { LARGEST_MODEL, type MarginalModel } from "./fit-marginals";
import { cellCount, JunctionTree, modelSize } from "./junction-tree";
import type { States } from "./states";

/** A cell within each of the drawn states. */
function drawCells(
  { count, stateOfCell }: States,
  shares: Float64Array,
  drawn: Int32Array,
  random: Random,
): Int32Array {
  const { start, rows: cells } = groupRows(stateOfCell, count);
  const totals = Array.from({ length: count }, (_, state) =>
    runningTotals(
      Array.from(cells.subarray(start[state], start[state + 1]), (cell) => shares[cell]),
    ),
  );
  return drawn.map((state) => cells[start[state] + random.fromCumulative(totals[state])]);
}

/** The generator of a fitted model. Conditions enter as factors, so it meets them exactly. */
export function marginalGenerator(model: MarginalModel): CellGenerator {
  const { states, factors } = model;
  const scopes = [...states.map((_, field) => [field]), ...factors.map(({ scope }) => scope)];
  const tree = new JunctionTree(
    scopes,
    states.map(({ count }) => count),
  );
  factors.forEach(({ logs }, k) => exponentiate(logs, tree.factors[states.length + k].values));

  function draw(count: number, random: Random, evidence: Evidence): Int32Array[] {
    const allowed = states.map(({ shares }, j) =>
      shares.map((share, cell) => share * (evidence[j]?.[cell] ?? 1)),
    );
    states.forEach(({ stateOfCell, count }, j) =>
      tree.factors[j].values.set(tally(stateOfCell, count, allowed[j])),
    );
    const drawn = tree.draw(Number.isFinite(tree.collect()) ? count : 0, random);
    return drawn.map((column, j) => drawCells(states[j], allowed[j], column, random));
  }

  return { method: "marginal", model, maxTries: 2_000_000, draw };
}

/** The schema of a saved model over these fields, which has a factor for each and for every table `chosen`. */
export function marginalSchema(
  fields: readonly Field[],
  chosen: number,
): v.GenericSchema<MarginalModel> {
  const whole = wholeNumber();
  const shape: v.GenericSchema<MarginalModel> = v.object({
    states: v.array(
      v.object({ count: whole, stateOfCell: v.instance(Int32Array), shares: finiteArray() }),
    ),
    factors: v.array(
      v.object({ scope: v.pipe(v.array(whole), v.minLength(1)), logs: finiteArray() }),
    ),
  });
  const areStates = ({ count, stateOfCell, shares }: States, j: number): boolean =>
    stateOfCell.length === fields[j].lows.length &&
    shares.length === stateOfCell.length &&
    new Set(stateOfCell).size === count &&
    stateOfCell.every((state, cell) => state >= 0 && state < count && shares[cell] >= 0);
  const isSound = ({ states, factors }: MarginalModel): boolean => {
    const sizes = states.map(({ count }) => count);
    return (
      states.length === fields.length &&
      factors.length === fields.length + chosen &&
      states.every(areStates) &&
      factors.every(
        ({ scope, logs }) =>
          new Set(scope).size === scope.length && logs.length === cellCount(scope, sizes),
      ) &&
      modelSize(
        factors.map(({ scope }) => scope),
        sizes,
      ) <=
        2 * LARGEST_MODEL
    );
  };
  return v.pipe(shape, v.check(isSound, "the marginals do not fit the columns."));
}
