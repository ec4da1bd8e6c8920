import { mechanismChecks } from "@adm/core/testing";
import { defineMechanism } from "@adm/matching";
import { comparePolicies } from "@adm/simulate";
import { generateCohort } from "@adm/synth";

// Deferred acceptance. Each applicant asks at their next choice until a program keeps them.
const mine = defineMechanism({ name: "mine" }, ({ listStart, program, score, seats }) => {
  const choice = Array.from(listStart.subarray(0, -1));
  const held = Array.from(seats, (): number[] => []);
  const waiting = [...choice.keys()];
  for (const a of waiting) {
    while (choice[a] < listStart[a + 1] && Number.isNaN(score[choice[a]])) choice[a]++;
    if (choice[a] === listStart[a + 1]) {
      choice[a] = -1;
      continue;
    }
    const p = program[choice[a]];
    held[p] = [...held[p], a].sort((x, y) => score[choice[y]] - score[choice[x]]);
    for (const refused of held[p].splice(seats[p])) {
      choice[refused]++;
      waiting.push(refused);
    }
  }
  return choice;
});

for (const { run } of mechanismChecks(mine, { traits: ["stable"] })) await run();

// Whole grades tie often. Both policies meet the same lottery, so nobody wins or loses.
const score = "round(gpa)";
const policies = { builtIn: { score }, mine: { score, mechanism: mine } };
const study = await comparePolicies(generateCohort({ size: 2000 }), { policies });
const { winners, losers } = study.totals.toRows()[1];
console.log(`${winners} winners and ${losers} losers`);
