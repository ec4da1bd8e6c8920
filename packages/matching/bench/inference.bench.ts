import { parseCsv, toCsv, toTable } from "@adm/core";
import {
  admissionProbabilities,
  createMarket,
  deferredAcceptance,
  inferRules,
  type MarketData,
} from "@adm/matching";
import { generateCohort } from "@adm/synth";
import { leastSeconds, record } from "../../../scripts/bench/harness";
import { FORMULA, plantedRecords } from "./planted-schemes";

const options = { quota: "quota", qualified: "qualified" };

function each(
  data: MarketData,
  change: (table: ReturnType<typeof toTable>) => MarketData["programs"],
): MarketData {
  const [programs, applications, applicants] = [
    data.programs,
    data.applications,
    data.applicants ?? [],
  ].map((table) => change(toTable(table)));
  return { programs, applications, applicants };
}

for (const size of [18_000, 180_000]) {
  const cohort = generateCohort({ preset: "norway", size });
  const applicants = `${size.toLocaleString("en-US")} applicants`;
  for (const varied of [false, true]) {
    const records = plantedRecords(cohort, varied);
    const input = `${applicants}, ${varied ? "each program's own weights" : "national weights"}`;
    const began = performance.now();
    const { reproduced } = await inferRules(records, FORMULA, options);
    record({
      feature: "inferRules",
      input: `${input}, columns`,
      value: (performance.now() - began) / 1000,
    });
    record({
      feature: "inferRules, offers reproduced",
      input,
      value: 100 * reproduced,
      unit: "%",
      target: { aim: "99%", met: reproduced >= 0.99 },
    });
    if (size > 18_000 || varied) continue;
    const rows = each(records, (table) => table.toRows());
    record({
      feature: "inferRules",
      input: `${input}, rows`,
      value: await leastSeconds(() => inferRules(rows, FORMULA, options), 2),
    });
    const texts = [records.programs, records.applications, cohort.applicants].map((table) =>
      toCsv(table),
    );
    const fromCsv = (): unknown => {
      const [programs, applications, applicants] = texts.map((text) => parseCsv(text));
      return inferRules({ programs, applications, applicants }, FORMULA, options);
    };
    record({
      feature: "inferRules",
      input: `${input}, CSV`,
      value: await leastSeconds(fromCsv, 2),
    });
  }
  const market = createMarket(cohort);
  record({
    feature: "admissionProbabilities",
    input: `${applicants}, 50 resampled cohorts`,
    value: await leastSeconds(() => admissionProbabilities(market, { replicates: 50 }), 1),
    peer: {
      name: "50 plain matches",
      value: 50 * (await leastSeconds(() => deferredAcceptance(market))),
    },
  });
}
