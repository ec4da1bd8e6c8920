import { poolSmallGroups } from "@adm/core/formula";
import { describe, expect, it } from "vitest";
import { auditGroups, describeGroups, kernelDensity, ols } from "../index";
import { pupils } from "../linear/pupils.fixture";
import { hideExtremes } from "./small-groups";

const pooledSizes = (sizes, blanks = 0) => {
  const codes = [
    ...sizes.flatMap((size, group) => Array(size).fill(group)),
    ...Array(blanks).fill(-1),
  ];
  const pooled = poolSmallGroups({
    codes: Int32Array.from(codes),
    labels: sizes.map((_, g) => `g${g}`),
  });
  return Object.fromEntries(
    pooled.labels.map((label, g) => [label, pooled.codes.filter((code) => code === g).length]),
  );
};

it.each([
  [[9, 5], 0, { g0: 9, g1: 5 }],
  [[9, 3, 2], 0, { g0: 9, "(other)": 5 }],
  [[9, 6, 1], 0, { g0: 9, "(other)": 7 }],
  [[9, 6], 1, { g0: 9, "(other)": 7 }],
  [[9, 6], 5, { g0: 9, g1: 6 }],
  [[1, 2], 0, {}],
])(
  "pools groups of %j with %i blanks so that no subtraction leaves under 5",
  (sizes, blanks, expected) => {
    expect(pooledSizes(sizes, blanks)).toEqual(expected);
  },
);

it("puts the five outermost values at their mean", () => {
  const values = Float64Array.of(100, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11);
  expect([...hideExtremes(values)]).toEqual([27.6, 3, 3, 3, 3, 3, 6, 7, 27.6, 27.6, 27.6, 27.6]);
});

describe("with one person alone in her group", () => {
  const rows = [...pupils(200), { ...pupils(1)[0], track: "alone", exam: 41.5 }];
  const smallest = describeGroups(pupils(200), "exam", { groups: "track" })
    .toRows()
    .reduce((a, b) => (b.n < a.n ? b : a));
  const pooledMean = (smallest.n * smallest.mean + 41.5) / (smallest.n + 1);

  it("a description keeps her in its table, and shows the pool", () => {
    const description = describeGroups(rows, "exam", { groups: "track" });
    expect(description.toRows().find(({ group }) => group === "alone").mean).toBe(41.5);
    expect(description.shown.toRows().at(-1)).toMatchObject({
      group: "(other)",
      mean: expect.closeTo(pooledMean, 12),
    });
    expect(String(description) + JSON.stringify(description)).not.toMatch(/alone|41\.5/);
  });

  it("an audit shows what an audit of the merged groups gives", async () => {
    const fit = ols(rows, "exam ~ gpa");
    const merged = rows.map((row) =>
      ["alone", smallest.group].includes(row.track) ? { ...row, track: "zz" } : row,
    );
    const [audit, expected] = await Promise.all(
      [rows, merged].map((data) => auditGroups(fit, data, { groups: "track", replicates: 20 })),
    );
    expect(audit.means.column("group")).toContain("alone");
    for (const column of ["n", "estimate", "standardError"])
      expect(audit.shown.means.column(column)).toEqual(expected.means.column(column));
  });

  it("a shown density ends far below her value", () => {
    const density = kernelDensity(rows, "exam");
    expect(Math.max(...density.curves.column("x"))).toBeGreaterThan(41.5);
    expect(Math.max(...density.shown.curves.column("x"))).toBeLessThan(15);
  });
});
