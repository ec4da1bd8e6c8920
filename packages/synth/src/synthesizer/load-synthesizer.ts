import { Table } from "@adm/core";
import { checked, finiteNumber, restore } from "@adm/core/authoring";
import * as v from "valibot";
import { ctganGenerator, ctganSchema } from "../ctgan/ctgan-generator";
import { freeFields, layoutSchema } from "../layout/layout";
import { marginalGenerator, marginalSchema } from "../marginal/marginal-generator";
import type { Guarantee } from "../privacy/noise-budget";
import { stagesSchema, treeGenerator } from "../trees/tree-generator";
import { SAVED_KIND, TableSynthesizer } from "./table-synthesizer";

/** The schema of a saved guarantee. */
export function guaranteeSchema(): v.GenericSchema<Guarantee> {
  return v.object({
    epsilon: finiteNumber(0),
    delta: finiteNumber(0, 1),
    steps: v.instance(Table),
  });
}

/**
 * Opens a saved synthesizer, given as the result of `toJSON()` or its JSON text. It samples the same
 * rows as the original. It is asynchronous because a CTGAN loads its tensor library.
 *
 * @example
 * const synthesizer = await loadSynthesizer(await readFile("synthesizer.json", "utf8"));
 */
export async function loadSynthesizer(saved: unknown): Promise<TableSynthesizer> {
  const content = v.object({
    method: v.picklist(["trees", "ctgan", "marginal"]),
    privacy: v.union([v.literal("none"), guaranteeSchema()]),
    layout: layoutSchema(),
    model: v.unknown(),
  });
  const { method, privacy, layout, model } = restore(saved, SAVED_KIND, 1, content);
  const fields = freeFields(layout).map((field) => layout.fields[field]);
  const read = <Model>(schema: v.GenericSchema<Model>): Model =>
    checked(schema, model, "Saved synthesizer", "invalid-saved");
  const generator =
    method === "trees"
      ? treeGenerator(fields, read(stagesSchema(fields)))
      : method === "ctgan"
        ? await ctganGenerator(fields, read(ctganSchema(fields)))
        : marginalGenerator(read(marginalSchema(fields)));
  return new TableSynthesizer(layout, generator, privacy);
}
