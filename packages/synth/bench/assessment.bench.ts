// An assessment of generated data, beside its peers.
import { parseCsv } from "@adm/core";
import { assessSynthetic, fitSynthesizer } from "@adm/synth";
import { leastSeconds, recordRace } from "../../../scripts/bench/harness";
import { hasShared, readShared } from "../../../scripts/testing/shared";
import { scoreAdult } from "./adult";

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
