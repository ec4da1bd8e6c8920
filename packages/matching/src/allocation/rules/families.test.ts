import { createRandom } from "@adm/core";
import { expect, it } from "vitest";
import { marketFrom, placements, seeds } from "../market/markets.fixture";
import { deferredAcceptance } from "../mechanisms/deferred-acceptance";
import { resampleMarket } from "../market/resample";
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

/** A round with three levels, each with a program at every school unless they are `shared`. */
function familyRound(seed, shared = false) {
  const tables = smallRound(seed, { applicants: 18, seats: 2 });
  const random = createRandom(seed, "families");
  const at = (school, level) => (shared ? school : `${school}-${level}`);
  for (const row of tables.applicants) {
    const family = random.integer(6);
    Object.assign(row, {
      level: random.integer(3),
      family: family ? `F${family}` : "",
      joint: family % 2,
    });
  }
  return {
    applicants: tables.applicants,
    programs: tables.programs.flatMap(({ program, seats }) =>
      (shared ? [0] : [0, 1, 2]).map((level) => ({
        program: at(program, level),
        seats,
        school: program,
      })),
    ),
    applications: tables.applications.map((row) => ({
      ...row,
      program: at(row.program, tables.applicants[row.applicant.slice(1)].level),
    })),
  };
}

const families = { family: "family", school: "school", stage: "level", together: "joint" };

function slowStages(tables, listCap, chooser) {
  const held = [];
  for (const level of [2, 1, 0]) {
    const lists = choicesOf(tables, listCap)
      .filter((list) => list[0]?.level === level)
      .map((list) => {
        const hasSibling = (row) =>
          held.some(
            ({ family, school }) => family && family === row.family && school === row.school,
          );
        const marked = list.map((row) => ({ ...row, sibling: Number(hasSibling(row)) }));
        return list[0].joint ? marked.toSorted((x, y) => y.sibling - x.sibling) : marked;
      });
    const programs = tables.programs.map((row) => ({
      ...row,
      seats: row.seats - held.filter(({ program }) => program === row.program).length,
    }));
    const pick = (rows, seats) =>
      sortedBy(rows, (row) => [row.sibling, row.woman, row.score]).slice(0, seats);
    held.push(...slowMatch(programs, lists, chooser(pick)));
  }
  return held;
}

it("places levels in turn, with priority for siblings and joint lists", () => {
  for (const seed of seeds(160)) {
    const { rules, listCap, chooser, reserved } = variant(seed);
    const tables = familyRound(seed, !reserved && seed % 3 === 0);
    const matching = run(tables, { ...rules, families, tiers: ["woman"] });
    expectHeld(matching, slowStages(tables, listCap, chooser), seed);
    expectSound(matching, seed);
  }
});

it("gives the same with guarantees whether the stages run in one market or each in its own", () => {
  for (const seed of seeds(120)) {
    const tables = familyRound(seed, seed % 2 === 0);
    for (const row of tables.applicants)
      row.current &&= seed % 2 ? `${row.current}-${row.level}` : row.current;
    const rules = { families, guarantee: "current", listCap: variant(seed).listCap };
    const lottery = ["single", "per-program", { column: "ticket" }][seed % 3];
    const matching = run(tables, rules, { lottery });
    // A minimum that closes nothing takes the general path.
    expect(
      run(tables, { ...rules, minimumEnrollment: 0 }, { lottery }).choice,
      `seed ${seed}`,
    ).toEqual(matching.choice);
    expectSound(matching, seed);
  }
});

it("leaves no twin wanting the other's program, and no seat wasted", () => {
  let joined = 0;
  for (const seed of seeds(120)) {
    const tables = familyRound(seed);
    const { rules, listCap } = variant(seed);
    const matching = run(tables, {
      ...rules,
      families: { ...families, together: undefined, twins: "share-place" },
    });
    const placed = placements(matching);
    for (const list of choicesOf(tables, listCap).filter((each) => each[0]?.family)) {
      const [{ applicant, family, level }] = list;
      const twins = tables.applicants.filter(
        (row) => row.family === family && row.level === level && row.applicant !== applicant,
      );
      const own = list.findIndex(({ program }) => program === placed[applicant]);
      const wanted = list.slice(0, own < 0 ? undefined : own).map(({ program }) => program);
      if (twins.length === 1)
        expect(wanted, `seed ${seed}`).not.toContain(placed[twins[0].applicant]);
    }
    joined += matching.withTwin.filter(Boolean).length;
    expectSound(matching, seed);
  }
  expect(joined).toBeGreaterThan(20);
});

const ids = ["A", "B", "C", "D", "E"];
const twins = marketFrom(
  { oak: 2, elm: 9 },
  Object.fromEntries(ids.map((id) => [id, { oak: 1, elm: 1 }])),
  Object.fromEntries(ids.map((id) => [id, { family: id < "C" ? "F" : null }])),
);

it("gives twins one draw, and with share-place one fate", () => {
  const results = (rule, lottery) =>
    seeds(200).map((seed) =>
      deferredAcceptance(applyRules(twins, { families: { family: "family", ...rule } }), {
        seed,
        lottery,
      }),
    );
  const share = (all, test) => all.filter(({ program }) => test(program)).length / all.length;
  // Of four draws, the twins' is first (both get in), second (one does), or later.
  for (const lottery of ["single", "per-program"]) {
    const drawn = results({}, lottery);
    expect(Math.abs(share(drawn, ([a, b]) => a + b === 0) - 1 / 4)).toBeLessThan(0.08);
    expect(Math.abs(share(drawn, ([a, b]) => a < b) - 1 / 8)).toBeLessThan(0.07);
  }
  const placed = results({ twins: "share-place" });
  expect(share(placed, ([a, b]) => a === b)).toBe(1);
  const extra = placed.find(({ withTwin }) => withTwin.includes(1));
  expect(extra.cutoffs().toRows()[0]).toMatchObject({ admitted: 3, aboveSeats: 1 });
});

it("keeps a resampled copy out of its original's family", () => {
  const ruled = applyRules(twins, { families: { family: "family" } });
  const { families: copied, drawIds } = resampleMarket(ruled, Int32Array.of(0, 0, 1, 1, 2));
  expect([...copied.family]).toEqual([0, 1, 0, 1, -1]);
  expect(drawIds.map((id) => drawIds.indexOf(id))).toEqual([0, 1, 0, 1, 4]);
});

it("keeps the submitted ranks in a joint family, and counts split families", () => {
  const market = marketFrom(
    { oak: 2, elm: 2 },
    { old: { elm: 1 }, young: { oak: 1, elm: 1 } },
    { old: { family: "F", level: 2 }, young: { family: "F", level: 1 } },
  );
  const under = (together) =>
    applyRules(market, { families: { family: "family", stage: "level", together } });
  const joint = deferredAcceptance(under("1"));
  expect([...joint.rank]).toEqual([1, 2]);
  expect(joint.explain("young").column("reason")).toEqual(["admitted", "joint application"]);
  expect(joint.reasons().column("reason")).toEqual(["admitted", "joint application"]);
  expect(String(deferredAcceptance(under("0")))).toContain("1 family split between schools.");
  expect(() => allocate(under("1"), { rounds: [{}] })).toThrow(
    /Rounds cannot be combined with families/,
  );
  const quotas = [{ name: "all", seats: 1 }];
  expect(() =>
    applyRules(market, { families: { family: "family", stage: "level" }, quotas }),
  ).toThrow(/two stages list program "elm"/);
});
