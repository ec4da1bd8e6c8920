import { describe, expect, it } from "vitest";
import { refusal, smallCohort } from "../study/cohort.fixture";
import { comparePolicies } from "../study/compare-policies";
import { findSmallest } from "./find-smallest";
import { findFrontier } from "./frontier";
import { sweepPolicy } from "./sweep-policy";

const cohort = smallCohort({ size: 500 });
const groups = ["kind"];
const outcomes = { grade: { predict: (rows) => rows.column("gpa") } };
const bonus = (points) => ({ bonuses: [{ points, when: 'kind == "c"' }] });
const policy = ({ points, weight }) => ({
  score: `${weight} * gpa + (1 - ${weight}) * exam`,
  ...bonus(points),
});
const sweep = await sweepPolicy(cohort, {
  grid: { points: [0, 0.3, 0.6, 2], weight: [0, 0.5, 1] },
  policy,
  groups,
  outcomes,
});

describe("sweepPolicy", () => {
  it("gives at each point what a study of that policy gives", async () => {
    expect(sweep.table.rowCount).toBe(12 * 4);
    for (const point of sweep.points) {
      const study = await comparePolicies(cohort, {
        policies: { current: {}, swept: policy(point) },
        groups,
        outcomes,
      });
      const rows = sweep.table
        .toRows()
        .filter((row) => row.points === point.points && row.weight === point.weight);
      const expected = study.groups.toRows().filter((row) => row.policy === "swept");
      expect(rows.slice(1).map((row) => ({ ...row, policy: "swept" }))).toMatchObject(expected);
      expect(rows[0].winners).toBe(study.totals.column("winners")[1]);
      expect(sweep.baseline.column("grade")[0]).toBe(study.totals.column("grade")[0]);
    }
    expect(String(sweep)).toMatch(/12 policies/);
  });

  it("names the point whose policy is at fault, and refuses a grid past its limit", async () => {
    const quota = ({ share }) => ({ quotas: [{ name: "q", share }] });
    expect(
      await refusal(() => sweepPolicy(cohort, { grid: { share: [0.5, 2] }, policy: quota })),
    ).toMatch(/policy at share = 2/);
    const many = Array.from({ length: 200 }, (_, i) => i);
    expect(
      await refusal(() => sweepPolicy(cohort, { grid: { a: many, b: many }, policy })),
    ).toMatch(/40,000 points/);
    expect(await refusal(() => sweepPolicy(cohort, { grid: { placed: [1] }, policy }))).toMatch(
      /another name/,
    );
  });
});

describe("findFrontier", () => {
  it("keeps exactly the points that no other beats", () => {
    const frontier = findFrontier(sweep, {
      x: { measure: "placedShare", grouping: "kind" },
      y: { measure: "grade" },
    });
    const rows = frontier.table.toRows();
    const beats = (a, b) => a.x <= b.x && a.y >= b.y && (a.x < b.x || a.y > b.y);
    for (const row of rows)
      expect(row.efficient).toBe(Number(!rows.some((other) => beats(other, row))));
    expect(rows.filter(({ efficient }) => efficient).length).toBeGreaterThan(1);
    const shares = sweep.baseline.column("placedShare").slice(1);
    expect(frontier.x).toMatchObject({
      better: "lower",
      baseline: Math.max(...shares) - Math.min(...shares),
    });
  });

  it("suggests the nearest name for an unknown aim", async () => {
    expect(await refusal(() => sweep.values({ measure: "grde" }))).toMatch(/Did you mean "grade"/);
    expect(
      await refusal(() => sweep.values({ measure: "placed", grouping: "kind", level: "z" })),
    ).toMatch(/no level "z"/);
  });
});

describe("findSmallest", () => {
  const points = Array.from({ length: 31 }, (_, i) => i / 10);
  const search = (target, more) =>
    findSmallest(cohort, { policy: bonus, groups, target, to: 3, step: 0.1, ...more });
  const swept = sweepPolicy(cohort, {
    grid: { points },
    policy: (point) => bonus(point.points),
    groups,
  });

  it("finds the first value of a full sweep that reaches the target, by either search", async () => {
    const aim = { measure: "placedShare", grouping: "kind", level: "c" };
    const first = (await swept).values(aim).findIndex((share) => share >= 0.8);
    expect(first).toBeGreaterThan(2);
    const scanned = await search({ ...aim, atLeast: 0.8 });
    expect(scanned).toMatchObject({ value: points[first], policy: bonus(points[first]) });
    expect(scanned.table.rowCount).toBe(first + 1);
    const halved = await search({ ...aim, atLeast: 0.8 }, { monotone: true });
    expect(halved.value).toBe(points[first]);
    expect(halved.table.rowCount).toBeLessThanOrEqual(5);
  });

  it("finds a gap that closes and opens again, and says when nothing reaches the target", async () => {
    const aim = { measure: "placedShare", grouping: "kind" };
    const gaps = (await swept).values(aim);
    const narrowest = Math.min(...gaps);
    expect(gaps.at(-1)).toBeGreaterThan(narrowest);
    expect((await search({ ...aim, atMost: narrowest })).value).toBe(
      points[gaps.indexOf(narrowest)],
    );
    const never = await search({ ...aim, atMost: narrowest / 2 });
    expect(never.value).toBeNull();
    expect(String(never)).toMatch(/^No value gives gap in placedShare by kind/);
  });
});
