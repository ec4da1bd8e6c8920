// The forest beside scikit-learn's, both with leaves of 5, and its saved size.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { filter, parseCsv } from "@adm/core";
import { evaluate, randomForest } from "@adm/regression";
import {
  peerProgram,
  record,
  recordRace,
  runPeer,
  scratchFolder,
} from "../../../scripts/bench/harness";
import { sharedPath } from "../../../scripts/testing/shared";

const folder = scratchFolder("regression");
const file = join(folder, "forest-20k.csv");
const rscript = peerProgram("R");
// The shared script writes the file when it first times ranger on it.
if (rscript && !existsSync(file))
  runPeer(rscript, [sharedPath("peers/regression.R"), folder, "forest"]);

if (existsSync(file)) {
  const python = peerProgram("polars");
  const [line] = python
    ? runPeer<{ peer: string; seconds: number; testRmse: number }>(python, [
        sharedPath("peers/tables-trees-flows.py"),
        "forest",
        file,
      ])
    : [];
  const data = parseCsv(readFileSync(file));
  const [training, test] = [0, 1].map((part) => filter(data, (row) => row.test === part));
  const began = performance.now();
  const forest = await randomForest(training, "y ~ . - test");
  const seconds = (performance.now() - began) / 1000;
  const feature = "randomForest, 500 trees";
  recordRace(
    feature,
    "20,000 rows, 20 inputs",
    seconds,
    line && { name: line.peer, value: line.seconds },
    4,
  );
  const peer = line && { name: line.peer, value: line.testRmse };
  record({
    feature,
    input: "accuracy, one seed",
    unit: "test RMSE",
    value: evaluate(forest, test).rmse,
    peer,
  });
  const megabytes = JSON.stringify(forest).length / 1e6;
  const target = { aim: "13.6 MB", met: megabytes <= 13.6 };
  record({ feature, input: "saved as JSON", unit: "MB", value: megabytes, target });
}
