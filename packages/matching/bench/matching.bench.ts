// Markets, rules and mechanisms: beside the C++ baseline, through each interface, and at three sizes.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type Data, type Market, parseCsv, type Table, toCsv } from "@adm/core";
import {
  allocate,
  applyRules,
  auditAllocation,
  blockingPairs,
  createMarket,
  deferredAcceptance,
  type MarketData,
  type MechanismName,
  norwayRules,
  resampleMarket,
} from "@adm/matching";
import { generateCohort } from "@adm/synth";
import { runCppBaseline } from "../../../scripts/bench/cpp-baseline";
import { leastSeconds, record, recordRace, time } from "../../../scripts/bench/harness";

const NORWAY = 180_000;
const OTHERS: MechanismName[] = [
  "program-proposing",
  "serial-dictatorship",
  "boston",
  "top-trading-cycles",
  "efficiency-adjusted",
  "maximize-outcomes",
];

async function raceBaseline(): Promise<void> {
  const baseline = runCppBaseline(NORWAY, 2000, 10);
  if (!baseline) return;
  const peer = { name: "C++ heaps", value: baseline.seconds };
  const read = (name: string): Table =>
    parseCsv(readFileSync(join(baseline.folder, `${name}.csv`)));
  const [programs, applications, expected] = ["programs", "applications", "expected"].map(read);
  const applicant = expected.column("applicant");
  const scores = createMarket({ programs, applications });
  const mark = (shift: number): Float64Array =>
    new Float64Array(applicant.length).map(
      (_, a) => Math.round(10 * scores.score[scores.listStart[a] + shift]) / 100,
    );
  const market = createMarket({
    programs,
    applications,
    applicants: { applicant, gpa: mark(0), exam: mark(1) },
  });
  if (auditAllocation(market, expected).agreement !== 1)
    throw new Error("The baseline's placements differ.");
  const input = "180,000 applicants, 2,000 programs";
  recordRace(
    "deferredAcceptance",
    input,
    await leastSeconds(() => deferredAcceptance(market), 15),
    peer,
    2,
  );
  const rerun = (): unknown =>
    deferredAcceptance(applyRules(market, { score: "0.6 * gpa + 0.4 * exam" }));
  recordRace(
    "applyRules with a new score, and deferredAcceptance",
    input,
    await leastSeconds(rerun, 15),
    peer,
    1,
  );
}

async function timeInterfaces(
  { programs, applications, applicants }: Record<keyof MarketData, Table>,
  input: string,
): Promise<void> {
  const each = <Form>(convert: (table: Table) => Form): Form[] =>
    [programs, applications, applicants].map(convert);
  const run = ([programs, applications, applicants]: Data[]): unknown =>
    createMarket({ programs, applications, applicants });
  const rows = each((table) => table.toRows());
  const columns = each((table) =>
    Object.fromEntries(table.columnNames.map((name) => [name, table.column(name)])),
  );
  const texts = each((table) => toCsv(table));
  await time("createMarket", `${input}, rows`, () => run(rows), 3);
  await time("createMarket", `${input}, columns`, () => run(columns), 3);
  await time("createMarket", `${input}, CSV`, () => run(texts.map((text) => parseCsv(text))), 3);
}

async function timeFeatures(market: Market, input: string): Promise<void> {
  const matching = deferredAcceptance(market);
  const quotas = applyRules(market, norwayRules());
  const plain = await leastSeconds(() => deferredAcceptance(market), 15);
  const value = await leastSeconds(() => deferredAcceptance(quotas), 15);
  record({
    feature: "deferredAcceptance with Norway's quotas",
    input,
    value,
    peer: { name: "ours without quotas", value: plain },
    target: { aim: "within 2×", met: value <= 2 * plain },
  });
  const capped = applyRules(market, {
    score: "gpa",
    sharedCaps: [{ name: "all", seats: market.applicantIds.length / 4, programs: "1" }],
  });
  const official = matching.toTable();
  const halves = matching.choice.map((_, a) => a >> 1);
  const features: Record<string, () => unknown> = {
    "deferredAcceptance, admit-all": () => deferredAcceptance(market, { ties: "admit-all" }),
    "deferredAcceptance, reject-all": () => deferredAcceptance(market, { ties: "reject-all" }),
    "deferredAcceptance with a shared cap": () => deferredAcceptance(capped),
    "deferredAcceptance and cutoffs": () => deferredAcceptance(market).cutoffs(),
    "applyRules, Norway's scheme": () => applyRules(market, norwayRules()),
    "allocate, three rounds": () =>
      allocate(market, {
        rounds: [{ overbooking: 0.1, decline: 0.2, accept: 0.5 }, { decline: 0.2 }, {}],
      }),
    blockingPairs: () => blockingPairs(market, matching),
    auditAllocation: () => auditAllocation(market, official),
    resampleMarket: () => resampleMarket(market, halves),
  };
  for (const [feature, run] of Object.entries(features)) await time(feature, input, run, 3);
}

await raceBaseline();
const usual = new Map<MechanismName, number>();
for (const size of [NORWAY / 100, NORWAY, 10 * NORWAY]) {
  const cohort = generateCohort({ preset: "norway", size });
  const input = `${size.toLocaleString("en-US")} generated applicants`;
  const market = createMarket(cohort);
  await time("createMarket", `${input}, tables`, () => createMarket(cohort), 3);
  if (size <= NORWAY) await timeInterfaces(cohort, input);
  if (size === NORWAY) await timeFeatures(market, input);
  for (const mechanism of ["deferred-acceptance" as const, ...OTHERS]) {
    const slow = size > NORWAY || mechanism === "maximize-outcomes";
    const seconds = await time(
      mechanism,
      input,
      () => allocate(market, { mechanism }),
      slow ? 1 : 3,
    );
    if (size === NORWAY) usual.set(mechanism, seconds);
    if (size > NORWAY)
      record({
        feature: mechanism,
        input: "growth at 10× the applicants",
        value: seconds / (usual.get(mechanism) ?? NaN),
        unit: "×",
      });
  }
}
