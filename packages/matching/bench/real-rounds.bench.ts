// The rules of real rounds and the other mechanisms, each beside our plain deferred acceptance.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { filter, type Market, select, toCsv } from "@adm/core";
import {
  allocate,
  applyRules,
  auditMatching,
  choiceTable,
  createMarket,
  deferredAcceptance,
  maximizeOutcomes,
  type Rules,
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
import { SCHOOL_RULES, schoolRound } from "./school-round";

const SIZE = Number(process.env.ADM_BENCH_SIZE ?? 180_000);
const input = `${SIZE.toLocaleString("en-US")} generated applicants`;

/** Records a time beside that of a plainer call, with the aim of taking at most `times` as long. */
async function beside(
  feature: string,
  run: () => unknown,
  plain: () => unknown,
  times?: number,
): Promise<void> {
  const peer = { name: "our plain deferred acceptance", value: await leastSeconds(plain, 15) };
  const value = await leastSeconds(run, 15);
  const target = times ? { aim: `within ${times}×`, met: value <= times * peer.value } : undefined;
  record({ feature, input, value, peer, target });
}

async function timeSchoolRounds(): Promise<void> {
  for (const shared of [false, true]) {
    const market = createMarket(schoolRound(SIZE, shared));
    const ruled = applyRules(market, SCHOOL_RULES);
    const feature = `tiers, tie-breaks, a guarantee and families, ${shared ? "programs shared by all levels" : "programs for each level"}`;
    await beside(
      `deferredAcceptance with ${feature}`,
      () => deferredAcceptance(ruled),
      () => deferredAcceptance(market),
      3,
    );
    await beside(
      `applyRules and deferredAcceptance with ${feature}, against a new score alone`,
      () => deferredAcceptance(applyRules(market, SCHOOL_RULES)),
      () => deferredAcceptance(applyRules(market, { score: "10 * gpa + sciencePoints" })),
    );
  }
}

async function timeMechanisms(market: Market): Promise<void> {
  const plain = (): unknown => deferredAcceptance(market);
  await beside(
    "serialDictatorship",
    () => allocate(market, { mechanism: "serial-dictatorship" }),
    plain,
    2,
  );
  await beside(
    "programProposing",
    () => allocate(market, { mechanism: "program-proposing" }),
    plain,
    4,
  );
  const groups = [
    { name: "women", share: 0.3, eligibility: 'gender == "female"' },
    { name: "lowIncome", share: 0.3, eligibility: 'income == "low"' },
  ];
  const rules: Record<string, Rules> = {
    "a pure lottery": { score: "0" },
    "horizontal reserves": { horizontal: groups },
    "minimum shares": { minimumShares: groups },
    "a minimum enrollment": { minimumEnrollment: "ceil(0.8 * seats)" },
  };
  for (const [name, each] of Object.entries(rules)) {
    const ruled = applyRules(market, each);
    await time(`deferredAcceptance with ${name}`, input, () => deferredAcceptance(ruled), 3);
  }
  const official = deferredAcceptance(applyRules(market, { score: "gpa" })).toTable();
  await time(
    "auditMatching against another rule's result",
    input,
    () => auditMatching(deferredAcceptance(market), official),
    2,
  );
}

async function raceFlows(market: Market, programs: string): Promise<void> {
  const python = peerProgram("polars");
  const files = ["programs", "applications"].map((name) =>
    join(scratchFolder("flows"), `${name}.csv`),
  );
  const choices = select(choiceTable(market), ["applicant", "program", "score"]);
  writeFileSync(files[0], programs);
  writeFileSync(files[1], toCsv(filter(choices, ({ score }) => score !== null)));
  const script = sharedPath("peers/tables-trees-flows.py");
  const [line] = python
    ? runPeer<{ seconds: number; total: number }>(python, [script, "flow", ...files, "score"])
    : [];
  if (line && Math.abs(maximizeOutcomes(market).total / line.total - 1) > 1e-7)
    throw new Error("The totals differ from those of OR-Tools.");
  const seconds = await leastSeconds(() => maximizeOutcomes(market), 3);
  recordRace(
    "maximizeOutcomes",
    input,
    seconds,
    line && { name: "OR-Tools", value: line.seconds },
    2,
  );
}

await timeSchoolRounds();
const cohort = generateCohort({ preset: "norway", size: SIZE });
const market = createMarket(cohort);
await timeMechanisms(market);
await raceFlows(market, toCsv(cohort.programs));
