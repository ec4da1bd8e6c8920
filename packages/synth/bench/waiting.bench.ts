// What users of @adm/synth wait for: a population at Norway's size, and an assessment beside its peers.
import { parseCsv } from "@adm/core";
import { assessSynthetic, fitPopulation, fitSynthesizer, generateCohort } from "@adm/synth";
import { leastSeconds, recordRace, runPeer } from "../../../scripts/bench/harness";
import { hasShared, readShared } from "../../../scripts/testing/shared";
import { scoreAdult } from "./adult";

const size = Number(process.argv[2] ?? 180_000);

/** ADM_BASE names a built checkout of an earlier release, which is then timed too, in a process of its own. */
function earlierSeconds(folder: string): number {
  const script = `
    const synth = await import(${JSON.stringify(`${folder}/packages/synth/dist/index.js`)});
    const cohort = synth.generateCohort({ size: ${size} });
    const began = performance.now();
    await synth.fitPopulation(cohort, { privacy: "none" });
    console.log(JSON.stringify({ seconds: (performance.now() - began) / 1000 }));`;
  return runPeer<{ seconds: number }>(process.execPath, ["--input-type=module", "-e", script])[0]
    .seconds;
}

const cohort = generateCohort({ size });
const began = performance.now();
await fitPopulation(cohort, { privacy: "none" });
const ours = (performance.now() - began) / 1000;
const base = process.env.ADM_BASE;
const before = base ? { name: "The earlier release", value: earlierSeconds(base) } : undefined;
recordRace(
  "fitPopulation",
  `${size.toLocaleString("en-US")} applicants, no privacy`,
  ours,
  before,
  5,
);

if (hasShared) {
  const [train, holdout] = ["train", "test"].map((part) =>
    parseCsv(readShared(`data/adult-${part}.csv`)),
  );
  const generated = (await fitSynthesizer(train, { privacy: "none" })).sample(train.rowCount);
  const assess = (): ReturnType<typeof assessSynthetic> =>
    assessSynthetic(train, generated, { holdout, target: "income" });
  const [found, scores] = [await assess(), scoreAdult(generated, true)];
  if (scores && Math.abs(found.columnShapes - scores.column_shapes) > 1e-4)
    throw new Error("Column shapes differ from SDMetrics'.");
  if (scores && Math.abs(found.transfer!.generated - scores.tstr_auc) > 0.01)
    throw new Error("The boosted trees are not as accurate as scikit-learn's.");
  recordRace(
    "assessSynthetic",
    "Adult, 20,000 rows; 30 trees of depth 6 on both sides, each of ours grown on a third of the rows",
    await leastSeconds(assess, 1),
    scores && { name: "SDMetrics and scikit-learn", value: scores.cpu_seconds },
  );
}
