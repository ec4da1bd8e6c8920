// The lasso, the forest and the cluster bootstrap, beside glmnet, ranger and fixest on R's own files.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { filter, parseCsv, type Table } from "@adm/core";
import { mean } from "@adm/core/numeric";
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
): { peer: { name: string; value: number }; check: PeerLine["check"] } {
  const lines = runPeer<PeerLine>(rscript, [sharedPath("peers/regression.R"), folder, workload]);
  const { peer, seconds, check } = lines.reduce((a, b) => (b.seconds < a.seconds ? b : a));
  return { peer: { name: peer, value: seconds }, check };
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
  const { peer, check } = fastest(rscript, "cvlasso");
  const data = read("lasso-20k");
  const run = (): ReturnType<typeof lasso> =>
    lasso(data, `y ~ ${terms(60)} + factor(school)`, { folds: "fold" });
  recordRace("lasso, 10 folds", "20,000 rows, 500 columns", await leastSeconds(run), peer, 5);
  const mse = Math.min(...((await run()).path.column("mse") as Float64Array));
  const met = Math.abs(mse / check.cvMse - 1) < 1e-3;
  recordAccuracy(
    "lasso, 10 folds",
    "held-out MSE",
    mse,
    peer.name,
    check.cvMse,
    "within 0.1%",
    met,
  );
}

/** One seed moves either program's error by more than they differ, so accuracy is judged over ten. */
async function compareForestSeeds(rscript: string, training: Table, test: Table): Promise<void> {
  const script = `d <- read.csv(commandArgs(TRUE)); test <- d[d$test == 1, ]
    for (seed in 1:10) {
      fit <- ranger::ranger(y ~ ., d[1:${training.rowCount}, 1:21], num.trees = 150, num.threads = 1, seed = 1013 * seed)
      cat('{"rmse":', sqrt(mean((predict(fit, test, num.threads = 1)$predictions - test$y)^2)), '}', fill = TRUE)
    }`;
  const lines = runPeer<{ rmse: number }>(rscript, ["-e", script, join(folder, "forest-20k.csv")]);
  const theirs = Float64Array.from(lines, ({ rmse }) => rmse);
  const ours = new Float64Array(theirs.length);
  for (let seed = 0; seed < ours.length; seed++)
    ours[seed] = evaluate(
      await randomForest(training, `y ~ ${terms(20)}`, { trees: 150, seed, minLeafSize: 1 }),
      test,
    ).rmse;
  const feature = "randomForest, mean of 10 seeds on 3,000 rows";
  recordAccuracy(
    feature,
    "test RMSE",
    mean(ours),
    "ranger::ranger",
    mean(theirs),
    "no worse",
    mean(ours) <= mean(theirs),
  );
}

async function raceForest(rscript: string): Promise<void> {
  const { peer, check } = fastest(rscript, "forest");
  const data = read("forest-20k");
  const [training, test] = [0, 1].map((part) => filter(data, (row) => row.test === part));
  const began = performance.now();
  const forest = await randomForest(training, `y ~ ${terms(20)}`, { minLeafSize: 1 }); // as ranger
  recordRace(
    "randomForest, 500 trees",
    "20,000 rows, 20 inputs",
    (performance.now() - began) / 1000,
    peer,
    2,
  );
  const { rmse } = evaluate(forest, test);
  const accuracy = { name: peer.name, value: check.testRmse };
  record({
    feature: "randomForest, 500 trees",
    input: "accuracy, one seed",
    unit: "test RMSE",
    value: rmse,
    peer: accuracy,
  });
  await compareForestSeeds(
    rscript,
    filter(training, (_, row) => row < 3000),
    test,
  );
  recordRace(
    "forest predict, 500 trees",
    "5,000 rows",
    await leastSeconds(() => forest.predict(test), 2),
  );
}

async function raceBootstrap(rscript: string): Promise<void> {
  const { peer, check } = fastest(rscript, "bootstrap");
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
  const met = Math.abs(x1 / check.seX1 - 1) < 0.1;
  recordAccuracy(
    "bootstrap, 1,000 refits",
    "standard error",
    x1,
    peer.name,
    check.seX1,
    "within 10%",
    met,
  );

  // Both refit on all the rows; the audit also predicts and ranks a third of the rows in each replicate.
  const test = filter(data, (_, row) => row % 3 === 0);
  const audit = (): Promise<unknown> =>
    auditGroups(fit, test, { groups: "pass", cluster: "school", training: data });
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
