// Instruments and large factors in ols, beside fixest on the same files; and the prediction of one row.
import assert from "node:assert";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { createRandom, type Table, toCsv, toTable } from "@adm/core";
import { ols } from "@adm/regression";
import {
  leastSeconds,
  peerProgram,
  record,
  recordRace,
  runPeer,
  scratchFolder,
} from "../../../scripts/bench/harness";

/** Generated pupils in a trial: most follow their assignment to a small class. */
function generateTrial(rows: number, schools: number): Table {
  const random = createRandom(1, "trial");
  const draw = (value: (row: number) => number): Float64Array =>
    new Float64Array(rows).map((_, row) => Math.round(1e4 * value(row)) / 1e4);
  const school = draw(() => random.integer(schools));
  const [x1, x2, trait] = [1, 2, 3].map(() => draw(() => random.normal()));
  const assigned = draw(() => random.integer(2));
  const small = draw((row) => Number(2 * assigned[row] + trait[row] / 2 > 1));
  const y = draw((row) => small[row] + x1[row] + x2[row] + trait[row] + Math.sin(school[row]));
  return toTable({ y, x1, x2, small, assigned, school });
}

const INSTRUMENTED = [
  ["ols with an instrument, robust", "y ~ x1 + x2 | small ~ assigned", "hc1"],
  [
    "ols with an instrument and a fixed effect",
    "y ~ x1 + x2 | school | small ~ assigned",
    "clustered",
  ],
] as const;
const FACTOR = ["ols with a large factor", "y ~ x1 + x2 + factor(school)", "iid"] as const;
const SLOPES = [
  "ols with a large factor times a slope",
  "y ~ x2 + factor(school):x1",
  "hc1",
] as const;
const SIZES = [
  { rows: 4400, schools: 80, rounds: 20, fits: INSTRUMENTED, times: 2 },
  { rows: 1_000_000, schools: 10_000, rounds: 2, fits: INSTRUMENTED, times: 2 },
  { rows: 31_000, schools: 400, rounds: 2, fits: [FACTOR], times: 5 },
  { rows: 31_000, schools: 1000, rounds: 1, fits: [FACTOR], times: 5 },
  { rows: 31_000, schools: 400, rounds: 1, fits: [SLOPES], times: 5 },
];
const OPTIONS = { iid: {}, hc1: { vcov: "hc1" }, clustered: { cluster: "school" } } as const;
const count = (number: number): string => number.toLocaleString("en-US");

const folder = scratchFolder("formulas");
const rscript = peerProgram("R");
for (const { rows, schools, rounds, fits, times } of SIZES) {
  const data = generateTrial(rows, schools);
  const cases = fits.map(([, formula, errors]) => ({ file: "rows.csv", formula, errors, rounds }));
  if (rscript) {
    writeFileSync(join(folder, "rows.csv"), toCsv(data));
    writeFileSync(join(folder, "cases.csv"), toCsv(cases));
  }
  const script = fileURLToPath(new URL("formulas-peer.R", import.meta.url));
  const lines = rscript
    ? runPeer<{ seconds: number; estimate: number; error: number }>(rscript, [script, folder])
    : [];
  for (const [k, [feature, formula, errors]] of fits.entries()) {
    const run = (): ReturnType<typeof ols> => ols(data, formula, OPTIONS[errors]);
    const [fit, line] = [run(), lines.at(k)];
    if (line) {
      assert(Math.abs(fit.coefficients.x2 / line.estimate - 1) < 1e-8, feature);
      assert(Math.abs(fit.standardErrors.x2 / line.error - 1) < 1e-8, feature);
    }
    const seconds = await leastSeconds(run, rounds + 1);
    const peer = line && { name: "fixest::feols", value: line.seconds };
    recordRace(feature, `${count(rows)} rows, ${count(schools)} schools`, seconds, peer, times);
  }
}

const CALLS = 2000;
const [few, many] = [10, 50_000].map((schools) =>
  ols(generateTrial(200_000, schools), "y ~ x1 | school"),
);
const perCall = async (fit: typeof few): Promise<number> =>
  (await leastSeconds(() => {
    for (let call = 0; call < CALLS; call++) fit.predict([{ x1: call, school: call % 10 }]);
  }, 5)) / CALLS;
const [base, value] = [await perCall(few), await perCall(many)];
record({
  feature: "predict of one row",
  input: "50,000 levels",
  value,
  peer: { name: "the same with 10 levels", value: base },
  target: { aim: "constant, within 1.5×", met: value < 1.5 * base },
});
