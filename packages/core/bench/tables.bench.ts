import { createRandom, derive, filter, join, parseCsv, summarize, toCsv, toTable } from "@adm/core";
import { compileRule } from "@adm/core/rules";
import * as arquero from "arquero";
import { inferSchema, initParser } from "udsv";
import { leastSeconds, recordRace } from "../../../scripts/bench/harness";

for (const size of [1000, 100_000, 1_000_000]) {
  const random = createRandom(size);
  const schools = Array.from({ length: 500 }, (_, i) => ({
    school: `S${i}`,
    fee: random.integer(900),
  }));
  const rows = Array.from({ length: size }, (_, i) => ({
    id: `A${i}`,
    school: schools[random.integer(500)].school,
    gpa: random.integer(1000) / 100,
    exam: 5 + random.normal(),
  }));
  const table = toTable(rows);
  const peer = arquero.from(rows);
  const text = toCsv(table);
  const rule = compileRule("0.6 * gpa + 0.4 * exam");
  const grouping = { by: "school", columns: { mean: ["mean", "exam"] } } as const;

  const races: [feature: string, ours: () => unknown, theirs: () => unknown, name?: string][] = [
    ["toTable from row objects", () => toTable(rows), () => arquero.from(rows)],
    [
      "parseCsv, with 17-digit numbers",
      () => parseCsv(text),
      () => initParser(inferSchema(text)).typedCols(text),
      "udsv",
    ],
    ["toCsv", () => toCsv(table), () => peer.toCSV()],
    [
      "filter",
      () => filter(table, (row) => Number(row.gpa) > 5),
      () => peer.filter("d => d.gpa > 5").reify(),
    ],
    [
      "derive",
      () => derive(table, { twice: (row) => 2 * Number(row.gpa) }),
      () => peer.derive({ twice: "d => 2 * d.gpa" }),
    ],
    [
      "join",
      () => join(table, schools, { by: "school" }),
      () => peer.lookup(arquero.from(schools), "school", "fee"),
    ],
    [
      "summarize",
      () => summarize(table, grouping),
      () => peer.groupby("school").rollup({ mean: arquero.op.mean("exam") }),
    ],
    [
      "A score rule, exact in decimals",
      () => rule.evaluate({ rowCount: size, sources: [{ name: "applicant", table }] }),
      () => peer.derive({ score: "d => 0.6 * d.gpa + 0.4 * d.exam" }),
    ],
  ];
  for (const [feature, ours, theirs, name = "arquero"] of races) {
    const rounds = size < 1_000_000 ? 7 : 3;
    recordRace(feature, `${size.toLocaleString("en-US")} rows`, await leastSeconds(ours, rounds), {
      name,
      value: await leastSeconds(theirs, rounds),
    });
  }
}
