import { AdmError, Table } from "@adm/core";
import { checked, restore, wholeNumber } from "@adm/core/authoring";
import * as v from "valibot";
import { guaranteeSchema, loadSynthesizer } from "../synthesizer/load-synthesizer";
import { latentSchema } from "../latent-population/latent-model";
import { marginalSchema } from "../private-population/marginal-model";
import { Population, SAVED_KIND } from "./population";

/**
 * Opens a saved population, given as the result of `toJSON()` or its JSON text. It samples the same
 * cohorts as the original.
 *
 * @example
 * const population = await loadPopulation(await readFile("population.json", "utf8"));
 */
export async function loadPopulation(saved: unknown): Promise<Population> {
  const content = v.object({
    synthesizer: v.unknown(),
    model: v.unknown(),
    programs: v.instance(Table),
    size: wholeNumber(1),
    privacy: v.union([v.literal("none"), guaranteeSchema()]),
  });
  const parts = restore(saved, SAVED_KIND, 1, content);
  const schema = (parts.privacy === "none" ? latentSchema : marginalSchema)(
    parts.programs.rowCount,
  );
  const model = checked(schema, parts.model, "Saved population", "invalid-saved");
  const population = new Population({
    ...parts,
    model,
    synthesizer: await loadSynthesizer(parts.synthesizer),
  });
  try {
    population.sample(0);
  } catch (cause) {
    if (!(cause instanceof AdmError)) throw cause;
    throw new AdmError("invalid-saved", `The saved population is damaged. ${cause.message}`, {
      cause,
    });
  }
  return population;
}
