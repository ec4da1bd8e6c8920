import type { Loader } from "@adm/core";
import { finiteNumber, loaderOf, restore, wholeNumber } from "@adm/core/authoring";
import { levelOption } from "@adm/core/numeric";
import * as v from "valibot";
import { AdmissionEffects, type EffectsContent, KIND } from "./effects-result";

function savedSchema(): v.GenericSchema<unknown, EffectsContent> {
  const [text, number, count] = [v.string(), finiteNumber(), wholeNumber()];
  const effect = v.object({
    estimate: number,
    standardError: number,
    degreesOfFreedom: number,
    interval: v.strictTuple([number, number]),
    pValue: number,
  });
  return v.object({
    outcome: text,
    programs: v.pipe(v.array(text), v.nonEmpty()),
    level: levelOption(),
    bandwidth: v.optional(number),
    cluster: v.optional(text),
    applicants: count,
    atRisk: v.object({ total: count, offered: count, byLottery: count, byCutoff: count }),
    offer: effect,
    enrollment: v.optional(effect),
    takeUp: v.optional(effect),
    naive: v.optional(effect),
    attrition: v.object({ missing: count, difference: effect }),
    balance: v.array(
      v.object({
        trait: text,
        raw: v.nullable(number),
        rawPValue: v.nullable(number),
        difference: number,
        standardError: number,
        pValue: number,
      }),
    ),
    seeded: v.boolean(),
    unused: v.array(text),
  });
}

/**
 * Opens what the `toJSON()` of {@link admissionEffects} gave, or its JSON text.
 *
 * @example
 * const effects = loadAdmissionEffects(JSON.stringify(estimated));
 */
export const loadAdmissionEffects: Loader<AdmissionEffects> = /* @__PURE__ */ loaderOf([
  { kind: KIND, open: (saved) => new AdmissionEffects(restore(saved, KIND, 1, savedSchema())) },
]);
