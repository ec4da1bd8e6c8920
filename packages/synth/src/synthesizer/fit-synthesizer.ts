import { AdmError, type ColumnName, createRandom, type Data, toTable } from "@adm/core";
import { checked, optionsSchema, throwIfCancelled } from "@adm/core/authoring";
import { sum } from "@adm/core/numeric";
import { ctganGenerator } from "../ctgan/ctgan-generator";
import { trainCtgan } from "../ctgan/train-ctgan";
import { freeFields } from "../layout/layout";
import { learnLayout } from "../layout/learn-layout";
import { NoiseBudget } from "../privacy/noise-budget";
import { boundRows, checkPerson, privateTable } from "../privacy/private-rows";
import { defaultLeafSize, fitTrees } from "../trees/sequential-trees";
import { treeGenerator } from "../trees/tree-generator";
import { fitPrivateSynthesizer, planPrivateFit } from "./fit-private";
import {
  checkMethod,
  type Privacy,
  type Settings,
  synthesizerEntries,
  type SynthesizerOptions,
} from "./options";
import { TableSynthesizer } from "./table-synthesizer";

const MOST_COLUMNS = 1000;

function fitPrivately(data: Data, settings: Settings, privacy: Privacy): Promise<TableSynthesizer> {
  const { person } = settings;
  checkPerson(settings, "fitSynthesizer");
  const ids = person === undefined ? settings.ids : [...settings.ids, person];
  const table = privateTable(data, ids, { expected: Object.keys(privacy.domain) });
  const fit = { ...settings, ids, domain: privacy.domain };
  planPrivateFit(table.columnNames, fit);
  const budget = NoiseBudget.open(privacy, "fitSynthesizer");
  return fitPrivateSynthesizer(boundRows(table, settings), fit, budget);
}

async function fitPlainly(data: Data, settings: Settings): Promise<TableSynthesizer> {
  const { method, minCount, signal, onProgress } = settings;
  const table = toTable(data);
  if (table.columnNames.length > MOST_COLUMNS)
    throw new AdmError(
      "limit-exceeded",
      `fitSynthesizer takes at most 1,000 columns, but got ${table.columnNames.length}.`,
    );
  const random = createRandom(settings.seed, "synthesizer");
  const { layout, cells, weights, replaced } = learnLayout(table, settings, random);
  const fields = freeFields(layout).map((field) => layout.fields[field]);
  const minLeafSize = Math.max(
    minCount,
    settings.trees.minLeafSize ?? defaultLeafSize(sum(weights)),
  );
  const generator =
    method === "ctgan"
      ? await ctganGenerator(
          fields,
          await trainCtgan(fields, cells, { ...settings.ctgan, signal, onProgress }, random),
        )
      : treeGenerator(
          fields,
          await fitTrees(fields, cells, weights, { minLeafSize, signal, onProgress }, random),
        );
  return new TableSynthesizer(layout, generator, "none", replaced);
}

/**
 * Learns to generate rows like those of a confidential table. Generated rows keep the columns'
 * types, ranges, decimal places, missing values and exact dependencies.
 *
 * With `privacy: { epsilon, delta, domain }` the result is differentially private for each person.
 * With `"none"` there is no formal guarantee, though the result holds no id, row or rare value.
 *
 * @example
 * const synthesizer = await fitSynthesizer(applicants, { privacy: "none" });
 * synthesizer.sample(1000, { where: { gender: "female" } });
 */
export async function fitSynthesizer<D extends Data>(
  data: D,
  options: SynthesizerOptions<ColumnName<D>>,
): Promise<TableSynthesizer> {
  const given = { privacy: undefined, ...(options as object) };
  const settings = checked(
    optionsSchema(synthesizerEntries()),
    given,
    "fitSynthesizer",
  ) as Settings;
  throwIfCancelled(settings.signal);
  checkMethod(settings, "fitSynthesizer");
  return settings.privacy === "none"
    ? fitPlainly(data, settings)
    : fitPrivately(data, settings, settings.privacy);
}
