import {
  AdmError,
  createRandom,
  type Learner,
  type Mechanism,
  type Synthesizer,
  toTable,
} from "@adm/core";
import { checked, drawsById, numbersOf, wholeNumber } from "@adm/core/authoring";
import { learnerChecks, mechanismChecks, synthesizerChecks } from "@adm/core/testing";
import { createMatching } from "@adm/matching";
import { comparePolicies } from "@adm/simulate";
import { generateCohort } from "@adm/synth";

// A mechanism: in lottery order, each applicant takes the best open choice that has a seat left.
const pureLottery: Mechanism = (market, options = {}) => {
  const draws = drawsById(market.applicantIds, options.seed ?? 1, "pure lottery");
  const left = market.seats.slice();
  const choice = new Int32Array(draws.length).fill(-1);
  for (const a of [...draws.keys()].sort((x, y) => draws[x] - draws[y])) {
    for (let c = market.listStart[a]; c < market.listStart[a + 1] && choice[a] < 0; c++) {
      if (Number.isNaN(market.score[c]) || left[market.program[c]] === 0) continue;
      left[market.program[c]]--;
      choice[a] = c;
    }
  }
  return createMatching(market, choice, { ...options, mechanism: "pure lottery" });
};

// A learner and its model: the exam is the grade average plus the mean gap between the two.
const meanGap: Learner = {
  fit(data, { weights } = {}) {
    const table = toTable(data);
    const [gpa, exam] = [numbersOf(table, "gpa"), numbersOf(table, "exam")];
    const w = weights ?? gpa.map(() => 1);
    const gap =
      w.reduce((sum, wi, i) => sum + wi * (exam[i] - gpa[i]), 0) / w.reduce((a, b) => a + b);
    return {
      outcome: "exam",
      inputs: ["gpa"],
      predict: (rows) => numbersOf(toTable(rows), "gpa").map((x) => x + gap),
    };
  },
};

// A synthesizer: grades drawn evenly from a public scale, or from the part that a condition allows.
const grades: Synthesizer = {
  sample(n, { seed, where = {} } = {}) {
    checked(wholeNumber(0), n, "n");
    const fits = (gpa: number): boolean =>
      Object.entries(where).every(([column, wanted]) => {
        const { min = -Infinity, max = Infinity } = wanted as { min?: number; max?: number };
        const isRange = typeof wanted === "object" && !Array.isArray(wanted);
        return (
          column === "gpa" && (isRange ? min <= gpa && gpa <= max : [wanted].flat().includes(gpa))
        );
      });
    const scale = [2, 3, 4, 5, 6].filter(fits);
    if (scale.length === 0) throw new AdmError("invalid-option", "No row meets the condition.");
    const random = createRandom(seed, "grades");
    return toTable({ gpa: new Float64Array(n).map(() => scale[random.integer(scale.length)]) });
  },
};

const { applicants, programs, applications } = generateCohort({ size: 500 });
const checks = [
  ...mechanismChecks(pureLottery, { traits: ["efficient", "strategy-proof"] }),
  ...learnerChecks(meanGap, { data: applicants }),
  ...synthesizerChecks(grades, { data: grades.sample(500, { seed: "real" }) }),
];
for (const { run } of checks) await run(); // in a test runner: it(name, run)
console.log(`${checks.length} checks pass.`);

const policies = { current: {}, lottery: { mechanism: pureLottery } };
console.log(await comparePolicies({ applicants, programs, applications }, { policies }));
