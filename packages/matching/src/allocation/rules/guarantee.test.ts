import { expect, it } from "vitest";
import { auditAllocation, auditMatching } from "../audit/audit-allocation";
import { marketFrom, placements, seeds, someQuotas } from "../market/markets.fixture";
import { deferredAcceptance } from "../mechanisms/deferred-acceptance";
import { allocate } from "../rounds/allocate";
import { applyRules } from "./apply-rules";
import {
  choicesOf,
  expectHeld,
  expectSound,
  run,
  slowMatch,
  smallRound,
  sortedBy,
  variant,
} from "./rounds.fixture";

/** The lists that end at the guaranteed place, whether or not it was listed or is past the cap. */
function cutLists(tables, listCap = Infinity) {
  return choicesOf(tables).map((list, a) => {
    const person = tables.applicants[a];
    const end = list.findIndex((row) => row.program === person.current);
    const higher = list.slice(0, end < 0 ? undefined : end).filter(({ rank }) => rank <= listCap);
    if (!person.current) return higher;
    const counted = end >= 0 && list[end].rank <= listCap;
    return [
      ...higher,
      { ...person, score: 0, program: person.current, low: counted && person.low, holds: 1 },
    ];
  });
}

it("admits every holder first, above the seats if need be, and gives the rest what is left", () => {
  for (const seed of seeds(160)) {
    const tables = smallRound(seed);
    const { rules, listCap, reserved } = variant(seed);
    const choose = ({ seats }, rows) => {
      const holders = rows.filter(({ holds }) => holds);
      const others = sortedBy(
        rows.filter(({ holds }) => !holds),
        ({ score }) => [score],
      );
      const room = Math.max(0, seats - holders.length);
      const reserve =
        (reserved ? Math.round(0.4 * seats) : 0) - holders.filter(({ low }) => low).length;
      const first = others.filter(({ low }) => low).slice(0, Math.max(0, Math.min(room, reserve)));
      return [...holders, ...[...new Set([...first, ...others])].slice(0, room)];
    };
    const matching = run(tables, { ...rules, guarantee: "current" });
    expectHeld(matching, slowMatch(tables.programs, cutLists(tables, listCap), choose), seed);
    expectSound(matching, seed);
    const programs = matching
      .toTable()
      .toRows()
      .map(({ applicant, program }) => ({ applicant, program }));
    expect(auditMatching(matching, programs).blockingPairs.toRows(), `seed ${seed}`).toEqual([]);
  }
});

it.each(["deferred-acceptance", "program-proposing", "top-trading-cycles", "efficiency-adjusted"])(
  "%s goes above the seats only for holders, under any quotas",
  (mechanism) => {
    for (const seed of seeds(50)) {
      const tables = smallRound(seed);
      const placed = placements(
        run(tables, { ...someQuotas(seed), guarantee: "current" }, { mechanism }),
      );
      for (const { applicant, program } of cutLists(tables).flatMap((list) =>
        list.filter(({ holds }) => holds),
      ))
        expect(
          cutLists(tables)[applicant.slice(1)].map((row) => row.program),
          `${seed} ${program}`,
        ).toContain(placed[applicant]);
      for (const { program, seats } of tables.programs) {
        const admitted = tables.applicants.filter(({ applicant }) => placed[applicant] === program);
        const holders = admitted.filter(({ current }) => current === program);
        expect(admitted.length, `seed ${seed}`).toBeLessThanOrEqual(
          Math.max(seats, holders.length),
        );
      }
    }
  },
);

it("goes above the seats only for holders under any tie rule", () => {
  const lists = { A: { oak: 1 }, B: { oak: 1 }, C: { oak: 1 } };
  const columns = { A: { low: 0, current: "oak" }, B: { low: 0, current: "oak" }, C: { low: 1 } };
  const rules = { guarantee: "current", quotas: [{ name: "low", seats: 1, eligibility: "low" }] };
  for (const ties of ["admit-all", "reject-all"])
    expect(
      placements(
        deferredAcceptance(applyRules(marketFrom({ oak: 2 }, lists, columns), rules), { ties }),
      ),
    ).toEqual({ A: "oak", B: "oak", C: null });
});

const market = marketFrom(
  { oak: 1, elm: 1 },
  { A: { elm: 1, oak: 1 }, B: { elm: 2 }, C: { oak: 9, elm: 9 } },
  { A: { current: "oak" }, B: { current: "oak" }, C: { current: null } },
);
const ruled = applyRules(market, { guarantee: "current" });

it("counts and explains the seats above capacity", () => {
  const matching = deferredAcceptance(ruled);
  expect(placements(matching)).toEqual({ A: "oak", B: "oak", C: "elm" });
  expect(matching.cutoffs().toRows()[0]).toMatchObject({
    aboveSeats: 1,
    cutoff: null,
    terms: "guaranteed places only",
  });
  expect(String(matching)).toContain("1 place given above the seats.");
  expect(matching.explain("B").column("explanation")[1]).toBe(
    "Admitted to the guaranteed place, which is not on the list. The program is above its seats.",
  );
  expect(matching.explain("C").column("reason")).toEqual(["guarantee", "admitted"]);
  expect(placements(allocate(ruled, { rounds: [{}, {}] }))).toEqual(placements(matching));
});

it("finds a guarantee that was not honored, and refuses what cannot honor one", () => {
  const official = [
    { applicant: "A", program: "oak" },
    { applicant: "C", program: "elm" },
  ];
  expect(auditAllocation(ruled, official).blockingPairs.toRows()).toMatchObject([
    { applicant: "B", program: "oak" },
  ]);
  expect(() => allocate(ruled, { mechanism: "boston" })).toThrow(
    /boston cannot follow guaranteed places/,
  );
  expect(() => applyRules(market, { guarantee: "applicant" })).toThrow(/"A" is not in programs/);
  const sharedCaps = [{ name: "all", seats: 1, programs: ["oak"] }];
  expect(() => applyRules(market, { guarantee: "current", sharedCaps })).toThrow(
    /sharedCaps and guarantee/,
  );
});
