import { AdmError, type Loader, type Saved, type Synthesizer, Table } from "@adm/core";
import { checked, wholeNumber } from "@adm/core/authoring";
import * as v from "valibot";
import { loadSynthesizer } from "../synthesizer/load-synthesizer";
import { latentSchema } from "../latent-population/latent-model";
import { marginalSchema } from "../private-population/marginal-model";
import { asyncLoaderOf, guaranteeSchema, restoreCounted } from "../synthesizer/saving";
import { Population, SAVED_KIND } from "./population";

async function open(saved: Saved, load: (nested: unknown) => unknown): Promise<Population> {
  const content = v.object({
    synthesizer: v.unknown(),
    model: v.unknown(),
    programs: v.instance(Table),
    size: wholeNumber(1),
    privacy: v.union([v.literal("none"), guaranteeSchema()]),
  });
  const parts = restoreCounted(saved, content);
  const schema = (parts.privacy === "none" ? latentSchema : marginalSchema)(
    parts.programs.rowCount,
  );
  const model = checked(schema, parts.model, "Saved population", "invalid-saved");
  const isBuiltIn =
    loadSynthesizer.kinds[0].kind === (parts.synthesizer as Partial<Saved> | null)?.kind;
  const population = new Population({
    ...parts,
    model,
    synthesizer: (await (isBuiltIn ? loadSynthesizer : load)(parts.synthesizer)) as Synthesizer,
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

/**
 * Opens a saved population, given as the result of `toJSON()` or its JSON text. It samples the same
 * cohorts as the original. If it has a synthesizer of your own, pass that one's loader in `loaders`.
 *
 * @example
 * const population = await loadPopulation(await readFile("population.json", "utf8"));
 */
export const loadPopulation: Loader<Promise<Population>> = /* @__PURE__ */ asyncLoaderOf({
  kind: SAVED_KIND,
  open,
});
