import { derive } from "@adm/core";
import { comparePolicies, loadStudy } from "@adm/simulate";
import { generateCohort } from "@adm/synth";
import { parseHTML } from "linkedom";
import { beforeAll, expect, it } from "vitest";
import { headline, renderReport } from "./render-report";

const HOSTILE = '"><script>x</script>';
let study, page;

beforeAll(async () => {
  const { applicants, programs, applications } = generateCohort({
    preset: "catalonia",
    size: 4000,
  });
  const cohort = {
    applicants: derive(applicants, { side: (row) => (row.gender === "male" ? HOSTILE : "other") }),
    programs: derive(programs, { name: () => HOSTILE }),
    applications,
  };
  const policies = { current: {}, [HOSTILE]: { score: "gpa", description: HOSTILE }, same: {} };
  const official = (await comparePolicies(cohort, { policies: { program: {} } })).placements;
  study = await comparePolicies(cohort, {
    policies,
    groups: ["side", "income"],
    official,
    replicates: 20,
    listsTrimmed: true,
  });
  page = renderReport(study, { title: HOSTILE });
});

it("opens with the agreement, then the study's own figures", () => {
  const [baseline, changed] = study.totals.toRows();
  const count = (value) => value.toLocaleString("en-US");
  const [agreement, first, second, third] = headline(study, { audience: "internal" });
  expect(agreement).toContain("reproduces 100.0% of the real offers");
  expect(first).toContain(`${count(baseline.placed)} of 4,000 applicants get a place`);
  expect(second).toMatch(
    new RegExp(`${count(changed.winners)} \\(.*\\) do better and ${count(changed.losers)} \\(`),
  );
  expect(third).toBe("Under “same”, nobody’s result changes.");
});

it("puts sentences before plots, and plots before tables", () => {
  const order = ['class="finding"', 'class="warning"', "<svg", "<table"].map((part) =>
    page.indexOf(part),
  );
  expect(order).toEqual(order.toSorted((a, b) => a - b));
  expect(order[0]).toBeGreaterThan(0);
});

it("is self-contained, keeps users' text as text, and names no applicant", () => {
  const { document } = parseHTML(page);
  expect(document.querySelectorAll("script, link, img, [href], [src]")).toHaveLength(0);
  expect(document.querySelector("h1").textContent).toBe(HOSTILE);
  expect(document.body.textContent).not.toMatch(/\bA\d+\b|NaN|undefined|\[object/);
});

it("is the same page from the saved study", () => {
  expect(renderReport(loadStudy(JSON.stringify(study)), { title: HOSTILE })).toBe(page);
});

it("draws a study too small to show anything", async () => {
  const tiny = {
    programs: [{ program: "law", seats: 1 }],
    applications: [{ applicant: "Ana", program: "law", rank: 1, score: 8.123 }],
  };
  const text = renderReport(await comparePolicies(tiny, { policies: { a: {}, b: { seats: 0 } } }));
  expect(text).toContain("too few applicants");
  expect(text).not.toMatch(/Ana|8\.12|NaN/);
});

it("says what it takes", () => {
  expect(() => renderReport(Promise.resolve(study))).toThrow("await it");
});
