// The lasso, the forest and the cluster bootstrap, beside glmnet, ranger and fixest on R's own files.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { filter, parseCsv, type Table } from "@adm/core";
import { auditGroups, bootstrap, evaluate, lasso, ols, randomForest } from "@adm/regression";
import {
  leastSeconds,
  peerProgram,
  record,
  recordRace,
  runPeer,
  scratchFolder,
} from "../../../scripts/bench/harness";
import { sharedPath } from "../../../scripts/testing/shared";

interface PeerLine {
  readonly peer: string;
  readonly seconds: number;
  readonly check: Record<string, number>;
}

const folder = scratchFolder("regression");
const read = (name: string): Table => parseCsv(readFileSync(join(folder, `${name}.csv`)));
const terms = (count: number): string =>
  Array.from({ length: count }, (_, j) => `x${j + 1}`).join(" + ");

/** The peer's fastest setting on a workload. */
function fastest(
  rscript: string,
  workload: string,
): { name: string; value: number; check: PeerLine["check"] } {
  const lines = runPeer<PeerLine>(rscript, [sharedPath("peers/regression.R"), folder, workload]);
  const { peer, seconds, check } = lines.reduce((a, b) => (b.seconds < a.seconds ? b : a));
  return { name: peer, value: seconds, check };
}

function recordAccuracy(
  feature: string,
  unit: string,
  value: number,
  name: string,
  theirs: number,
  aim: string,
  met: boolean,
): void {
  record({
    feature,
    input: "accuracy",
    unit,
    value,
    peer: { name, value: theirs },
    target: { aim, met },
  });
}

async function raceLasso(rscript: string): Promise<void> {
  const peer = fastest(rscript, "cvlasso");
  const data = read("lasso-20k");
  const run = (): ReturnType<typeof lasso> =>
    lasso(data, `y ~ ${terms(60)} + factor(school)`, { folds: "fold" });
  recordRace("lasso, 10 folds", "20,000 rows, 500 columns", await leastSeconds(run), peer, 5);
  const mse = Math.min(...((await run()).path.column("mse") as Float64Array));
  const met = Math.abs(mse / peer.check.cvMse - 1) < 1e-3;
  recordAccuracy(
    "lasso, 10 folds",
    "held-out MSE",
    mse,
    peer.name,
    peer.check.cvMse,
    "within 0.1%",
    met,
  );
}

async function raceForest(rscript: string): Promise<void> {
  const peer = fastest(rscript, "forest");
  const data = read("forest-20k");
  const [training, test] = [0, 1].map((part) => filter(data, (row) => row.test === part));
  const began = performance.now();
  const forest = await randomForest(training, `y ~ ${terms(20)}`);
  recordRace(
    "randomForest, 500 trees",
    "20,000 rows, 20 inputs",
    (performance.now() - began) / 1000,
    peer,
    2,
  );
  const { rmse } = evaluate(forest, test);
  // Either program's test error moves by about 0.1% from one seed to another.
  const met = rmse <= 1.001 * peer.check.testRmse;
  recordAccuracy(
    "randomForest, 500 trees",
    "test RMSE",
    rmse,
    peer.name,
    peer.check.testRmse,
    "no worse, to 0.1%",
    met,
  );
  recordRace(
    "forest predict, 500 trees",
    "5,000 rows",
    await leastSeconds(() => forest.predict(test), 2),
  );
}

async function raceBootstrap(rscript: string): Promise<void> {
  const peer = fastest(rscript, "bootstrap");
  const data = read("pupils-31k");
  const fit = ols(data, `y ~ ${terms(10)} | school`);
  const run = (): ReturnType<typeof bootstrap> => bootstrap(fit, data, { cluster: "school" });
  recordRace(
    "bootstrap, 1,000 refits",
    "31,000 rows, 442 schools",
    await leastSeconds(run),
    peer,
    20,
  );
  const { x1 } = (await run()).standardErrors;
  // Two runs of 1,000 replicates differ by 3.2%.
  const met = Math.abs(x1 / peer.check.seX1 - 1) < 0.1;
  recordAccuracy(
    "bootstrap, 1,000 refits",
    "standard error",
    x1,
    peer.name,
    peer.check.seX1,
    "within 10%",
    met,
  );

  // The peer only refits; the audit also predicts and ranks a third of the rows in each replicate.
  const [test, training] = [true, false].map((held) =>
    filter(data, (_, row) => (row % 3 === 0) === held),
  );
  const trained = ols(training, fit.formula);
  const audit = (): Promise<unknown> =>
    auditGroups(trained, test, { groups: "pass", cluster: "school", training });
  recordRace(
    "auditGroups, 1,000 refits",
    "31,000 rows, 442 schools",
    await leastSeconds(audit),
    peer,
    20,
  );
}

const rscript = peerProgram("R");
if (rscript) for (const race of [raceLasso, raceBootstrap, raceForest]) await race(rscript);
