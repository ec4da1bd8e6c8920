import { toTable } from "@adm/core";
import { describe, expect, it } from "vitest";
import { createAccountant } from "./accountant";
import { privateHistogram } from "./histogram";
import { privateCount, privateMean, privateSum } from "./statistics";

/** An ε at which counts come back exact. */
const epsilon = 1000;
const domain = { gender: ["female", "male"], rank: [1, 2, 3], gpa: { min: 1, max: 6, bins: 5 } };
const offers = Array.from({ length: 600 }, (_, i) => ({
  applicant: `A${i}`,
  gender: i % 3 ? "female" : "male",
  rank: 1 + (i % 2),
  gpa: 2 + (i % 4),
}));
const unreadable = new Proxy([], {
  get() {
    throw new Error("The data was read.");
  },
});

describe("the accountant", () => {
  it("refuses overspending of ε or δ, and charges nothing for it", () => {
    const accountant = createAccountant({ epsilon: 1 });
    privateCount(offers, { epsilon: 0.75, accountant });
    expect(() => privateCount(offers, { epsilon: 0.3, accountant })).toThrow(
      /has ε = 0.25, δ = 0 left/,
    );
    expect(() => privateCount(offers, { epsilon: 0.1, delta: 1e-12, accountant })).toThrow(/left/);
    expect(() => privateMean(offers, "gap", { epsilon: 0.1, domain, accountant })).toThrow(/"gpa"/);
    expect(accountant.spent).toEqual({ epsilon: 0.75, delta: 0 });
    expect(accountant.ledger.toRows()).toEqual([
      { release: "privateCount", epsilon: 0.75, delta: 0 },
    ]);
  });

  it("grants every one of many equal parts, whose exact sum is within the budget", () => {
    const exact = (value) => BigInt(value * 2 ** 200);
    for (const total of [0.3, 1, 7.1]) {
      for (const parts of [3, 7, 10, 49, 1000, 9973]) {
        const accountant = createAccountant({ epsilon: total, delta: 1e-6 });
        const part = { epsilon: total / parts, delta: 1e-6 / parts };
        const granted = Array.from({ length: parts }, () => accountant.spend(part));
        for (const key of ["epsilon", "delta"])
          expect(granted.reduce((spent, loss) => spent + exact(loss[key]), 0n)).toBeLessThanOrEqual(
            exact(accountant.budget[key]),
          );
        expect(() => accountant.spend({ epsilon: 1e-6 })).toThrow(/left/);
      }
    }
  });
});

describe("privateHistogram", () => {
  it("counts every cell of the domain, and no value outside it", () => {
    const rows = [...offers, { gender: "other", rank: 1 }, { gender: "male", rank: 9 }];
    const { table } = privateHistogram(rows, ["gender", "rank"], { epsilon, domain });
    expect(table.toRows().map((row) => Object.values(row).join())).toEqual([
      "female,1,200",
      "female,2,200",
      "female,3,0",
      "male,1,100",
      "male,2,100",
      "male,3,0",
    ]);
  });

  it("bins and clamps numbers, and counts missing ones where the domain says so", () => {
    const gpa = [-5, 1.99, 2, 6, 70, NaN, Infinity];
    const { table } = privateHistogram({ gpa }, "gpa", {
      epsilon,
      domain: { gpa: { ...domain.gpa, missing: true } },
    });
    expect(
      table
        .toRows()
        .map((row) => `${row.gpa}:${row.count}`)
        .join(" "),
    ).toBe("1:2 2:1 3:0 4:0 5:2 null:2");
  });

  it("adds the noise of the paper's release at ε = 0.01", () => {
    const rank = Array.from({ length: 5000 }, (_, i) => i + 10);
    const histogram = privateHistogram(offers, ["gender", "rank"], {
      epsilon: 0.01,
      domain: { ...domain, rank },
    });
    const squares = histogram.table.column("count").reduce((total, count) => total + count ** 2, 0);
    expect(histogram.standardError).toBeCloseTo(141.42, 1);
    expect(Math.abs(Math.sqrt(squares / 10_000) / 141.42 - 1)).toBeLessThan(0.07);
  });

  it("refuses a domain of too many cells", () => {
    const wide = { min: 0, max: 1, bins: 2000 };
    expect(() =>
      privateHistogram(unreadable, ["a", "b"], { epsilon, domain: { a: wide, b: wide } }),
    ).toThrow(/limit/);
  });
});

describe("private counts, sums and means", () => {
  it("come near the true values, from rows, columns or a table", () => {
    const table = toTable(offers);
    for (const data of [offers, table, { gpa: table.column("gpa") }]) {
      expect(privateCount(data, { epsilon }).estimate).toBe(600);
      expect(privateSum(data, "gpa", { epsilon, domain }).estimate).toBeCloseTo(2100, 0);
      expect(privateMean(data, "gpa", { epsilon, domain }).estimate).toBeCloseTo(3.5, 2);
    }
  });

  it("state the spread that their noise has", () => {
    const table = toTable(offers);
    for (const delta of [0, 1e-6]) {
      const means = Array.from({ length: 1500 }, () =>
        privateMean(table, "gpa", { epsilon: 0.5, delta, domain }),
      );
      const spread = Math.sqrt(
        means.reduce((total, { estimate }) => total + (estimate - 3.5) ** 2, 0) / 1500,
      );
      const stated = means.reduce((total, { standardError }) => total + standardError, 0) / 1500;
      expect(Math.abs(spread / stated - 1)).toBeLessThan(0.18);
    }
  });

  it("bound one person's rows, and raise the noise to match", () => {
    const rows = [
      ...offers,
      ...Array(500).fill({ applicant: "A1", gpa: 6 }),
      { applicant: null, gpa: 6 },
    ];
    expect(privateCount(rows, { epsilon, person: "applicant" }).estimate).toBe(600);
    expect(privateCount(rows, { epsilon, person: "applicant", maxRows: 3 }).estimate).toBe(602);
    const error = (maxRows) =>
      privateCount(rows, { epsilon: 0.01, person: "applicant", maxRows }).standardError;
    expect(error(3) / error(1)).toBeCloseTo(3, 3);
    expect(() => privateCount(rows, { epsilon, maxRows: 3 })).toThrow(/needs "person"/);
  });

  it("refuse a column without bounds before reading the data", () => {
    for (const statistic of [privateSum, privateMean]) {
      expect(() => statistic(unreadable, "income", { epsilon, domain })).toThrow(
        /no entry for column "income"/,
      );
      expect(() => statistic(unreadable, "gender", { epsilon, domain })).toThrow(
        /needs a min and a max/,
      );
      expect(() => statistic(unreadable, "gpa", { epsilon })).toThrow(/no entry/);
      expect(() =>
        statistic(unreadable, "gpa", { epsilon, domain: { gpa: { min: 0, max: Infinity } } }),
      ).toThrow(/finite/);
    }
  });

  it("leave out whatever is no finite number, without a sign of it", () => {
    const odd = [NaN, Infinity, -Infinity, "n/a", null, {}, new Date(NaN), Symbol()];
    const rows = [...offers, ...odd.map((gpa) => ({ gpa })), null];
    expect(privateSum(rows, "gpa", { epsilon, domain }).estimate).toBeCloseTo(2100, 0);
    expect(privateMean(rows, "gpa", { epsilon, domain }).estimate).toBeCloseTo(3.5, 2);
    const { estimate } = privateMean([], "gpa", { epsilon: 0.1, domain });
    expect(estimate >= 1 && estimate <= 6).toBe(true);
  });
});
