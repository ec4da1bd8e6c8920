import { readFileSync } from "node:fs";
import { derive } from "@adm/core";
import { comparePolicies, loadStudy } from "@adm/simulate";
import { generateCohort } from "@adm/synth";
import { parseHTML } from "linkedom";
import { beforeAll, describe, expect, it } from "vitest";
import { blanksOf } from "../catalog/choose";
import { englishCatalog } from "../catalog/english";
import { spanishCatalog } from "../catalog/spanish";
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

const texts = (html, selector) =>
  [...parseHTML(html).document.querySelectorAll(selector)].map(({ textContent }) => textContent);

describe("the internal report", () => {
  it("is marked, keeps users' text as text, and names who enters each program", () => {
    const internal = renderReport(study, { audience: "internal" });
    const { document } = parseHTML(internal);
    expect(document.querySelectorAll("script")).toHaveLength(0);
    expect([document.title, document.querySelector(".stamp").textContent]).toEqual([
      expect.stringContaining("Confidential"),
      expect.stringContaining("Confidential"),
    ]);
    expect(page).not.toContain("Confidential");
    const mover = study.placements
      .toRows()
      .find((row) => row.current === null && row[HOSTILE] !== null);
    expect(document.querySelector(`[data-program="${mover[HOSTILE]}"]`).textContent).toContain(
      `${mover.applicant} (from no place)`,
    );
    expect(document.querySelectorAll("[data-program]")).toHaveLength(study.summary.programCount);
  });

  it("cannot be made from a saved study, nor passed off as the public one", () => {
    expect(() => renderReport(loadStudy(JSON.stringify(study)), { audience: "internal" })).toThrow(
      /only its public figures/,
    );
    expect(() => renderReport({ summary: study.internal })).toThrow(/cannot go in a public report/);
  });
});

describe("languages", () => {
  it("have the same blanks in every entry", () => {
    const spanish = spanishCatalog();
    for (const [key, entry] of Object.entries(englishCatalog()))
      expect(blanksOf(spanish[key]), key).toEqual(blanksOf(entry));
  });

  it("take every word from the catalog", () => {
    const blanksOnly = (entry) => (entry.other ?? entry).match(/\{[\w:]+\}/g)?.join(" ") ?? "·";
    const catalog = Object.fromEntries(
      Object.entries(englishCatalog()).map(([key, entry]) => [key, blanksOnly(entry)]),
    );
    const own = new Set(
      "script x current same side other income low middle high gpa humanities business social science health teaching engineering law medicine".split(
        " ",
      ),
    );
    for (const audience of ["public", "internal"]) {
      const body = renderReport(study, { audience, catalog, locale: "ja" }).replace(
        /^.*<body>|<[^>]*>|&\w+;|\w*\d\w*/gs,
        " ",
      );
      expect([...new Set(body.match(/[a-z]+/gi))].filter((word) => !own.has(word))).toEqual([]);
    }
  });

  it("write Spanish with its own numbers, and say that a model translated it", () => {
    const spanish = renderReport(loadStudy(JSON.stringify(study)), { locale: "es-CL" });
    expect(spanish).toContain('<html lang="es-CL">');
    expect(spanish).toMatch(/traducido del inglés por un modelo/);
    expect(spanish).toMatch(/Solicitantes: aprox\. [34]\.\d{3}\./);
    expect(texts(spanish, "dd")).toContain("aceptación diferida");
    expect(headline(study, { locale: "es" })[1]).toMatch(/\d,\d\s%/);
  });

  it("refuse a language without a catalog, an unknown key and an unknown blank", () => {
    expect(() => renderReport(study, { locale: "nb" })).toThrow(/give a `catalog`/);
    expect(() => renderReport(study, { locale: "not a tag" })).toThrow(/language tag/);
    expect(() => renderReport(study, { catalog: { titel: "" } })).toThrow(/Did you mean "title"/);
    expect(() => renderReport(study, { catalog: { nobodyChanges: "{polcy}" } })).toThrow(
      /no blank \{polcy\}. It has \{policy\}/,
    );
    expect(
      texts(renderReport(study, { locale: "fa", catalog: { title: "<b>" } }), "[dir=rtl] h1"),
    ).toEqual(["<b>"]);
  });
});

it("shows every one of 50 long-named policies and 300 groups whole, in tables that do not grow wider", async () => {
  const { applicants, programs, applications } = generateCohort({
    preset: "catalonia",
    size: 900,
    programs: 4,
  });
  let row = 0;
  const cohort = {
    programs,
    applications,
    applicants: derive(applicants, { socioeconomic_status: () => `band ${row++ % 300}` }),
  };
  const policy = (points) => [
    `Reserve for low-income pupils, ${points} points`,
    { bonuses: [{ points, when: 'income == "low"' }] },
  ];
  const policies = Object.fromEntries(Array.from({ length: 50 }, (_, i) => policy(i / 10)));
  const many = renderReport(await comparePolicies(cohort, { policies, groups: ["income"] }));
  expect(texts(many, '[data-table="overview"] tbody th')).toEqual(Object.keys(policies));
  expect(texts(many, '[data-plot="winners"] .label').slice(0, 49)).toEqual(
    Object.keys(policies).slice(1),
  );
  expect(
    Math.max(...many.match(/<thead>.*?<\/thead>/g).map((head) => head.split("<th ").length - 1)),
  ).toBeLessThanOrEqual(8);

  const two = Object.fromEntries([policy(0), policy(1)]);
  const internal = renderReport(
    await comparePolicies(cohort, { policies: two, groups: ["socioeconomic_status"] }),
    { audience: "internal" },
  );
  expect(
    texts(internal, '[data-plot="placed-change"] .label').filter((label) =>
      label.startsWith("socioeconomic status: band"),
    ),
  ).toHaveLength(300);
  expect(texts(internal, "figcaption")[0]).toMatch(/12 of the 300 groups/);
});

it("shows no part above its whole in small cohorts", async () => {
  for (let size = 3; size < 90; size += 3) {
    const applications = Array.from({ length: size }, (_, a) => ({
      applicant: `A${a}`,
      program: "law",
      rank: 1,
      score: a,
    }));
    const small = await comparePolicies(
      { programs: [{ program: "law", seats: size - 1 }], applications },
      { policies: { a: {}, b: { score: "-score" } } },
    );
    const text = texts(renderReport(small), "p, li, td, small, .value span").join("\n");
    for (const [, part, whole] of text.matchAll(/(\d+) of (?:the )?(\d+)/g))
      expect(Number(part)).toBeLessThanOrEqual(Number(whole));
    for (const [, share] of text.matchAll(/([\d.]+)%/g))
      expect(Number(share)).toBeLessThanOrEqual(100);
    expect(text).not.toMatch(/NaN|undefined|∞/);
  }
});

it("draws a study saved in format 1 with its ranges, and none of them as a point", () => {
  const saved = JSON.parse(
    readFileSync(
      new URL("../../../simulate/src/study/fixtures/study-v1-ranges.json", import.meta.url),
      "utf8",
    ),
  );
  const old = renderReport(loadStudy(saved));
  const { groupings, policies } = saved.content;
  const rows = [
    ...parseHTML(old)
      .document.querySelector('[data-policy="reserve"] [data-plot="winners"]')
      .querySelectorAll(".row"),
  ];
  let ranges = 0;
  policies[1].groups.flat().forEach(({ change: { losers, winners } }, r) => {
    [losers, winners].forEach((count, s) => {
      const [mark, text] = [
        rows[r + 1].querySelectorAll("g")[s],
        rows[r + 1].querySelectorAll(".value span")[s].textContent,
      ];
      if (typeof count === "number" || text === "–") return;
      ranges++;
      expect(text).toContain(" to ");
      expect(mark.querySelector(".range")).not.toBeNull();
      if (count.least === 0)
        expect(mark.querySelector("rect:not(.range)").getAttribute("width")).toBe("0%");
    });
  });
  expect(ranges).toBeGreaterThan(2);
  expect(texts(old, '[data-policy="current"] [data-table="groups"] tbody th')).toHaveLength(
    groupings.flatMap(({ levels }) => levels).length,
  );
  expect(texts(old, "p, li, td, .value").join("\n")).not.toMatch(/about \d|±|NaN|0% to 100%/);
  for (const { text } of saved.content.notices) expect(texts(old, "p, li")).toContain(text);
});
