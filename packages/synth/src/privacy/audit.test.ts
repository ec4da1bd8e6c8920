import { toTable } from "@adm/core";
import { describe, expect, it } from "vitest";
import { fitSynthesizer } from "../synthesizer/fit-synthesizer";
import { auditPrivacy } from "./audit";
import { privateHistogram } from "./histogram";
import { gaussianMechanism, laplaceMechanism } from "./mechanisms";
import { privateCount, privateMean, privateSum } from "./statistics";

// At this level a sound release fails its audit less than once in a million runs.
const strict = { replicates: 4000, level: 1 - 1e-6 };
const epsilon = 1;
const domain = { gpa: { min: 0, max: 6, bins: 2, decimals: 0 }, track: ["arts", "science"] };
const others = Array.from({ length: 8 }, (_, i) => ({ id: `A${i}`, gpa: 0, track: "arts" }));
/** One more person, with many rows that lie far outside the domain. */
const neighbors = [
  others,
  [...others, ...Array(12).fill({ id: "X", gpa: 900, track: "science" })],
].map((rows) => toTable(rows));
const options = { epsilon, domain, person: "id", maxRows: 2 };

describe("an empirical audit on neighboring data sets", () => {
  it.each([
    ["count", (data) => privateCount(data, { epsilon, person: "id", maxRows: 2 }).estimate],
    ["sum", (data) => privateSum(data, "gpa", options).estimate],
    ["mean", (data) => privateMean(data, "gpa", options).estimate],
    ["histogram", (data) => privateHistogram(data, "gpa", options).table.column("count")[1]],
  ])("finds no more than the stated ε in a %s", async (_, release) => {
    const { lower } = await auditPrivacy(release, neighbors, strict);
    expect(lower).toBeLessThanOrEqual(epsilon);
    expect(lower).toBeGreaterThan(0);
  });

  it("comes close to the ε of the Laplace mechanism, and stays under the Gaussian's", async () => {
    const laplace = await auditPrivacy(
      (count) => laplaceMechanism([count], { epsilon, sensitivity: 1 })[0],
      [0, 1],
      { ...strict, replicates: 12_000 },
    );
    expect(laplace.lower).toBeGreaterThan(0.6);
    expect(laplace.lower).toBeLessThanOrEqual(epsilon);
    const gaussian = (count) =>
      gaussianMechanism([count], { epsilon, delta: 1e-3, sensitivity: 1 })[0];
    expect(
      (await auditPrivacy(gaussian, [0, 1], { ...strict, delta: 1e-3 })).lower,
    ).toBeLessThanOrEqual(epsilon);
  });

  it.each([
    ["too little noise", (data) => privateCount(data, { epsilon: 2.5, person: "id" }).estimate],
    ["unbounded rows", (data) => privateCount(data, { epsilon }).estimate],
    [
      "bounds from the data",
      (data) =>
        privateSum(data, "gpa", {
          ...options,
          domain: { gpa: { min: -1, max: Math.max(...data.column("gpa")) } },
        }).estimate,
    ],
  ])("catches a mechanism with %s", async (_, release) => {
    expect((await auditPrivacy(release, neighbors, strict)).lower).toBeGreaterThan(epsilon);
  });

  it("passes a private synthesizer, and catches one that spends more than it claims", async () => {
    const science = (spent) => async (data) => {
      const synthesizer = await fitSynthesizer(data, {
        privacy: { epsilon: spent, domain },
        person: "id",
        maxRows: 2,
      });
      return synthesizer
        .sample(200)
        .column("track")
        .filter((track) => track === "science").length;
    };
    const few = { ...strict, replicates: 300 };
    expect((await auditPrivacy(science(epsilon), neighbors, few)).lower).toBeLessThanOrEqual(
      epsilon,
    );
    expect((await auditPrivacy(science(200), neighbors, few)).lower).toBeGreaterThan(epsilon);
  });

  it("finds nothing in a release that ignores the data, and refuses one that gives no number", async () => {
    expect((await auditPrivacy(() => 3, neighbors, strict)).lower).toBe(0);
    await expect(auditPrivacy(() => ({}), neighbors)).rejects.toThrow(/return a number/);
  });
});
