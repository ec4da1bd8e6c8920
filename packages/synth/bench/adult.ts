import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Table, toCsv } from "@adm/core";
import type { Domain } from "@adm/synth";
import { peerProgram, runPeer, scratchFolder } from "../../../scripts/bench/harness";
import { sharedPath } from "../../../scripts/testing/shared";

/** The scorer's measures of fidelity, with the value that is best. */
export const FIDELITY = {
  column_shapes: 1,
  pair_trends: 1,
  pair_trends_all: 1,
  tstr_auc: 1,
  detection_auc: 0.5,
};

export type Scores = Record<keyof typeof FIDELITY | "nearer_train", number>;

/** Adult's ranges, and its levels, which are those of the published codebook. */
export function adultDomain(train: Table): Domain {
  const levels = [...train.columns].flatMap(([name, column]) =>
    column.kind === "text" ? [[name, column.labels.toSorted()]] : [],
  );
  return {
    ...Object.fromEntries(levels),
    age: { min: 17, max: 90 },
    fnlwgt: { min: 0, max: 1_500_000 },
    "education-num": { min: 1, max: 16 },
    "capital-gain": { min: 0, max: 99_999 },
    "capital-loss": { min: 0, max: 5000 },
    "hours-per-week": { min: 1, max: 99 },
  };
}

/** Scores a generated copy of Adult with SDMetrics and scikit-learn, where they are installed. With `equalTrees` they use the booster of `assessSynthetic`. */
export function scoreAdult(
  generated: Table,
  equalTrees = false,
): (Scores & { cpu_seconds: number }) | undefined {
  const python = peerProgram("python");
  if (!python) return undefined;
  const file = join(scratchFolder("synthesizers"), `adult-${process.pid}.csv`);
  writeFileSync(file, toCsv(generated));
  const inputs = ["peers/synth-score.py", "data/adult-train.csv", "data/adult-test.csv"].map(
    sharedPath,
  );
  return runPeer<Scores & { cpu_seconds: number }>(python, [
    ...(equalTrees ? ["packages/synth/bench/equal-trees.py"] : []),
    ...inputs,
    file,
    "--target",
    "income",
  ])[0];
}
