import { expect, it } from "vitest";
import { auditAllocation } from "../audit/audit-allocation";
import { marketFrom, placements, seeds } from "../market/markets.fixture";
import { deferredAcceptance } from "../mechanisms/deferred-acceptance";
import { applyRules } from "../rules/apply-rules";
import {
  choicesOf,
  expectHeld,
  expectSound,
  run,
  slowMatch,
  smallRound,
  sortedBy,
  variant,
} from "../rules/rounds.fixture";

it("closes the emptiest program, one at a time, until all that are open have their minimum", () => {
  for (const seed of seeds(160)) {
    const tables = smallRound(seed, { applicants: 14, programs: 5, seats: 6 });
    const { rules, listCap, chooser } = variant(seed);
    const lists = choicesOf(tables, listCap);
    const count = (rows, { program }) => rows.filter((row) => row.program === program).length;
    const choose = chooser((rows, seats) => sortedBy(rows, ({ score }) => [score]).slice(0, seats));
    let open = tables.programs
      .filter((row) => row.seats >= 3 && count(lists.flat(), row) >= 3)
      .sort((x, y) => count(lists.flat(), x) - count(lists.flat(), y));
    let held = slowMatch(open, lists, choose);
    for (;;) {
      const [weakest] = open
        .filter((row) => [1, 2].includes(count(held, row)))
        .sort((x, y) => count(held, x) - count(held, y));
      if (!weakest) break;
      open = open.filter((row) => row !== weakest);
      held = slowMatch(open, lists, choose);
    }
    const matching = run(tables, { ...rules, minimumEnrollment: 3 });
    expectHeld(matching, held, seed);
    expectSound(matching, seed);
    // A ceiling that binds nobody takes the path that starts over after each closing.
    const ceilings = [{ name: "none", seats: 0, eligibility: "0" }];
    expectHeld(run(tables, { ...rules, minimumEnrollment: 3, ceilings }), held, seed);
  }
});

it("gives the same with guarantees and minimum shares whether it starts over or goes on", () => {
  const minimumShares = [{ name: "women", share: 0.5, eligibility: "woman" }];
  for (const seed of seeds(60)) {
    const tables = smallRound(seed, { applicants: 14, programs: 5, seats: 6 });
    for (const row of tables.applicants) if (row.current !== "P0") row.current = "";
    const rules = {
      ...variant(seed).rules,
      minimumEnrollment: 3,
      minimumShares,
      guarantee: "current",
    };
    const matching = run(tables, rules);
    // Families of one change nothing, but all is run again after each closing.
    expect(
      run(tables, { ...rules, families: { family: "applicant" } }).choice,
      `seed ${seed}`,
    ).toEqual(matching.choice);
    expectSound(matching, seed);
  }
});

it("says which programs closed, and keeps one with a guaranteed place open", () => {
  const lists = { A: { oak: 1, elm: 1 }, B: { elm: 1, oak: 1 }, C: { elm: 1 } };
  const market = marketFrom({ oak: 3, elm: 3 }, lists, { A: { current: "oak" } });
  const ruled = applyRules(market, { minimumEnrollment: 2 });
  const matching = deferredAcceptance(ruled);
  expect(placements(matching)).toEqual({ A: "elm", B: "elm", C: "elm" });
  expect(matching.cutoffs().column("status")).toEqual(["closed", "full"]);
  expect(matching.explain("A").column("explanation")[0]).toMatch(
    /did not open.*fewer than 2 applicants/,
  );
  expect(String(matching)).toContain("1 program closed");
  const audit = auditAllocation(ruled, deferredAcceptance(market).toTable());
  expect(audit.overfilled.toRows()).toMatchObject([
    { program: "oak", limit: "minimum enrollment" },
  ]);
  expect(audit.differences.column("cause")).toEqual(["closed"]);
  expect(
    placements(
      deferredAcceptance(applyRules(market, { minimumEnrollment: 2, guarantee: "current" })),
    ).A,
  ).toBe("oak");
});
