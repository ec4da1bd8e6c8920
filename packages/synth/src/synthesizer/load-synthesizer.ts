import type { Loader, Saved } from "@adm/core";
import { checked } from "@adm/core/authoring";
import * as v from "valibot";
import { ctganGenerator, ctganSchema } from "../ctgan/ctgan-generator";
import { freeFields, layoutSchema } from "../layout/layout";
import { marginalGenerator, marginalSchema } from "../marginal/marginal-generator";
import { stagesSchema, treeGenerator } from "../trees/tree-generator";
import { asyncLoaderOf, guaranteeSchema, restoreCounted } from "./saving";
import { SAVED_KIND, TableSynthesizer } from "./table-synthesizer";

async function open(saved: Saved): Promise<TableSynthesizer> {
  const content = v.object({
    method: v.picklist(["trees", "ctgan", "marginal"]),
    privacy: v.union([v.literal("none"), guaranteeSchema()]),
    layout: layoutSchema(),
    model: v.unknown(),
  });
  const { method, privacy, layout, model } = restoreCounted(saved, content);
  const fields = freeFields(layout).map((field) => layout.fields[field]);
  const read = <Model>(schema: v.GenericSchema<Model>): Model =>
    checked(schema, model, "Saved synthesizer", "invalid-saved");
  const generator =
    method === "trees"
      ? treeGenerator(fields, read(stagesSchema(fields)))
      : method === "ctgan"
        ? await ctganGenerator(fields, read(ctganSchema(fields)))
        : marginalGenerator(
            read(
              marginalSchema(
                fields,
                privacy === "none"
                  ? NaN
                  : privacy.steps.column("mechanism").filter((each) => each === "exponential")
                      .length,
              ),
            ),
          );
  return new TableSynthesizer(layout, generator, privacy);
}

/**
 * Opens a saved synthesizer, given as the result of `toJSON()` or its JSON text. It samples the same
 * rows as the original. It is asynchronous because a CTGAN loads its tensor library.
 *
 * @example
 * const synthesizer = await loadSynthesizer(await readFile("synthesizer.json", "utf8"));
 */
export const loadSynthesizer: Loader<Promise<TableSynthesizer>> = /* @__PURE__ */ asyncLoaderOf({
  kind: SAVED_KIND,
  open,
});
