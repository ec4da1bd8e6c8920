// Deferred acceptance at Iran's national size. It has a process of its own, so that the peak memory is its own.
import { createRandom } from "@adm/core";
import { blockingPairs, createMarket, deferredAcceptance, type MarketData } from "@adm/matching";
import { record, recordRace } from "../../../scripts/bench/harness";

const [APPLICANTS, PROGRAMS, CHOICES] = [800_000, 8000, 63];

/** The costly case: ids are numbers and lists are written last choice first, so nothing can be used in place. */
function generate(): MarketData {
  const random = createRandom(1, "national size");
  const rows = APPLICANTS * CHOICES;
  const [applicant, program, rank] = [0, 1, 2].map(() => new Int32Array(rows));
  const score = new Float64Array(rows);
  const listedBy = new Int32Array(PROGRAMS).fill(-1);
  for (let a = 0, row = 0; a < APPLICANTS; a++) {
    const ability = random.normal();
    for (let left = CHOICES; left > 0;) {
      const p = Math.floor(PROGRAMS * random.uniform() ** 2);
      if (listedBy[p] === a) continue;
      listedBy[p] = applicant[row] = a;
      program[row] = p;
      rank[row] = left--;
      score[row++] = Math.round(5000 + 800 * (ability + random.uniform())) / 100;
    }
  }
  const ids = new Int32Array(PROGRAMS).map((_, p) => p);
  return {
    programs: { program: ids, seats: ids.map(() => 20 + random.integer(100)) },
    applications: { applicant, program, rank, score },
  };
}

const data = generate();
const before = process.memoryUsage.rss();
const input = "800,000 applicants, 8,000 programs, 50 million choices";
const began = performance.now();
const market = createMarket(data);
const prepared = performance.now();
const matching = deferredAcceptance(market);
recordRace("deferredAcceptance", input, (performance.now() - prepared) / 1000);
recordRace("createMarket", input, (prepared - began) / 1000);
if (blockingPairs(market, matching).rowCount > 0) throw new Error("The matching is not stable.");
const value = (1024 * process.resourceUsage().maxRSS - before) / 1e9;
record({
  feature: "createMarket and deferredAcceptance, peak memory above the input",
  input,
  value,
  unit: "GB",
  target: { aim: "2 GB", met: value <= 2 },
});
