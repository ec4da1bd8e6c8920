import { createRandom, parseCsv, toCsv } from "@adm/core";
import { synthesizerChecks } from "@adm/core/testing";
import { beforeAll, describe, expect, it } from "vitest";
import { fitSynthesizer } from "./fit-synthesizer";
import { loadSynthesizer } from "./load-synthesizer";
import { inequalities, meanOf, numbersIn, pupils, smallCtgan } from "./pupils.fixture";

const privacy = "none";
const planted = {
  ...pupils(1)[0],
  applicant: "Zelda",
  gender: "unique",
  school: "school 0",
  region: "north",
  gpa: 9.87,
  bonus: 77,
  points: 175.7,
  exam: 4321,
  born: "1931-02-03",
};
const data = [...pupils(1500), planted];

describe.each(["trees", "ctgan"])("the %s method", (method) => {
  const options = { method, privacy, inequalities, ctgan: smallCtgan };
  let synthesizer, rows;
  beforeAll(async () => {
    synthesizer = await fitSynthesizer(data, options);
    rows = synthesizer.sample(4000).toRows();
  });

  for (const { name, run } of synthesizerChecks(() => synthesizer, {
    data,
    ids: ["applicant"],
    load: loadSynthesizer,
  }))
    it(name, run);

  it("says that it has no formal guarantee", () => {
    expect(synthesizer.privacy).toBe("none");
    expect(String(synthesizer)).toMatch(/no formal privacy guarantee/);
  });

  it("keeps decimals, missing values, dependencies, sums and inequalities", () => {
    const regions = new Map(data.map((row) => [row.school, row.region]));
    expect(rows.filter((row) => Number(row.gpa.toFixed(2)) !== row.gpa)).toEqual([]);
    expect(meanOf(rows, (row) => Number(row.gpa.toFixed(1)) !== row.gpa)).toBeGreaterThan(0.8);
    expect(rows.filter((row) => regions.get(row.school) !== row.region)).toEqual([]);
    expect(rows.filter((row) => Math.abs(10 * row.gpa + row.bonus - row.points) > 1e-9)).toEqual(
      [],
    );
    expect(rows.filter((row) => row.passed > row.attempted)).toEqual([]);
    expect(Math.abs(meanOf(rows, (row) => row.exam === null) - 0.19)).toBeLessThan(0.05);
  });

  it("shows a planted unique person in neither the saved model nor a sample", () => {
    for (const shown of [synthesizer, rows]) {
      expect(JSON.stringify(shown)).not.toMatch(/Zelda|unique|1931-/);
      for (const value of [9.87, 175.7, 4321]) expect(numbersIn(shown).has(value)).toBe(false);
    }
    expect(rows.filter((row) => row.gpa > 6 || row.bonus > 4 || row.exam > 100)).toEqual([]);
    expect(synthesizer.columns.toRows().find((row) => row.column === "gender").replaced).toBe(1);
  });

  it("meets rare conditions, on looked-up and computed columns too, or says that it cannot", () => {
    const where = {
      region: "west",
      gender: "male",
      gpa: { min: 4.5 },
      points: { max: 50 },
      bonus: [0, 1],
    };
    const met = synthesizer.sample(50, { where }).toRows();
    expect(
      met.filter(
        (row) =>
          row.region === "west" &&
          row.gender === "male" &&
          row.gpa >= 4.5 &&
          row.points <= 50 &&
          row.bonus <= 1,
      ),
    ).toHaveLength(50);
    expect([...new Set(synthesizer.sample(30, { where: { gpa: 4.07 } }).column("gpa"))]).toEqual([
      4.07,
    ]);
    expect(() => synthesizer.sample(5, { where: { region: "wets" } })).toThrow(
      /Did you mean "west"/,
    );
    expect(() => synthesizer.sample(5, { where: { region: "west", school: "school 0" } })).toThrow(
      /only 0 of/,
    );
    expect(() => synthesizer.sample(5, { where: { attempted: 10, passed: 60 } })).toThrow(
      /only 0 of/,
    );
  });

  it("reports progress, and stops when cancelled", async () => {
    const seen = [];
    await fitSynthesizer(data.slice(0, 100), {
      ...options,
      onProgress: (progress) => seen.push(progress),
    });
    expect(seen.at(-1)).toEqual(
      method === "trees"
        ? { stage: "column", done: 8, total: 8 }
        : { stage: "epoch", done: 6, total: 6 },
    );
    const controller = new AbortController();
    const endless = {
      ...options,
      ctgan: { ...smallCtgan, epochs: 1e9 },
      signal: controller.signal,
    };
    const onProgress = ({ stage }) =>
      method === "trees"
        ? controller.abort()
        : stage === "epoch" && setTimeout(() => controller.abort());
    await expect(fitSynthesizer(data, { ...endless, onProgress })).rejects.toMatchObject({
      code: "cancelled",
    });
  });
});

describe("sequential trees", () => {
  it("keep relations, and pass a condition back to the columns drawn before it", async () => {
    const real = pupils(6000);
    const synthesizer = await fitSynthesizer(real, { privacy });
    const high = real.filter((row) => row.gpa >= 5);
    const made = synthesizer.sample(5000, { where: { gpa: { min: 5 } } }).toRows();
    for (const [value, limit] of [
      [(row) => row.gender === "female", 0.04],
      [(row) => row.exam === null, 0.04],
      [(row) => row.exam, 3],
    ])
      expect(Math.abs(meanOf(made, value) - meanOf(high, value))).toBeLessThan(limit);
  });

  it("handle 300 schools with a column that is constant within school", async () => {
    const real = pupils(6000, 300);
    const rows = (await fitSynthesizer(real, { privacy })).sample(6000).toRows();
    const regions = new Map(real.map((row) => [row.school, row.region]));
    expect(new Set(rows.map((row) => row.school)).size).toBeGreaterThan(290);
    expect(rows.filter((row) => regions.get(row.school) !== row.region)).toEqual([]);
  });

  it("give the same rows from rows, columns and CSV", async () => {
    const table = parseCsv(toCsv(data));
    const columns = Object.fromEntries(table.columnNames.map((name) => [name, table.column(name)]));
    const samples = await Promise.all(
      [data, table, columns].map(async (form) =>
        toCsv((await fitSynthesizer(form, { privacy })).sample(50)),
      ),
    );
    expect(new Set(samples).size).toBe(1);
  });
});

describe("CTGAN", () => {
  it("learns a relation from fewer rows than a batch that its pack does not divide", async () => {
    const random = createRandom(1);
    const few = Array.from({ length: 60 }, (_, row) => ({
      track: row % 2 ? "science" : "arts",
      score: 10 * (row % 2) + random.normal(),
    }));
    const ctgan = { ...smallCtgan, epochs: 125, batchSize: 100, pack: 3, learningRate: 0.004 };
    const rows = (await fitSynthesizer(few, { method: "ctgan", privacy, ctgan }))
      .sample(1000)
      .toRows();
    expect(meanOf(rows, (row) => row.score > 5 === (row.track === "science"))).toBeGreaterThan(
      0.85,
    );
  });
});

describe("fitSynthesizer's input", () => {
  const fit = (rows, options = {}) => fitSynthesizer(rows, { privacy, ...options });
  const withColumn = (name, value, rows = pupils(200)) =>
    rows.map(({ gender, gpa }, row) => ({ gender, gpa, [name]: value(row) }));

  it.each([
    ["who", (row) => `Name ${row * 7}`],
    ["code", (row) => String(row).padStart(5, "0")],
    ["key", (row) => 17 * row],
    ["line", (row) => row + 1],
    ["phone", (row) => 40_000_000 + 9973 * row],
  ])("gives the all-distinct column %s new ids", async (name, value) => {
    const rows = withColumn(name, value);
    const synthesizer = await fit(rows);
    const made = new Set(synthesizer.sample(500).column(name));
    expect(made.size).toBe(500);
    expect(rows.filter((row) => made.has(row[name]))).toEqual([]);
    expect(synthesizer.columns.toRows().at(-1).role).toBe("new ids");
  });

  it("counts people, not rows, when it decides what is rare", async () => {
    const rows = pupils(100).flatMap(({ applicant, gender }, row) =>
      Array.from({ length: 8 }, (_, k) => ({
        applicant,
        gender,
        program: row === 0 ? "secret" : `p${k}`,
      })),
    );
    expect(JSON.stringify(await fit(rows))).not.toMatch(/secret|"P\d/);
    const renamed = rows.map(({ applicant, ...rest }) => ({ who: applicant, ...rest }));
    expect(JSON.stringify(await fit(renamed, { person: "who" }))).not.toMatch(/secret|"P\d/);
  });

  it("copes with constant, empty and nearly empty columns, and with a name like __proto__", async () => {
    const rows = pupils(40).map(({ gpa }, row) => ({
      gpa,
      year: 2024,
      none: null,
      note: row === 0 ? "secret" : null,
      late: row < 2 ? 7 + row : null,
      ["__proto__"]: row % 2,
    }));
    for (const method of ["trees", "ctgan"]) {
      const sample = (await fit(rows, { method, ctgan: smallCtgan })).sample(30);
      expect(
        ["year", "none", "note", "late"].map((name) => [...new Set(sample.column(name))]),
      ).toEqual([[2024], [NaN], [null], [NaN]]);
      expect([...new Set(sample.column("__proto__"))].sort()).toEqual([0, 1]);
    }
  });

  it.each([
    [() => fitSynthesizer(data), /"privacy": choose/],
    [() => fit(data.slice(0, 12)), /12 people.*at least 20/],
    [() => fit(data, { method: "marginal" }), /needs privacy/],
    [() => fit(data, { ctgan: { epoch: 3 } }), /Did you mean "epochs"/],
    [() => fit(data, { ids: "aplicant" }), /Did you mean "applicant"/],
    [
      () => fit(data, { inequalities: [["passed", "<", "attempted"]] }),
      /column "passed", row \d+: the row breaks/,
    ],
    [() => fit(data, { inequalities: [["gpa", "<", "region"]] }), /two columns of numbers/],
    [
      () => fit(data, { dependencies: { school: "region" } }),
      /column "school", row \d+: "region" does not fix/,
    ],
    [
      () => fit(withColumn("income", (row) => (row === 4 ? Infinity : row / 3))),
      /column "income", row 5/,
    ],
    [
      () => fit(withColumn("income", (row) => (row === 4 ? "oops" : `${row}.5`))),
      /column "income", row 5/,
    ],
    [() => fit(withColumn("family", (row) => `F${row >> 1}`)), /column "family".*too few people/],
    [
      () => fit(withColumn("born", (row) => `${1 + (row % 32)}.5.${1800 + row}`)),
      /Write every date/,
    ],
  ])("is refused with the cause (%#)", (call, message) => expect(call()).rejects.toThrow(message));
});
