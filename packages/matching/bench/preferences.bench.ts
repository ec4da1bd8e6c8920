// Choice models, portfolios and diagnostics. The paper's size is in scripts/bench/release.bench.ts.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createRandom, parseCsv, type Table, toCsv, toTable } from "@adm/core";
import {
  admissionBeliefs,
  describeLists,
  optimalPortfolio,
  preferenceBounds,
  rankOrderedLogit,
  stabilityLogit,
  twoDimensionalLogit,
  validateChoices,
} from "@adm/matching";
import { generateCohort } from "@adm/synth";
import {
  leastSeconds,
  peerProgram,
  record,
  recordRace,
  runPeer,
  scratchFolder,
  time,
} from "../../../scripts/bench/harness";
import { sharedPath } from "../../../scripts/testing/shared";

interface PeerLine {
  readonly peer: string;
  readonly seconds: number;
  readonly distance: number;
  readonly logLikelihood: number;
}

const LONG = "rank ~ distance + fit + program";

/** Lists of five out of 30 programs, drawn as the peer's script draws them. */
function generatedLists(people: number): Table {
  const random = createRandom(1, "lists");
  const quality = Array.from({ length: 30 }, () => 0.5 * random.normal());
  const rows = Array.from({ length: people }, (_, person) => {
    const own = quality.map((value, j) => {
      const [distance, fit] = [random.exponential(), random.normal()];
      return {
        program: `P${j}`,
        distance,
        fit,
        utility: value - distance + 0.5 * fit + random.gumbel(),
      };
    });
    return own
      .sort((a, b) => b.utility - a.utility)
      .map(({ program, distance, fit }, at) => ({
        person,
        program,
        distance,
        fit,
        rank: at < 5 ? at + 1 : null,
      }));
  });
  return toTable(rows.flat());
}

async function timeInterfaces(table: Table, size: string, peer?: PeerLine): Promise<void> {
  const rows = table.toRows();
  const columns = Object.fromEntries(table.columnNames.map((name) => [name, table.column(name)]));
  const text = toCsv(table);
  const forms = { rows: () => rows, columns: () => columns, CSV: () => parseCsv(text) };
  for (const [form, read] of Object.entries(forms)) {
    const fit = (): ReturnType<typeof rankOrderedLogit> =>
      rankOrderedLogit(read(), LONG, { person: "person" });
    const { coefficients, logLikelihood } = fit();
    if (
      peer &&
      Math.max(
        Math.abs(coefficients.distance - peer.distance),
        Math.abs(logLikelihood / peer.logLikelihood - 1),
      ) > 1e-6
    )
      throw new Error(`rankOrderedLogit disagrees with ${peer.peer}.`);
    recordRace(
      "rankOrderedLogit",
      `${size}, ${form}`,
      await leastSeconds(fit, 3),
      peer && { name: peer.peer, value: peer.seconds },
      10,
    );
  }
}

const R = peerProgram("R");
const folder = scratchFolder("preferences");
const [fastest] = R
  ? runPeer<PeerLine>(R, [sharedPath("peers/preferences.R"), folder]).sort(
      (a, b) => a.seconds - b.seconds,
    )
  : [];
const usual = R ? parseCsv(readFileSync(join(folder, "lists-2000x30.csv"))) : generatedLists(2000);
await timeInterfaces(usual, "2,000 people × 30 programs", fastest);
await timeInterfaces(generatedLists(100), "100 people × 30 programs");
await timeInterfaces(generatedLists(20_000), "20,000 people × 30 programs");

const formula =
  "rank ~ distance + distance:gender + selectivity + twoYear + capital + field + field:gender";
for (const size of [2500, 10_000]) {
  const cohort = generateCohort({ preset: "iran", size, programs: 1000 });
  const input = `${size.toLocaleString("en-US")} applicants × 1,000 programs, tables`;
  const model = {
    formula: "u ~ distance + selectivity",
    coefficients: { distance: -0.002, selectivity: 4 },
  };
  const features: Record<string, () => unknown> = {
    rankOrderedLogit: () => rankOrderedLogit(cohort, formula),
    stabilityLogit: () => stabilityLogit(cohort, formula),
    twoDimensionalLogit: () => twoDimensionalLogit(cohort, formula),
    preferenceBounds: () => preferenceBounds(cohort, "rank ~ distance + selectivity"),
    describeLists: () => describeLists(cohort),
    validateChoices: () => validateChoices(cohort, model),
    admissionBeliefs: () => admissionBeliefs(cohort.programs, { cutoff: "pastCutoff" }),
  };
  for (const [feature, run] of Object.entries(features)) await time(feature, input, run);
}

const random = createRandom(1, "portfolio");
const probabilities = new Float64Array(8000).map(() => random.uniform() ** 3);
const utilities = probabilities.map((chance) => 6 - 4 * chance + random.gumbel());
for (const admissions of ["independent", "common-score"] as const) {
  const value = await leastSeconds(
    () => optimalPortfolio({ utilities, probabilities, admissions, cap: 150 }),
    20,
  );
  record({ feature: "optimalPortfolio", input: `150 of 8,000 programs, ${admissions}`, value });
}
