import { createRandom } from "@adm/core";
import { expect, it } from "vitest";
import { createMarket } from "../market/create-market";
import { lotteryNumbers } from "../market/lottery";
import { deferredAcceptance } from "../mechanisms/deferred-acceptance";
import { applyRules } from "../rules/apply-rules";

it("gives the lottery's own result where it is drawn into a few classes of scores", () => {
  const random = createRandom(1, "classes");
  const applicants = Array.from({ length: 600 }, (_, a) => ({
    applicant: a,
    low: a % 2,
    family: a % 400,
    level: a % 3,
  }));
  const programs = Array.from({ length: 9 }, (_, p) => ({ program: p, seats: 40 }));
  const applications = applicants.flatMap(({ applicant }) =>
    Array.from(random.permutation(9).subarray(0, 3), (program, i) => ({
      applicant,
      program,
      rank: i + 1,
      score: random.integer(3) - 1,
    })),
  );
  const market = createMarket({ applicants, programs, applications });
  const quotas = [{ name: "low", share: 0.3, eligibility: "low" }];
  for (const rules of [
    {},
    { score: "0" },
    { quotas },
    { families: { family: "family", stage: "level", together: "low" } },
  ]) {
    for (const lottery of ["single", "per-program"]) {
      const ruled = applyRules(market, rules);
      const numbers = lotteryNumbers(ruled, { lottery });
      const supplied = applications.map((row, c) => ({ ...row, number: numbers[c] }));
      const expected = applyRules(
        createMarket({ applicants, programs, applications: supplied }),
        rules,
      );
      expect(deferredAcceptance(ruled, { lottery }).choice).toEqual(
        deferredAcceptance(expected, { lottery: { column: "number" } }).choice,
      );
    }
  }
});
