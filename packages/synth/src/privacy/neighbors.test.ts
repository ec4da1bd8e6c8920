// Data sets that differ in one odd row, through every door. The odd row must change no other cell's reading.
import { parseCsv, toTable } from "@adm/core";
import { createMarket, deferredAcceptance } from "@adm/matching";
import { describe, expect, it } from "vitest";
import {
  auditPrivacy,
  fitPopulation,
  fitSynthesizer,
  privateCount,
  privateHistogram,
  privateMean,
  privateSum,
} from "../index";

const PEOPLE = 200;
const times = (make) => Array.from({ length: PEOPLE }, (_, i) => make(i));
const files = (separator, cell, odd, options) => {
  const text = [`name${separator}x`, ...times((i) => `p${i}${separator}${cell}`)].join("\n");
  return [text, `${text}\nBo${separator}${odd}`].map((each) => parseCsv(each, options));
};
const objects = (cell, odd, door) => {
  const rows = times((i) => ({ name: `p${i}`, x: cell }));
  return [rows, [...rows, { name: "Bo", x: odd }]].map(door);
};
const asRows = (rows) => rows;
const asColumns = (rows) => ({ name: rows.map(({ name }) => name), x: rows.map(({ x }) => x) });

const NEIGHBORS = [
  ["decimal points and a word, by semicolons", 4.5, files(";", "4.5", "exempt")],
  ["decimal commas and a word, by tabs", 4.5, files("\t", "4,5", "exempt")],
  ["decimal commas and a decimal point", 4.5, files(";", "4,5", "2.25")],
  ["three decimals and a decimal point", 4.125, files(";", "4,125", "2.5")],
  ["trailing zeros and a word", 4, files(",", "4.0", "none")],
  ["numbers and a percentage", 4, files(",", "4", "8%")],
  ["TRUE and a word", 1, files(",", "TRUE", "unknown")],
  ...[
    ["rows", asRows],
    ["columns", asColumns],
    ["a table", toTable],
  ].flatMap(([door, convert]) => [
    [`booleans and a word, as ${door}`, 1, objects(true, "unknown", convert)],
    [`numbers and a word, as ${door}`, 4.125, objects(4.125, "exempt", convert)],
  ]),
];
const bounds = { x: { min: 0, max: 6, decimals: 3 } };

describe.each(NEIGHBORS)("%s", (_, value, neighbors) => {
  it("gives everyone else the same value in every private call", async () => {
    const [epsilon, domain] = [1000, bounds];
    for (const data of neighbors) {
      expect(
        Math.abs(privateSum(data, "x", { epsilon, domain }).estimate - PEOPLE * value),
      ).toBeLessThan(6.5);
      expect(privateMean(data, "x", { epsilon, domain }).estimate).toBeCloseTo(value, 1);
      const levels = { x: [value, 99] };
      expect(
        privateHistogram(data, "x", { epsilon, domain: levels }).table.column("count")[0],
      ).toBe(PEOPLE);
      const synthesizer = await fitSynthesizer(data, {
        privacy: { epsilon, domain: levels },
        ids: "name",
      });
      expect([...synthesizer.sample(5).column("x")]).toEqual(Array(5).fill(value));
    }
  });

  it("passes the audit of a sum", async () => {
    const release = (data) => privateSum(data, "x", { epsilon: 1, domain: bounds }).estimate;
    expect(
      (await auditPrivacy(release, neighbors, { replicates: 300, level: 1 - 1e-6 })).lower,
    ).toBeLessThanOrEqual(1);
  });
});

it("matches text levels and counts people alike, whatever the odd row makes of the column", () => {
  for (const data of objects(true, "unknown", toTable)) {
    const { table } = privateHistogram(data, "x", {
      epsilon: 1000,
      domain: { x: ["true", "false"] },
    });
    expect(table.column("count")[0]).toBe(PEOPLE);
  }
  const text = ["id;x", ...times((i) => `${i >> 1}${i % 2 ? ",0" : ""};1`)].join("\n");
  const people = [text, `${text}\nBo;1`].map(
    (each) => privateCount(parseCsv(each), { epsilon: 1000, person: "id" }).estimate,
  );
  expect(people[1] - people[0]).toBe(1);
});

it(
  "reads a population's ranks, programs and scores alike, with someone who has no list",
  { timeout: 120_000 },
  async () => {
    const population = await fitPopulation(
      {
        applicants: parseCsv(
          ["applicant;x", ...times((i) => `${i};1`), "Bo;1", ...times((i) => `idle${i};1`)].join(
            "\n",
          ),
        ),
        programs: [
          { program: "1", seats: 5 },
          { program: "2", seats: 5 },
        ],
        applications: parseCsv(
          [
            "applicant;program;rank;score",
            ...times((i) => `${i};2;1.0;4.5`),
            "Bo;law;first;exempt",
          ].join("\n"),
        ),
      },
      { privacy: { epsilon: 1000, domain: { x: [1], rank: { min: 1, max: 2 }, score: [2, 4.5] } } },
    );
    expect(population.privacy.warnings).toEqual([]);
    const rows = population.sample(400).applications.toRows();
    expect(
      rows.filter(({ program, score }) => program === "2" && score === 4.5).length,
    ).toBeGreaterThan(0.95 * rows.length);
  },
);

it("refuses a level that would be read as missing", () => {
  expect(() => privateHistogram([], "x", { epsilon: 1, domain: { x: ["yes", "NA"] } })).toThrow(
    /missing: true/,
  );
});

describe("warnings", () => {
  const rows = (count) =>
    Array.from({ length: count }, (_, i) => ({
      gender: i % 2 ? "female" : "male",
      gpa: 1 + (i % 5),
    }));
  const domain = { gender: ["female", "male"], gpa: [1, 2, 3, 4, 5] };
  const calls = {
    synthesizer: (data, epsilon, domain) => fitSynthesizer(data, { privacy: { epsilon, domain } }),
    histogram: (data, epsilon, domain) =>
      privateHistogram(data, ["gender", "gpa"], { epsilon, domain }),
  };

  it.each(Object.keys(calls))(
    "of a %s name noise and misspelled levels, and nothing otherwise",
    async (name) => {
      const printed = async (...given) => String(await calls[name](...given));
      expect(await printed(rows(20_000), 5, domain)).not.toMatch(/Warning/);
      // Noise alone lifts a total over the threshold about once in a thousand runs.
      const noisy = [
        await printed(rows(20), 0.001, domain),
        await printed(rows(20), 0.001, domain),
      ];
      expect(noisy.join()).toMatch(/Warning: The noise outweighs/);
      expect(await printed(rows(20_000), 5, { ...domain, gender: ["femal", "male"] })).toMatch(
        /Warning: .*spelling.*"gender".*about 10,000 rows/,
      );
    },
  );

  it("see a misspelling beside expected blanks, and a mean of nobody", async () => {
    const gender = { levels: ["femal", "male"], missing: true };
    expect(
      (await calls.synthesizer(rows(20_000), 5, { ...domain, gender })).privacy.warnings,
    ).toHaveLength(1);
    const mean = privateMean(rows(5000), "gender", {
      epsilon: 0.01,
      delta: 1e-6,
      domain: { gender: { min: 0, max: 1 } },
    });
    expect(mean.warnings.join()).toMatch(/noise outweighs/);
  });
});

it("shows why a matching is no input for a private call: one applicant can displace a whole chain", async () => {
  // Each applicant is first in line at their second choice, which is the next one's first.
  const chain = (from) => {
    const ids = Array.from({ length: 9 - from }, (_, k) => from + k);
    const programs = Array.from({ length: 10 }, (_, program) => ({
      program,
      seats: Number(program > 0),
    }));
    const applications = ids.flatMap((i) =>
      [1, 2].map((rank) => ({ applicant: i, program: i + rank - 1, rank, score: rank })),
    );
    return deferredAcceptance(createMarket({ programs, applications })).toTable();
  };
  const release = (offers) =>
    privateHistogram(offers, "rank", { epsilon: 1, domain: { rank: [1, 2] } }).table.column(
      "count",
    )[0];
  expect(
    (await auditPrivacy(release, [chain(0), chain(1)], { replicates: 1000 })).lower,
  ).toBeGreaterThan(2);
});
