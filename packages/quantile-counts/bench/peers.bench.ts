// The speed targets, on the files that R's quantreg and flexmix are timed on. R starts from a ready
// design matrix and computes no standard errors; adm starts from a formula, and computes those of counts.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseCsv, type Table } from "@adm/core";
import { binomialMixture, countQuantiles, quantileRegression } from "@adm/quantile-counts";
import {
  leastSeconds,
  peerProgram,
  recordRace,
  runPeer,
  scratchFolder,
} from "../../../scripts/bench/harness";
import { sharedPath } from "../../../scripts/testing/shared";

interface Line {
  readonly workload: string;
  readonly peer: string;
  readonly seconds: number;
  readonly objective: number;
  readonly intercepts: readonly number[];
  readonly logLikelihood: number;
}

/** Every method but the simplex on many rows, where it is the slowest by far. */
const METHODS = "n1000-|fn|loop|flexmix";

const NINE_SLOPES = "y ~ x1 + x2 + x3 + x4 + x5 + x6 + x7 + x8 + x9";

function agree(holds: boolean, workload: string): void {
  if (!holds) throw new Error(`adm and R disagree on ${workload}.`);
}

async function race(lines: readonly Line[], folder: string): Promise<void> {
  const open = (workload: string): [Table, Line, { name: string; value: number }] => {
    const [best] = lines
      .filter((line) => line.workload === workload)
      .sort((a, b) => a.seconds - b.seconds);
    return [
      parseCsv(readFileSync(join(folder, `${workload}.csv`))),
      best,
      { name: best.peer, value: best.seconds },
    ];
  };
  const rows = (size: number): string => `${size.toLocaleString("en-US")} rows`;

  for (const size of [1000, 100_000, 1_000_000]) {
    const [data, best, peer] = open(`rq-n${size}-p10`);
    // As R does, small fits are timed 50 at once.
    const calls = size === 1000 ? 50 : 1;
    const seconds = await leastSeconds(
      () =>
        Array.from(
          { length: calls },
          () => quantileRegression(data, NINE_SLOPES).at(0.5).coefficients,
        ),
      size === 1000 ? 20 : 5,
    );
    agree(
      quantileRegression(data, NINE_SLOPES).at(0.5).objective <= best.objective * (1 + 1e-10),
      best.workload,
    );
    recordRace("quantileRegression", `${rows(size)}, 10 terms`, seconds / calls, peer, 2);
  }

  const tau = [0.1, 0.25, 0.5, 0.75, 0.9];
  for (const [size, draws] of [
    [530, 1000],
    [50_000, 100],
  ]) {
    const [data, best, peer] = open(`jitter-n${size}-p12-5x${draws}`);
    for (const jitters of [draws, undefined]) {
      const seconds = await leastSeconds(
        async () => {
          const fit = await countQuantiles(data, "y ~ .", { tau, jitters });
          const near = (level: number, k: number): boolean =>
            Math.abs(fit.at(level).estimates[0] - best.intercepts[k]) <
            0.25 * fit.at(level).standardErrors["(Intercept)"];
          agree(tau.every(near), best.workload);
        },
        jitters ? 2 : 5,
      );
      const method = jitters
        ? `${jitters.toLocaleString("en-US")} jitters`
        : "noise-free, where R jitters";
      recordRace(
        `countQuantiles, ${method}`,
        `${rows(size)}, 12 terms, 5 levels`,
        seconds,
        peer,
        jitters ? 3 : 20,
      );
    }
  }

  for (const [size, starts] of [
    [690, 10],
    [20_000, 1],
  ]) {
    const [data, best, peer] = open(`mixture-n${size}-k4-${starts}starts`);
    const seconds = await leastSeconds(async () => {
      const fit = await binomialMixture(data, "y ~ .", { trials: 20, components: 4, starts });
      agree(fit.logLikelihood >= best.logLikelihood - 1e-7, best.workload);
    }, 3);
    recordRace("binomialMixture", `${rows(size)}, 4 classes, starts: ${starts}`, seconds, peer, 10);
  }
}

const program = peerProgram("R");
if (program) {
  const folder = scratchFolder("quantile-counts");
  await race(
    runPeer<Line>(program, [sharedPath("peers/quantile-counts.R"), folder, METHODS]),
    folder,
  );
}
