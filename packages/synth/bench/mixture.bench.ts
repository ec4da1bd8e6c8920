import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { createRandom, toTable } from "@adm/core";
import { gaussianMixture } from "@adm/synth";
import {
  leastSeconds,
  peerProgram,
  record,
  recordRace,
  runPeer,
  scratchFolder,
} from "../../../scripts/bench/harness";

/** Columns drawn from overlapping, unequal and tilted Gaussians. */
function points(rows: number, size: number, components: number): Float64Array[] {
  const random = createRandom(rows, "mixture benchmark");
  const draw = (length: number, scale: number): number[] =>
    Array.from({ length }, () => scale * random.normal());
  const shapes = draw(components, 1).map(() => ({
    mean: draw(size, 4 / size ** 0.5),
    tilt: draw(size * size, 0.6 / size ** 0.5),
  }));
  const columns = Array.from({ length: size }, () => new Float64Array(rows));
  for (let row = 0; row < rows; row++) {
    const { mean, tilt } = shapes[Math.floor(components * random.uniform() ** 1.4)];
    const z = draw(size, 1);
    for (let j = 0; j < size; j++)
      columns[j][row] = z.reduce((sum, each, m) => sum + tilt[j * size + m] * each, mean[j] + z[j]);
  }
  return columns;
}

const python = peerProgram("python");
const script = fileURLToPath(new URL("mixture-peer.py", import.meta.url));
for (const [rows, size, planted, fewest, most] of [
  [2000, 2, 3, 1, 6],
  [20_000, 8, 6, 1, 10],
  [180_000, 24, 10, 10, 10],
  [1_000_000, 4, 5, 5, 5],
]) {
  const columns = points(rows, size, planted);
  const data = Object.fromEntries(columns.map((column, j) => [`x${j}`, column]));
  const options = { components: Array.from({ length: most - fewest + 1 }, (_, k) => fewest + k) };
  const fit = await gaussianMixture(data, options);
  const file = join(scratchFolder("mixture"), "points.f64");
  writeFileSync(file, Buffer.concat(columns.map((column) => Buffer.from(column.buffer))));
  const args = [script, file, ...[size, fewest, most].map(String)];
  const peer = python ? runPeer<{ seconds: number; perRow: number }>(python, args)[0] : undefined;
  const input = `${rows.toLocaleString("en-US")} × ${size}, ${fewest === most ? most : `${fewest} to ${most}`} components`;
  const rival = peer && { name: "scikit-learn", value: peer.seconds };
  recordRace(
    "gaussianMixture",
    `${input}, columns`,
    await leastSeconds(() => gaussianMixture(data, options), 2),
    rival,
    2,
  );
  if (rows === 20_000) {
    const objects = toTable(data).toRows();
    recordRace(
      "gaussianMixture",
      `${input}, rows`,
      await leastSeconds(() => gaussianMixture(objects, options), 2),
      rival,
      2,
    );
  }
  const value = fit.logLikelihood / rows;
  record({
    feature: "gaussianMixture, log-likelihood",
    input,
    value,
    unit: "per row",
    peer: peer && { name: "scikit-learn", value: peer.perRow },
    target: peer && {
      aim: "no lower, to scikit-learn's tolerance of 0.001",
      met: value >= peer.perRow - 0.001,
    },
  });
}
