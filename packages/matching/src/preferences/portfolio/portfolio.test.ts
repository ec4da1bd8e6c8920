import { createRandom } from "@adm/core";
import { describe, expect, it } from "vitest";
import { expectedUtility, optimalPortfolio, optimalPortfolios } from "./portfolio";

const toy = {
  utilities: [10, 9, 8, 7, 6, 5, 4, 3, 2, 1],
  probabilities: [0.12, 0.2, 0.15, 0.35, 0.05, 0.1, 0.4, 0.25, 0.45, 0.5],
};

function bruteForce(prospects, cap) {
  const { utilities } = prospects;
  const order = [...utilities.keys()].sort((a, b) => utilities[b] - utilities[a]);
  let best = -Infinity;
  for (let set = 0; set < 1 << order.length; set++) {
    const choices = order.filter((_, bit) => set & (1 << bit));
    if (choices.length <= cap) best = Math.max(best, expectedUtility({ ...prospects, choices }));
  }
  return best;
}

describe("the toy example of Ekbatani's simultaneous search", () => {
  it("picks IV first and then II", () => {
    const [one, two] = optimalPortfolios({ ...toy, caps: [1, 2] });
    expect(one.choices).toEqual([3]);
    expect(one.expectedUtility).toBeCloseTo(0.35 * 7, 12);
    expect(two.choices).toEqual([1, 3]);
    expect(two.expectedUtility).toBeCloseTo(0.2 * 9 + 0.8 * 0.35 * 7, 12);
  });

  it("values a choice added above and below IV as the slides do", () => {
    expect(expectedUtility({ ...toy, choices: [0, 3] })).toBeCloseTo(1.2 + 0.88 * 2.45, 12);
    expect(expectedUtility({ ...toy, choices: [3, 6] })).toBeCloseTo(2.45 + 0.65 * 1.6, 12);
  });
});

describe.each(["independent", "common-score"])("%s admissions", (admissions) => {
  it("equals brute force, with ties, sure things, costs and an outside option", () => {
    for (let trial = 0; trial < 150; trial++) {
      const random = createRandom(1, admissions, trial);
      const draw = trial % 3 ? () => random.uniform() : () => random.integer(5) / 4;
      const probabilities = Array.from({ length: 1 + random.integer(7) }, draw);
      const prospects = {
        probabilities,
        utilities: probabilities.map((p) => 4 * draw() + (trial % 2) * 12 * (1 - p) - 1),
        outside: trial % 4 ? 0 : draw(),
        cost: trial % 5 < 2 ? 0.4 * draw() : 0,
        admissions,
      };
      const caps = [0, 1, 2, 3, Infinity];
      optimalPortfolios({ ...prospects, caps }).forEach((best, k) => {
        expect(best.choices.length).toBeLessThanOrEqual(caps[k]);
        expect(best.expectedUtility).toBeCloseTo(bruteForce(prospects, caps[k]), 10);
        const { choices } = best;
        expect(expectedUtility({ ...prospects, choices })).toBeCloseTo(best.expectedUtility, 10);
      });
    }
  });

  it("loses nothing by screening a long menu under a low cap", () => {
    const random = createRandom(2, admissions);
    const probabilities = Array.from({ length: 600 }, () => random.uniform() ** 2);
    const utilities = probabilities.map((p) => 5 - 4 * p + random.normal());
    const prospects = { utilities, probabilities, admissions };
    const [unscreened] = optimalPortfolios({ ...prospects, caps: [6, Infinity] });
    expect(optimalPortfolio({ ...prospects, cap: 6 })).toEqual(unscreened);
  });
});

it("values a list under a common score by the first threshold that the score passes", () => {
  const prospects = { utilities: [9, 8, 2], probabilities: [0.3, 0.2, 0.7], outside: -1 };
  const value = expectedUtility({ ...prospects, admissions: "common-score", choices: [0, 1, 2] });
  expect(value).toBeCloseTo(0.3 * 9 + 0.4 * 2 - 0.3, 12);
});

it("spreads a common-score list out, so that the optima do not nest", () => {
  const prospects = { utilities: [10, 6, 3.2], probabilities: [0.29, 0.5, 0.9] };
  const best = optimalPortfolios({ ...prospects, admissions: "common-score", caps: [1, 2] });
  expect(best.map(({ choices }) => choices)).toEqual([[1], [0, 2]]);
});

it("names what is wrong with its input", () => {
  const call = (change) => () => optimalPortfolio({ ...toy, ...change });
  expect(call({ probabilities: [0.5] })).toThrow(/10 utilities but 1 probabilities/);
  expect(call({ probabilities: Float64Array.of(0.5, 1.2) })).toThrow(/probabilities\.1.*1\.2/);
  expect(call({ utilities: [NaN] })).toThrow(/utilities\.0/);
  expect(call({ cap: 1.5 })).toThrow(/whole number/);
  expect(call({ caps: 2 })).toThrow(/Did you mean "cap"/);
  expect(() => expectedUtility({ ...toy, choices: [1, 1] })).toThrow(/listed twice/);
});

it("prints as a sentence", () => {
  const best = optimalPortfolio({ utilities: [10, 7, 4], probabilities: [0.1, 0.5, 0.9], cap: 2 });
  expect(String(best)).toBe("List options 1, 2, in that order. Expected utility: 5.3.");
});
