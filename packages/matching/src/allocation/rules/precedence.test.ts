import { createRandom } from "@adm/core";
import { expect, it } from "vitest";
import { createMarket } from "../market/create-market";
import { marketFrom, placements, seeds } from "../market/markets.fixture";
import { deferredAcceptance } from "../mechanisms/deferred-acceptance";
import { applyRules } from "./apply-rules";

/** The quota of each person admitted to one program. `groups` runs from the highest score down. */
function admitted(seats, groups, rules) {
  const lists = Object.fromEntries(groups.map((_, i) => [`i${i + 1}`, { only: -i }]));
  const columns = Object.fromEntries(groups.map((group, i) => [`i${i + 1}`, { group }]));
  const matching = deferredAcceptance(
    applyRules(marketFrom({ only: seats }, lists, columns), rules),
  );
  return Object.values(placements(matching, "quota"));
}

const reserve = { name: "reserve", share: 0.5, eligibility: "group" };
const precedence = ["open", "reserve"];

it("makes a reserve a guarantee when filled first, and an addition when filled last", () => {
  expect(admitted(2, [1, 0, 1], { quotas: [reserve] })).toEqual(["reserve", "open", null]);
  expect(admitted(2, [1, 0, 1], { quotas: [reserve], precedence })).toEqual([
    "open",
    null,
    "reserve",
  ]);
});

it("passes unused seats on from any position", () => {
  expect(admitted(2, [0, 0], { quotas: [reserve] })).toEqual(["open", "open"]);
  expect(admitted(2, [1, 0], { quotas: [reserve], precedence })).toEqual([
    "open",
    "open (passed on)",
  ]);
});

// The next two are examples in Pathak, Sönmez, Ünver and Yenmez, "Fair Allocation of Vaccines,
// Ventilators and Antiviral Treatments".
it("leaves a hard reserve idle when the open seat is filled first", () => {
  const quotas = [{ ...reserve, hard: true }];
  expect(admitted(2, [1, 0], { quotas })).toEqual(["reserve", "open"]);
  expect(admitted(2, [1, 0], { quotas, precedence })).toEqual(["open", null]);
});

it("can favor a group by filling its seat earlier, among seven people and six categories", () => {
  const groups = ["c", "star", "c", "tilde", "star", "c", "tilde"];
  const run = (names) => {
    const quotas = names.map((name) => ({
      name,
      seats: 1,
      eligibility: groups.includes(name) ? `group == "${name}"` : undefined,
    }));
    return admitted(6, groups, { quotas });
  };
  expect(run(["prime", "c", "star", "hat", "tilde"])).toEqual([
    "prime",
    "star",
    "c",
    "hat",
    "open",
    null,
    "tilde",
  ]);
  expect(run(["c", "prime", "star", "hat", "tilde"])).toEqual([
    "c",
    "prime",
    "hat",
    "tilde",
    "star",
    "open",
    null,
  ]);
});

// The figures of 2018 are from Nick Arnosti's account of the H-1B lottery; see also Pathak,
// Rees-Jones and Sönmez, "Immigration Lottery Design".
it("gives the published effect of reversing the order of the H-1B visa lotteries", () => {
  const applicant = Int32Array.from(seeds(190_000));
  const ones = applicant.map(() => 1);
  const degree = applicant.map((a) => Number(a < 96_000));
  const applications = {
    applicant,
    program: ones,
    rank: ones,
    degree,
    secondDraw: createRandom().permutation(190_000),
  };
  const market = createMarket(
    { programs: [{ program: 1, seats: 85_000 }], applications },
    { scores: "none" },
  );
  const gap = (expected, score, order) => {
    const quotas = [{ name: "reserve", seats: 20_000, eligibility: "degree", score }];
    const { choice } = deferredAcceptance(applyRules(market, { quotas, precedence: order }));
    return Math.abs(choice.subarray(0, 96_000).filter((c) => c >= 0).length - expected);
  };
  // The standard deviation of each count is about 100.
  expect(gap(49_000, "secondDraw", ["reserve", "open"])).toBeLessThan(400);
  expect(gap(20_000 + (65_000 * 96) / 190, "secondDraw", precedence)).toBeLessThan(400);
  // With one draw for both, a reserve that is filled first changes nothing.
  expect(gap((85_000 * 96) / 190, undefined, ["reserve", "open"])).toBeLessThan(400);
});
