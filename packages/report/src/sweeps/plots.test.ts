import { findFrontier, sweepPolicy } from "@adm/simulate";
import { generateCohort } from "@adm/synth";
import { describe, expect, it } from "vitest";
import { plotFrontier } from "./plot-frontier";
import { plotSweep } from "./plot-sweep";

const { applicants, ...tables } = generateCohort({ preset: "norway", size: 1000 });
const rows = applicants
  .toRows()
  .map((row, a) => ({ ...row, band: a < 3 ? "tiny" : a % 2 ? "<b>odd" : "even" }));
const sweep = await sweepPolicy(
  { ...tables, applicants: rows },
  {
    grid: { points: [0, 2, 4], cap: [2, 5] },
    policy: ({ points, cap }) => ({ listCap: cap, bonuses: [{ points, when: 'band == "even"' }] }),
    groups: ["band"],
  },
);
const count = (svg, mark) => svg.split(`<${mark} `).length - 1;

describe("plotSweep", () => {
  it("draws each group large enough at each point, with a panel for the other parameter", () => {
    const { svg } = plotSweep(sweep, { grouping: "band" });
    expect(count(svg, "circle")).toBe(2 * 6);
    expect(svg).toMatch(/cap = 2.*cap = 5/s);
    expect(svg).toContain("&lt;b&gt;odd");
    expect(svg).not.toMatch(/tiny|NaN/);
    expect(plotSweep(sweep, { measure: "winners", parameter: "cap" }).svg).toContain("points = 4");
  });

  it("suggests the nearest name for an unknown one", () => {
    expect(() => plotSweep(sweep, { measure: "winers" })).toThrow(/"winners"/);
    expect(() => plotSweep(sweep, { grouping: "bands" })).toThrow(/Did you mean "band"/);
  });
});

describe("plotFrontier", () => {
  it("draws every point and the baseline, and says which way is better", () => {
    const { svg } = plotFrontier(
      findFrontier(sweep, { x: { measure: "losers" }, y: { measure: "firstChoiceShare" } }),
    );
    expect(count(svg, "circle")).toBe(6 + 1);
    expect(svg).toContain("Losers (lower is better)");
    expect(svg).toContain("Share with first choice (higher is better)");
  });
});
