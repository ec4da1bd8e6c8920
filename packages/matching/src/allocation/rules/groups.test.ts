import { createRandom } from "@adm/core";
import { expect, it } from "vitest";
import { auditAllocation } from "../audit/audit-allocation";
import { createMarket } from "../market/create-market";
import { byTicket, marketFrom, placements, seeds } from "../market/markets.fixture";
import { deferredAcceptance } from "../mechanisms/deferred-acceptance";
import { applyRules } from "./apply-rules";
import {
  choicesOf,
  expectHeld,
  expectSound,
  RESERVE,
  run,
  slowMatch,
  smallRound,
  sortedBy,
  variant,
} from "./rounds.fixture";

const byScore = (rows) => sortedBy(rows, ({ score }) => [score]);

/** All subsets, in an order where those with the better applicants come first. */
function subsets([best, ...rest]) {
  if (!best) return [[]];
  const others = subsets(rest);
  return [...others.map((subset) => [best, ...subset]), ...others];
}

/** The most of these reserved seats that the rows can fill, one each. */
function filled(rows, [trait, ...traits]) {
  if (!trait) return 0;
  const using = rows
    .filter((row) => row[trait])
    .map(
      (row) =>
        1 +
        filled(
          rows.filter((other) => other !== row),
          traits,
        ),
    );
  return Math.max(filled(rows, traits), ...using);
}

/** The best set of applicants among those that fill the most reserved seats. */
function bestWithReserves(rows, seats, traits) {
  const full = subsets(byScore(rows)).filter(
    ({ length }) => length === Math.min(seats, rows.length),
  );
  const most = filled(rows, traits);
  return full.find((subset) => filled(subset, traits) === most);
}

const TRAITS = ["woman", "disabled", "rural"];
const horizontal = TRAITS.map((name) => ({
  name,
  share: 1 / 3,
  rounding: "down",
  eligibility: name,
}));
const horizontalChoice = (program, quota, reserved) => {
  const reserve = reserved ? Math.round(0.4 * program.seats) : 0;
  const own = quota === "low" ? reserve : program.seats - reserve;
  return TRAITS.flatMap((trait) => Array(Math.floor(own / 3)).fill(trait));
};

const ceilings = [
  { name: "women", seats: 2, eligibility: "woman" },
  { name: "ruralWomen", seats: 1, eligibility: "woman and rural" },
];
const withinCeilings = (rows, seats) =>
  subsets(byScore(rows)).find(
    (subset) =>
      subset.length <= seats &&
      subset.filter((row) => row.woman).length <= 2 &&
      subset.filter((row) => row.woman && row.rural).length <= 1,
  );

it("fills overlapping horizontal reserves with the best applicants who can", () => {
  for (const seed of seeds(100)) {
    const tables = smallRound(seed, { applicants: 10, programs: 2, seats: 7 });
    const { rules, listCap, chooser, reserved } = variant(seed);
    const choose = (program, rows) =>
      chooser((some, seats, quota) =>
        bestWithReserves(some, seats, horizontalChoice(program, quota, reserved)),
      )(program, rows);
    const matching = run(tables, { ...rules, horizontal });
    expectHeld(matching, slowMatch(tables.programs, choicesOf(tables, listCap), choose), seed);
    expectSound(matching, seed);
  }
});

it("keeps to nested ceilings, in a program and in each quota", () => {
  for (const seed of seeds(100)) {
    const tables = smallRound(seed, { applicants: 10, programs: 3, seats: 5 });
    const { listCap, chooser, reserved } = variant(seed);
    const rules = reserved
      ? {
          quotas: [
            { ...RESERVE, ceilings },
            { name: "open", ceilings },
          ],
        }
      : { ceilings };
    const matching = run(tables, { ...rules, listCap });
    expectHeld(
      matching,
      slowMatch(tables.programs, choicesOf(tables, listCap), chooser(withinCeilings)),
      seed,
    );
    expectSound(matching, seed);
  }
});

it("lists exactly the pairs that block any allocation under such limits", () => {
  for (const seed of seeds(120)) {
    const tables = smallRound(seed, { applicants: 9, programs: 2, seats: 6 });
    const random = createRandom(seed, "official");
    const lists = choicesOf(tables);
    const choose = (row, rows) =>
      seed % 2
        ? withinCeilings(rows, row.seats)
        : bestWithReserves(rows, row.seats, horizontalChoice(row, "open"));
    const held = [];
    for (const row of lists.flatMap((list) => list[random.integer(3)] ?? [])) {
      const there = [...held.filter(({ program }) => program === row.program), row];
      if (choose(row, there).length === there.length) held.push(row);
    }
    const expected = lists.flatMap((list) => {
      const own = list.findIndex((row) => held.includes(row));
      const blocks = (row) =>
        choose(row, [...held.filter(({ program }) => program === row.program), row]).includes(row);
      return list.slice(0, own < 0 ? undefined : own).filter(blocks);
    });
    const market = applyRules(createMarket(tables), seed % 2 ? { ceilings } : { horizontal });
    const pair = ({ applicant, program }) => ({ applicant, program });
    expect(
      auditAllocation(market, held.map(pair), byTicket).blockingPairs.toRows().map(pair),
      `seed ${seed}`,
    ).toEqual(expected.map(pair));
  }
});

/** Whom one program admits, of applicants given from the best down. */
function admitted(seats, people, rules) {
  const lists = Object.fromEntries(Object.keys(people).map((id, i) => [id, { job: -i }]));
  const matching = deferredAcceptance(applyRules(marketFrom({ job: seats }, lists, people), rules));
  return { matching, ids: Object.keys(people).filter((id) => placements(matching)[id]) };
}

it("gives Sönmez and Yenmez's result for a woman of a reserved category", () => {
  const people = {
    m1g: { woman: 0, c: 0 },
    m2g: { woman: 0, c: 0 },
    m1c: { woman: 0, c: 1 },
    w1c: { woman: 1, c: 1 },
    w1g: { woman: 1, c: 0 },
  };
  const { ids, matching } = admitted(3, people, {
    quotas: [
      { name: "open", horizontal: [{ name: "women", seats: 1, eligibility: "woman" }] },
      { name: "c", seats: 1, eligibility: "c", hard: true },
    ],
  });
  expect(ids).toEqual(["m1g", "m1c", "w1c"]);
  expect(placements(matching, "quota").w1c).toBe("open");
  expect(matching.explain("m2g").column("reason")).toEqual(["horizontal reserve", "ineligible"]);
});

it("gives their results for overlapping traits, in either order of the traits", () => {
  const traits = ["t1", "t2"].map((name) => ({ name, seats: 1, eligibility: name }));
  const three = { i1: { t1: 1, t2: 1 }, i2: { t1: 0, t2: 0 }, i3: { t1: 1, t2: 0 } };
  for (const order of [traits, traits.toReversed()]) {
    expect(admitted(2, three, { horizontal: order }).ids).toEqual(["i1", "i3"]);
    expect(admitted(3, { ...three, i4: { t1: 0, t2: 1 } }, { horizontal: order }).ids).toEqual([
      "i1",
      "i2",
      "i3",
    ]);
  }
});

it("calls applicants in the order that minimum shares give", () => {
  const minimumShares = [
    { name: "women", share: 0.4, eligibility: "woman" },
    { name: "rural", share: 0.7, eligibility: "rural" },
  ];
  const callOrder = (rows) => {
    const called = [];
    for (
      let left = byScore(rows);
      left.length > 0;
      left = left.filter((row) => !called.includes(row))
    ) {
      let candidates = left;
      for (const [trait, percent] of [
        ["woman", 40],
        ["rural", 70],
      ]) {
        const binds =
          100 * called.filter((row) => row[trait]).length < percent * (called.length + 1);
        if (binds && candidates.some((row) => row[trait]))
          candidates = candidates.filter((row) => row[trait]);
      }
      called.push(candidates[0]);
    }
    return called;
  };
  for (const seed of seeds(100)) {
    const tables = smallRound(seed);
    const { rules, listCap, chooser } = variant(seed);
    const lists = choicesOf(tables, listCap);
    const pick = (rows, seats, quota) =>
      callOrder(
        lists
          .flat()
          .filter((row) => row.program === rows[0]?.program && (quota === "open" || row.low)),
      )
        .filter((row) => rows.includes(row))
        .slice(0, seats);
    const matching = run(tables, { ...rules, minimumShares });
    expectHeld(matching, slowMatch(tables.programs, lists, chooser(pick)), seed);
    expectSound(matching, seed);
    expect(placements(run(tables, { ...rules, minimumShares }, { rounds: [{}, {}] }))).toEqual(
      placements(matching),
    );
  }
});

it("puts a guaranteed place before minimums and ceilings", () => {
  const people = {
    A: { g: 1, home: null },
    B: { g: 0, home: null },
    C: { g: 1, home: "job" },
    D: { g: 1, home: "job" },
  };
  const under = (rules) => admitted(3, people, { ...rules, guarantee: "home" }).ids;
  expect(under({ ceilings: [{ name: "g", seats: 1, eligibility: "g" }] })).toEqual(["B", "C", "D"]);
  expect(under({ horizontal: [{ name: "h", seats: 3, eligibility: "not g" }] })).toEqual([
    "B",
    "C",
    "D",
  ]);
  expect(under({ minimumShares: [{ name: "h", share: 1, eligibility: "not g" }] })).toEqual([
    "B",
    "C",
    "D",
  ]);
});

it("refuses by name the limits under which no stable matching need exist", () => {
  const people = { A: { x: 1, y: 0 }, B: { x: 1, y: 1 }, C: { x: 0, y: 1 } };
  const [x, y] = ["x", "y"].map((name) => ({ name, seats: 1, eligibility: name }));
  const under = (rules) => () => admitted(2, people, rules);
  expect(under({ ceilings: [x, y] })).toThrow(/ceiling "x" and ceiling "y".*applicant "B"/);
  expect(under({ ceilings: [x], horizontal: [y] })).toThrow(
    /ceiling "x" and horizontal reserve "y"/,
  );
  expect(under({ ceilings: [x], quotas: [y] })).toThrow(/ceiling "x".*quotas "y" and "open"/);
  expect(under({ horizontal: [x], quotas: [y] })).toThrow(/for the program or for each quota/);
  expect(under({ horizontal: [{ ...x, seats: 2 }, y] })).toThrow(
    /has 2 seats, but its horizontal reserves need 3/,
  );
  expect(
    under({ horizontal: [x], minimumShares: [{ name: "y", share: 0.5, eligibility: "y" }] }),
  ).toThrow(/minimumShares and horizontal/);
  expect(
    admitted(2, people, { ceilings: [x] })
      .matching.explain("B")
      .column("explanation")[0],
  ).toMatch(/ceiling "x" allows 1 seat/);
});

it("rounds a share to the nearest, up, down or by largest remainder", () => {
  const market = marketFrom({ a: 3, b: 3, c: 4, d: 20, e: 2, f: 100 }, { A: { a: 1 } });
  const seats = (rounding, share = 0.15) => [
    ...applyRules(market, { quotas: [{ name: "q", share, rounding }] }).quotas[0].seats,
  ];
  expect(seats(undefined)).toEqual([0, 0, 1, 3, 0, 15]);
  expect(seats("up")).toEqual([1, 1, 1, 3, 1, 15]);
  expect(seats("down")).toEqual([0, 0, 0, 3, 0, 15]);
  expect(seats("largest-remainder")).toEqual([1, 0, 1, 3, 0, 15]);
  expect(seats("up", 0.07)[5]).toBe(7);
});
