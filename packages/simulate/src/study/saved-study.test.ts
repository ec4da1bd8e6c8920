import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { expectOnlyAdmErrors } from "../../../../scripts/testing/damage.fixture";
import { version } from "../../package.json";
import { smallCohort } from "./cohort.fixture";
import { comparePolicies } from "./compare-policies";
import { loadStudy } from "./saved-study";

const stored = readFileSync(new URL("fixtures/study-v1.json", import.meta.url), "utf8");

describe("a saved study", () => {
  it("loads to the same summary, with its digest, seed and version", async () => {
    const cohort = smallCohort({ size: 400 });
    const grade = { predict: (rows) => rows.column("gpa") };
    const predicted = { exam: { model: grade, scale: "none", passMark: 6 } };
    const study = await comparePolicies(cohort, {
      policies: {
        current: {},
        other: {
          score: "exam",
          predicted,
          quotas: [{ name: "c", share: 0.3, eligibility: 'kind == "c"' }],
        },
      },
      groups: ["gender", ["gender", "kind"]],
      outcomes: { grade },
      official: cohort.applications.filter(({ rank }) => rank === 1),
      replicates: 10,
      seed: "spring",
    });
    const loaded = loadStudy(JSON.stringify(study));
    expect(loaded.summary).toEqual(study.summary);
    expect(loaded.summary.provenance).toEqual({
      digest: expect.stringMatching(/^[\da-f]{16}$/),
      seed: "spring",
      version,
    });
    expect(String(loaded)).toBe(String(study));
    expect(loaded.toJSON()).toEqual(study.toJSON());
  });

  it("of format version 1 opens whole", () => {
    const { summary } = loadStudy(stored);
    expect(summary).toEqual(JSON.parse(stored).content);
    expect([summary.applicants, summary.policies.map(({ name }) => name)]).toEqual([
      300,
      ["current", "other"],
    ]);
  });

  it("of format version 1 with ranges opens whole, and saves as it was", () => {
    const text = readFileSync(new URL("fixtures/study-v1-ranges.json", import.meta.url), "utf8");
    expect(loadStudy(text).toJSON()).toEqual(JSON.parse(text));
  });

  it("of format version 2 opens whole, and is refused with any one list cut short", () => {
    const saved = JSON.parse(
      readFileSync(new URL("fixtures/study-v2.json", import.meta.url), "utf8"),
    );
    expect(loadStudy(saved).toJSON()).toEqual(saved);
    const lists = new Map();
    const collect = (value, path) => {
      if (Array.isArray(value) && value.length > 0) lists.set(path, value);
      if (typeof value === "object" && value !== null)
        for (const [key, part] of Object.entries(value))
          collect(part, `${path}.${key.replace(/^\d+$/, "")}`);
    };
    collect(saved, "");
    expect(lists.size).toBeGreaterThan(15);
    for (const [path, list] of lists) {
      const last = list.pop();
      expect(() => loadStudy(saved), path).toThrow(
        expect.objectContaining({ code: "invalid-saved" }),
      );
      list.push(last);
    }
  });

  it("of format version 1 is refused where a list was cut short", () => {
    for (const listOf of [
      (s) => s.notices,
      (s) => s.policies[1].rules,
      (s) => s.policies[1].programs,
      (s) => s.rankBands,
      (s) => s.policies,
      (s) => s.groupings[0].levels,
      (s) => s.policies[1].quotas,
      (s) => s.policies[1].effects,
    ]) {
      for (const cut of ["pop", "shift"]) {
        const saved = JSON.parse(stored);
        listOf(saved.content)[cut]();
        expect(() => loadStudy(saved)).toThrow(expect.objectContaining({ code: "invalid-saved" }));
      }
    }
  });

  it("gives only AdmErrors when it is damaged", () => {
    expectOnlyAdmErrors(JSON.parse(stored), (saved) => String(loadStudy(saved)), 200);
    const saved = JSON.parse(stored);
    saved.content.policies[1].groups[0].pop();
    expect(() => loadStudy(saved)).toThrow(/do not agree/);
  });
});
