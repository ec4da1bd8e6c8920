import { join, parseCsv } from "@adm/core";
import { comparePolicies, loadStudy } from "@adm/simulate";
import { parseHTML } from "linkedom";
import { expect, it } from "vitest";
import { describeShared, readShared } from "../../../../scripts/testing/needs.fixture";
import { readBack } from "./read-back.fixture";
import { headline, renderReport } from "./render-report";

const [CHILE, WPI, SAN_FRANCISCO] = ["chile-magallanes-2023", "wpi-2019", "san-francisco-2017"].map(
  (name) => `markets/${name}`,
);
const NEPAL = "rounds/nepal-pulchowk-2021";
const file = (folder, name) => parseCsv(readShared(`data/${folder}/${name}.csv`));
const round = (folder) =>
  Object.fromEntries(
    ["applicants", "programs", "applications"].map((name) => [name, file(folder, name)]),
  );
const reserve = (share) => ({
  quotas: [{ name: "low income", share, eligibility: "low_income == 1" }],
});
const bonus = (points) => ({ bonuses: [{ points, when: "low_income == 1" }] });
const nepalPolicies = () => JSON.parse(readShared(`data/${NEPAL}/policies.json`)).policies;
const pages = (study) =>
  ["public", "internal"].map((audience) => parseHTML(renderReport(study, { audience })).document);
const texts = (node, selector) =>
  [...node.querySelectorAll(selector)].map(({ textContent }) => textContent);

const FAMILY_POLICIES = {
  plain: {},
  siblings: { families: { family: "family", school: "school", stage: "level" } },
  guarantee: { guarantee: "current" },
};
function withFamilies() {
  const cohort = round(CHILE);
  const families = file("rounds/chile-magallanes-families", "families");
  return { ...cohort, applicants: join(cohort.applicants, families, { by: "applicant" }) };
}

/** Each applicant's row, with the program and rank that the placements give them under each policy. */
function peopleOf(cohort, study) {
  const policies = study.placements.columnNames.slice(1);
  const rows = new Map(cohort.applicants.toRows().map((row) => [String(row.applicant), row]));
  const matchings = policies.map((policy) => study.matching(policy).toTable().toRows());
  return study.placements.toRows().map((program, a) => ({
    ...rows.get(program.applicant),
    program,
    rank: Object.fromEntries(
      policies.map((policy, k) => [policy, matchings[k][a].rank ?? Infinity]),
    ),
  }));
}

describeShared("both reports of a real round say what the placements say", () => {
  it.each([
    [
      "Magallanes",
      () => [
        round(CHILE),
        {
          policies: {
            current: {},
            fifteen: reserve(0.15),
            half: reserve(0.5),
            bonus: bonus(20),
            same: {},
          },
          groups: ["grade", "low_income", ["female", "low_income"]],
          replicates: 10,
        },
      ],
    ],
    [
      "Worcester",
      () => [
        round(WPI),
        {
          policies: {
            current: {},
            women: { score: "score + 30 * (gender == 'Female')" },
            boston: { mechanism: "boston" },
            short: { listCap: 3 },
          },
          groups: ["gender", "major"],
          replicates: 10,
        },
      ],
    ],
    [
      "San Francisco",
      () => [
        round(SAN_FRANCISCO),
        {
          policies: {
            current: {},
            lottery: { score: "10000 * ctip1", lottery: "per-program" },
            plain: { score: "0" },
          },
          groups: ["ctip1"],
          replicates: 10,
        },
      ],
    ],
    [
      "Pulchowk",
      () => [
        round(NEPAL),
        {
          policies: { ...nepalPolicies(), five: { ...nepalPolicies().official, listCap: 5 } },
          groups: ["gender", "staff"],
        },
      ],
    ],
    [
      "Pulchowk with tracks",
      () => [
        round(`${NEPAL}-tracks`),
        {
          policies: {
            current: {},
            short: { listCap: 2 },
            women: { tiers: ["gender == 'Female'"] },
          },
          groups: ["gender"],
        },
      ],
    ],
    [
      "Magallanes with families",
      () => [withFamilies(), { policies: FAMILY_POLICIES, groups: ["low_income", "grade"] }],
    ],
  ])("%s", async (_, make) => {
    const [cohort, options] = make();
    const study = await comparePolicies(cohort, options);
    const truth = {
      people: peopleOf(cohort, study),
      programs: new Map(cohort.programs.toRows().map((row) => [String(row.program), row])),
      mayOverfill: options.policies === FAMILY_POLICIES,
      groups: options.groups,
      policies: Object.keys(options.policies),
    };
    for (const audience of ["public", "internal"]) {
      const seen = readBack(renderReport(study, { audience }), {
        ...truth,
        isPublic: audience === "public",
      });
      expect(seen.mark).toBeGreaterThan(30);
      expect(seen.count).toBeGreaterThan(100);
      expect(seen.sentence).toBeGreaterThan(4);
      if (audience === "internal") expect(seen.gap * seen.leader).toBeGreaterThan(0);
    }
  });
});

describeShared("reports of real rounds", () => {
  it("let the effect on women stand out among many small majors", async () => {
    const policies = { current: {}, women: { score: "score + 30 * (gender == 'Female')" } };
    const study = await comparePolicies(round(WPI), {
      policies,
      groups: ["gender", "major"],
      replicates: 20,
    });
    for (const audience of ["public", "internal"])
      expect(headline(study, { audience })[1]).toMatch(
        /^Under “women”, “gender: Female” gains most/,
      );
    const [published, internal] = pages(study);
    expect(published.body.textContent).not.toContain("Applied Physics");
    expect(texts(published, ".label")).toContainEqual(expect.stringMatching(/^major: other/));
    expect(
      texts(internal, '[data-plot="winners"] .row').find((text) =>
        text.includes("Applied Physics"),
      ),
    ).toMatch(/0\.0% · 0\.0%$/);
    for (const page of [published, internal])
      for (const tick of texts(page, '[data-plot="effects"] .axis text'))
        expect(parseInt(tick.replace("−", ""))).toBeLessThanOrEqual(50);
  });

  it("give a gap of 1.2 points to the analyst, and no direction in public", async () => {
    const study = await comparePolicies(round(NEPAL), {
      policies: { five: { ...nepalPolicies().official, listCap: 5 } },
      groups: ["gender"],
    });
    const [published, internal] = pages(study);
    expect(texts(internal, '[data-table="gaps"] td')[0]).toBe("1.2 points “Female” over “Male”");
    expect(texts(published, '[data-table="gaps"] td')[0]).toBe("too small to show");
    expect(published.body.textContent).not.toMatch(/0% to 100%/);
  });

  it("say who gains from a small reserve, and mark no grade in public", async () => {
    const policies = { current: {}, reserve: reserve(0.15), half: reserve(0.5), nudge: bonus(0.5) };
    const study = await comparePolicies(round(CHILE), {
      policies,
      groups: ["grade", "low_income"],
      replicates: 20,
    });
    const [published, internal] = pages(study);
    expect(internal.body.textContent).toContain("“low income: yes” are 11 of the 13 who do better");
    expect(
      texts(published, '[data-policy="reserve"] [data-table="effects"] tbody th').filter((label) =>
        label.startsWith("grade"),
      ),
    ).toEqual([]);
    expect(texts(published, '[data-policy="half"] [data-table="programs"] thead th')).toContain(
      "Cutoff (open seats)",
    );
    expect(texts(internal, "[data-program] dd")).toContainEqual(
      expect.stringMatching(/^low income: .* cutoff 197 · open: .* cutoff 29\d/),
    );
    for (const page of [published, internal])
      for (const table of page.querySelectorAll('[data-table="gaps"]'))
        expect(texts(table, "tbody tr:last-child td")).toEqual(
          texts(table, "tbody tr:first-child td"),
        );
  });

  it("give the places above the seats, split families, and cutoffs in the round's terms", async () => {
    const study = await comparePolicies(withFamilies(), { policies: FAMILY_POLICIES });
    const [plain, siblings, guarantee] = study.totals.toRows();
    expect([plain.aboveSeats, guarantee.aboveSeats]).toEqual([0, 52]);
    expect(siblings.splitFamilies).toBeLessThan(plain.splitFamilies);
    const [published, internal] = pages(study);
    expect(texts(internal, ".finding li")).toContain("Places given above the seats: 52.");
    expect(texts(internal, '[data-table="programs"] td')).toContain("guaranteed places only");
    expect(texts(internal, '[data-table="programs"] td')).toContainEqual(
      expect.stringMatching(/^\d+, with a sibling at the school$/),
    );
    expect(texts(published, '[data-table="programs"] td')).toContainEqual(
      expect.stringMatching(/^\d*0, without priority$/),
    );
    expect(texts(published, "dt")).toEqual(
      expect.arrayContaining(["Families", "Guaranteed place"]),
    );
  });

  it("round a cutoff up where the lowest rank goes first, and say which programs close", async () => {
    const ranks = { score: "exam_rank", first: "lowest" };
    const study = await comparePolicies(round(NEPAL), {
      policies: { ranks, minimum: { ...ranks, minimumEnrollment: "if(seats > 5, 15, 0)" } },
    });
    const exact = new Map(
      study.internal.policies[0].programs.map(({ program, cutoff }) => [program, cutoff]),
    );
    const { programs, cutoffStep } = study.summary.policies[0];
    const excesses = programs.flatMap(({ program, cutoff }) =>
      cutoff === null ? [] : [cutoff - exact.get(program)],
    );
    expect(excesses.length).toBeGreaterThan(3);
    expect(excesses.filter((excess) => excess < 0 || excess >= cutoffStep)).toEqual([]);
    const { closedPrograms } = study.totals.toRows()[1];
    expect(closedPrograms).toBeGreaterThan(0);
    expect(
      texts(pages(study)[1], '[data-table="programs"] td').filter((text) => text === "closed"),
    ).toHaveLength(closedPrograms);
  });

  it("say why a baseline without its reserves differs from the real offers", async () => {
    const study = await comparePolicies(round(NEPAL), {
      policies: { noReserves: nepalPolicies().noReserves },
      groups: ["gender"],
      official: file(NEPAL, "official"),
    });
    const { causes, differences } = study.audit;
    const [published, internal] = pages(study);
    expect(study.internal.official.reproduced).toBe(280);
    expect(texts(internal, '[data-table="causes"] td').map(Number).sort()).toEqual(
      [...causes.column("applicants")].sort(),
    );
    expect(texts(internal, '[data-table="officialByGroup"] tbody th')).toContain("gender: Female");
    expect(texts(published, '[data-table="causes"] td').length).toBeGreaterThan(0);
    expect(texts(published, '[data-table="officialByProgram"]')).toEqual([]);
    expect(differences.rowCount).toBeGreaterThan(55);
    expect(loadStudy(JSON.stringify(study)).summary).toEqual(study.summary);
  });

  it("do not compare with a lottery that is inside the scores", async () => {
    const policies = { current: {}, lottery: { score: "10000 * ctip1", lottery: "per-program" } };
    const study = await comparePolicies(round(SAN_FRANCISCO), { policies, replicates: 10 });
    expect(study.effects.toRows().find(({ measure }) => measure === "winners").verdict).toBe(
      "untested",
    );
    for (const { body } of pages(study)) {
      expect(body.textContent).toMatch(/lottery could not be redrawn.*inside its scores/);
      expect(body.textContent).not.toMatch(/more people than a new lottery|Holds/);
    }
  });
});
