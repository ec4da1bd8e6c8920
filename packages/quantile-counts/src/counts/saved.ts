import { finiteArray, finiteNumber, wholeNumber } from "@adm/core/authoring";
import { type Encoding, parseFormula, POOLED } from "@adm/core/formula";
import * as v from "valibot";
import { levelSchema } from "../fitting/options";
import { checkLevels, demand, type Entries, rising, savedQuantileEntries } from "../fitting/saved";
import { type Input, inputsSchema } from "./baseline";
import type { CountParts } from "./count-fit";

export function savedCountEntries(): Entries<CountParts> {
  const curve = v.object({
    taus: v.array(levelSchema()),
    coefficients: finiteArray(),
    unit: v.pipe(finiteNumber(), v.gtValue(0)),
    lowest: wholeNumber(0, 1),
    highest: v.pipe(v.number(), v.minValue(1)),
  });
  return { ...savedQuantileEntries(), curve, inputs: inputsSchema() };
}

export function checkBaseline(encoding: Encoding, inputs: readonly Input[]): void {
  const { formula, others, support } = encoding;
  const names = inputs.map(({ name }) => name);
  const fits = names.join("\n") === parseFormula(formula, others).inputs.join("\n");
  const hasAllLevels = ({ name, levels }: Input): boolean => {
    const known = support[name] ?? {};
    if (!levels || levels.includes(POOLED)) return true;
    return "levels" in known ? levels.length === known.levels.length : levels.join() === "0,1";
  };
  demand(fits && inputs.every(hasAllLevels), "its baseline does not fit its formula");
}

export function checkCountParts(parts: CountParts, options: object): void {
  const { layout, curve, levels, inputs } = parts;
  checkLevels(parts, options);
  checkBaseline(layout.encoding, inputs);
  const whole = curve.coefficients.length === curve.taus.length * layout.terms.length;
  demand(
    whole && rising(curve.taus) && levels.every(({ tau }) => curve.taus.includes(tau)),
    "its quantile curve does not fit its levels",
  );
}
