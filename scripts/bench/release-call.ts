// Times one call on the built packages of any checkout. Its argument is a ReleaseCall as JSON.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { ChoiceFit, MarketData } from "@adm/matching";
import type { PopulationOptions } from "@adm/synth";
import { leastSeconds } from "./least-seconds";

/** A call to time. */
export interface ReleaseCall {
  /** The checkout. */
  readonly root: string;
  readonly name:
    | "createMarket"
    | "fitPopulation"
    | "stabilityLogit"
    | "twoDimensionalLogit"
    | "rankOrderedLogit";
  /** The round's files. A population is fitted to Norway's generated cohort, with its outcomes. */
  readonly folder?: string;
  readonly formula?: string;
  readonly options?: object;
}

const {
  root,
  name,
  folder = "",
  formula = "",
  options,
} = JSON.parse(process.argv[2]) as ReleaseCall;
const load = (own: string): Promise<unknown> =>
  import(pathToFileURL(join(root, "packages", own, "dist/index.js")).href);
const { parseCsv } = (await load("core")) as typeof import("@adm/core");
const matching = (await load("matching")) as typeof import("@adm/matching");

function readRound(asRows: boolean): MarketData {
  const [applicants, programs, applications] = ["applicants", "programs", "applications"].map(
    (file) => {
      const table = parseCsv(readFileSync(join(folder, `${file}.csv`)));
      return asRows ? table.toRows() : table;
    },
  );
  return { applicants, programs, applications };
}

async function measure(): Promise<{ seconds: number; check?: number }> {
  if (name === "fitPopulation") {
    const synth = (await load("synth")) as typeof import("@adm/synth");
    const cohort = synth.generateCohort();
    return {
      seconds: await leastSeconds(
        () => synth.fitPopulation(cohort, options as PopulationOptions),
        1,
      ),
    };
  }
  const round = readRound(name === "createMarket");
  if (name === "createMarket")
    return { seconds: await leastSeconds(() => matching.createMarket(round), 15) };
  const began = performance.now();
  const fit: (data: MarketData, formula: string, options?: object) => ChoiceFit = matching[name];
  const { standardErrors } = fit(round, formula, options);
  return { seconds: (performance.now() - began) / 1000, check: standardErrors.selectivity };
}

console.log(JSON.stringify(await measure()));
