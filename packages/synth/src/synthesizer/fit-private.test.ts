import { select } from "@adm/core";
import { sum } from "@adm/core/numeric";
import { synthesizerChecks } from "@adm/core/testing";
import { beforeAll, describe, expect, it } from "vitest";
import { createAccountant } from "../privacy/accountant";
import { fitSynthesizer } from "./fit-synthesizer";
import { loadSynthesizer } from "./load-synthesizer";
import { domain, inequalities, meanOf, numbersIn, pupils } from "./pupils.fixture";

const real = select(pupils(12_000), ["applicant", ...Object.keys(domain)]).toRows();
const planted = { ...real[0], applicant: "Zelda", gender: "unique", gpa: 5.4321, exam: 4321 };
const data = [...real, planted];
const privacy = { epsilon: 4, delta: 1e-6, domain };
const options = { privacy, person: "applicant", inequalities, dependencies: { region: "school" } };

describe("a private synthesizer", () => {
  const accountant = createAccountant({ epsilon: 5, delta: 1e-5 });
  let synthesizer, rows;
  beforeAll(async () => {
    synthesizer = await fitSynthesizer(data, { ...options, privacy: { ...privacy, accountant } });
    rows = synthesizer.sample(20_000).toRows();
  });

  for (const { name, run } of synthesizerChecks(() => synthesizer, {
    data,
    ids: ["applicant"],
    fromDomain: true,
    load: loadSynthesizer,
  }))
    it(name, run);

  it("spends its budget once, and accounts for all of it", () => {
    expect(accountant.spent.epsilon).toBe(4);
    expect(sum(synthesizer.privacy.steps.column("share"))).toBeCloseTo(1, 9);
    expect(String(synthesizer)).toMatch(/marginal.*differentially private at ε = 4/);
  });

  it("keeps the domain, the decimals, and stated dependencies and inequalities", () => {
    const regions = new Map(real.map((row) => [row.school, row.region]));
    expect(
      rows.filter(
        (row) => !(row.gpa >= 1 && row.gpa <= 6) || Number(row.gpa.toFixed(2)) !== row.gpa,
      ),
    ).toEqual([]);
    expect(meanOf(rows, (row) => Number(row.gpa.toFixed(1)) !== row.gpa)).toBeGreaterThan(0.8);
    expect(
      rows.filter((row) => regions.get(row.school) !== row.region || row.passed > row.attempted),
    ).toEqual([]);
  });

  it("keeps relations and missing values, under a condition too", () => {
    const men = real.filter((row) => row.gender === "male");
    for (const made of [
      rows.filter((row) => row.gender === "male"),
      synthesizer.sample(9000, { where: { gender: "male" } }).toRows(),
    ])
      for (const value of [
        (row) => row.gpa,
        (row) => row.exam === null,
        (row) => row.gpa > 4 && row.exam > 48,
      ])
        expect(Math.abs(meanOf(made, value) - meanOf(men, value))).toBeLessThan(0.08);
  });

  it("shows a planted unique person in neither the saved model nor a sample", () => {
    for (const shown of [synthesizer, rows]) {
      expect(JSON.stringify(shown)).not.toMatch(/Zelda|unique/);
      for (const value of [5.4321, 4321]) expect(numbersIn(shown).has(value)).toBe(false);
    }
  });
});

describe("a private fit", () => {
  const small = { gender: domain.gender, gpa: { ...domain.gpa, decimals: 1 } };
  const fit = (rows, more = {}) =>
    fitSynthesizer(rows, { privacy: { epsilon: 1, domain: small }, ...more });
  const clean = real.slice(0, 2000).map(({ gender, gpa }) => ({ gender, gpa }));

  it("throws and prints the same whatever the data holds, but for warnings from noisy counts", async () => {
    const odd = [NaN, Infinity, -Infinity, "n/a", {}, null].map((gpa) => ({ gender: gpa, gpa }));
    const shown = [];
    for (const rows of [
      clean,
      [],
      clean.slice(0, 1),
      odd,
      [...clean, ...Array(300).fill(odd).flat()],
    ]) {
      const synthesizer = await fit(rows);
      shown.push(String(synthesizer).replace(/Warning.*\n/g, ""));
      const made = synthesizer.sample(500).toRows();
      expect(
        made.filter((row) => row.gpa >= 1 && row.gpa <= 6 && domain.gender.includes(row.gender)),
      ).toHaveLength(500);
    }
    expect(new Set(shown).size).toBe(1);
  });

  it("never seeds its noise", async () => {
    expect(JSON.stringify(await fit(clean, { seed: 1 }))).not.toBe(
      JSON.stringify(await fit(clean, { seed: 1 })),
    );
  });

  it("counts one person's many rows once", async () => {
    const rows = [
      ...clean.map((row, id) => ({ ...row, id })),
      ...Array(20_000).fill({ gender: "male", gpa: 6, id: 0 }),
    ];
    const made = (await fit(rows, { person: "id" })).sample(2000).toRows();
    expect(meanOf(made, (row) => row.gpa === 6)).toBeLessThan(0.2);
  });

  it("fits one column, and can be cancelled", async () => {
    const one = await fitSynthesizer(
      { gender: clean.map((row) => row.gender) },
      { privacy: { epsilon: 1, domain: small } },
    );
    expect(meanOf(one.sample(4000).toRows(), (row) => row.gender === "female")).toBeCloseTo(
      0.55,
      1,
    );
    const controller = new AbortController();
    await expect(
      fit(clean, { signal: controller.signal, onProgress: () => controller.abort() }),
    ).rejects.toMatchObject({ code: "cancelled" });
  });

  it("refuses, at no cost, a method without the guarantee and a column without a domain", async () => {
    const accountant = createAccountant({ epsilon: 1 });
    const paid = { privacy: { epsilon: 1, domain: small, accountant } };
    for (const method of ["ctgan", "trees"])
      await expect(fit(clean, { ...paid, method })).rejects.toThrow(
        /cannot give differential privacy/,
      );
    await expect(fit(real, paid)).rejects.toThrow(/no entry for column "applicant"/);
    await expect(fit(clean, { privacy: { epsilon: 1 } })).rejects.toThrow(/domain/);
    expect(accountant.spent.epsilon).toBe(0);
  });
});
