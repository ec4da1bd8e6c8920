// Each function on generated freshmen, whose credits are heavily tied, through each way of passing data.
import { type Data, parseCsv, toCsv } from "@adm/core";
import {
  binomialMixture,
  bootstrapQuantiles,
  countQuantiles,
  hurdleQuantiles,
  quantileRegression,
} from "@adm/quantile-counts";
import { generateCreditCohort } from "@adm/synth";
import { leastSeconds, recordRace } from "../../../scripts/bench/harness";

const FORMULA = "credits ~ gender + farAway + school + irregular + grade + logic + reading + math";
const tau = [0.1, 0.25, 0.5, 0.75, 0.9];

for (const size of [690, 6900, 69_000]) {
  const table = generateCreditCohort({ size, seed: size });
  const [rows, csv] = [table.toRows(), toCsv(table)];
  const columns = Object.fromEntries(table.columnNames.map((name) => [name, table.column(name)]));
  const hurdle = await hurdleQuantiles(table, FORMULA, { tau, unit: 3 });
  const forms: Record<string, () => Data> = {
    columns: () => columns,
    rows: () => rows,
    CSV: () => parseCsv(csv),
  };
  const features: Record<string, (data: Data) => unknown> = {
    "quantileRegression, 5 levels with errors": (data) =>
      quantileRegression(data, FORMULA, { tau }).tidy(),
    "countQuantiles, 5 levels": (data) => countQuantiles(data, FORMULA, { tau, unit: 3 }),
    "hurdleQuantiles, 5 levels": (data) => hurdleQuantiles(data, FORMULA, { tau, unit: 3 }),
    "hurdle model, predict": (data) => hurdle.predict(data),
    "bootstrapQuantiles, 100 replicates": (data) =>
      bootstrapQuantiles(data, FORMULA, { replicates: 100 }),
    "binomialMixture, 4 classes, 1 start": (data) =>
      binomialMixture(data, FORMULA, { trials: 20, unit: 3, components: 4, starts: 1 }),
  };
  for (const [feature, run] of Object.entries(features)) {
    for (const [form, open] of Object.entries(forms)) {
      const seconds = await leastSeconds(() => run(open()), size > 10_000 ? 1 : 3);
      recordRace(feature, `${size.toLocaleString("en-US")} rows, ${form}`, seconds);
    }
  }
}
