import { createRandom, take } from "@adm/core";
import { loaderOf, restore, save } from "@adm/core/authoring";
import * as v from "valibot";
import { describe, expect, it } from "vitest";
import { describeShared } from "../../../../scripts/testing/needs.fixture";
import { compareFigures, MARKETS, readMarket } from "../../bench/real-markets";
import { fitPopulation, loadPopulation } from "../index";

const SLOW = { timeout: 240_000 };
const quick = { privacy: "none", ranking: { epochs: 8 } };

/** Each applicant has a hidden type, and picks from that type's programs with chance 0.85. No attribute shows the type. */
function planted(shares, size = 1200) {
  const random = createRandom(3, "types");
  const count = 8 * Math.max(shares.length, 3);
  const programs = Array.from({ length: count }, (_, j) => ({
    program: `${"abcdef"[j >> 3]}${j % 8}`,
    seats: 20,
    level: j % 2,
  }));
  const applicants = Array.from({ length: size }, (_, i) => ({ applicant: `A${i}`, year: i % 2 }));
  const totals = shares.map((_, k) => shares.slice(0, k + 1).reduce((a, b) => a + b));
  const drawn = shares.map(() => 0);
  const applications = applicants.flatMap(({ applicant }) => {
    const [type, list] = [random.fromCumulative(totals), new Set()];
    drawn[type] += 1 / size;
    while (list.size < 4)
      list.add(
        shares.length > 1 && random.uniform() < 0.85
          ? 8 * type + random.integer(8)
          : random.integer(count),
      );
    return [...list].map((j, r) => ({
      applicant,
      program: programs[j].program,
      rank: r + 1,
      score: random.uniform(),
    }));
  });
  return { applicants, programs, applications, drawn };
}

/** The share of lists whose first two choices are of one type. */
function loyalty(rows) {
  const seconds = rows.flatMap((row, k) =>
    row.rank === 2 ? [row.program[0] === rows[k - 1].program[0]] : [],
  );
  return seconds.filter(Boolean).length / seconds.length;
}

describe("types of applicant", () => {
  it.each([[[1]], [[0.5, 0.3, 0.2]], [[0.4, 0.25, 0.15, 0.12, 0.08]]])(
    "are found where the shares %j are planted",
    SLOW,
    async (shares) => {
      const real = planted(shares);
      const population = await fitPopulation(real, quick);
      const clusters = population.clusters.toRows();
      expect(clusters).toHaveLength(shares.length);
      clusters.forEach(({ share, favorites }, k) => {
        expect(Math.abs(share - real.drawn[k])).toBeLessThan(0.025);
        if (shares.length > 1)
          expect(favorites).toMatch(new RegExp(`^(${"abcdef"[k]}\\d(, |$)){3}`));
      });
      expect(
        Math.abs(
          loyalty(population.sample(3000).applications.toRows()) - loyalty(real.applications),
        ),
      ).toBeLessThan(0.05);
    },
  );
});

it("keeps applicants to the programs of their own year", SLOW, async () => {
  const real = planted([1], 600);
  const applications = real.applications.filter(
    ({ applicant, program }) => applicant.slice(1) % 2 === program[1] % 2,
  );
  const population = await fitPopulation({ ...real, applications }, quick);
  expect(String(population)).toMatch(/"year".*"level"/);
  const sample = (await loadPopulation(JSON.stringify(population))).sample(2000);
  const year = new Map(sample.applicants.toRows().map((row) => [row.applicant, row.year]));
  expect(
    sample.applications
      .toRows()
      .filter(({ applicant, program }) => year.get(applicant) !== program[1] % 2),
  ).toEqual([]);
});

describe("a researcher's synthesizer", () => {
  const real = planted([0.6, 0.4], 300);
  /** Draws whole rows again, which protects nobody but is short. */
  const resampler = (table) => ({
    sample(n, { seed } = {}) {
      const random = createRandom(seed);
      return take(
        table,
        Array.from({ length: n }, () => random.integer(table.rowCount)),
      );
    },
    toJSON: () => save("resampler", 1, table),
  });
  const loadResampler = loaderOf([
    { kind: "resampler", open: (saved) => resampler(restore(saved, "resampler", 1, v.any())) },
  ]);

  it("generates the applicants, and is saved with the population", SLOW, async () => {
    let given;
    const synthesizer = (table, options) => {
      given = [table.columnNames, options.categorical];
      return resampler(table);
    };
    const population = await fitPopulation(real, { ...quick, synthesizer });
    expect(given).toEqual([["year", "(list length)", "(cluster)"], ["(cluster)"]]);
    const loaded = await loadPopulation(JSON.stringify(population), { loaders: [loadResampler] });
    expect(loaded.sample(50).applications.toRows()).toEqual(
      population.sample(50).applications.toRows(),
    );
    expect(loaded.sample(50).applicants.columnNames).toEqual(["applicant", "year"]);
    await expect(loadPopulation(JSON.stringify(population))).rejects.toThrow(/loaders/);
  });

  it("is refused where it breaks its contract, or privacy is asked for", SLOW, async () => {
    const short = await fitPopulation(real, {
      ...quick,
      synthesizer: (table) => ({ sample: () => take(table, [0]) }),
    });
    expect(() => short.sample(5)).toThrow(/gave 1 row, where 5/);
    expect(() => JSON.stringify(short)).toThrow(/needs a toJSON/);
    await expect(
      fitPopulation(real, { privacy: { epsilon: 1, domain: {} }, synthesizer: resampler }),
    ).rejects.toMatchObject({ code: "privacy" });
  });
});

describeShared("a population of a real market", () => {
  it(
    "gives WPI's shares within 2 points and its mean rank within 10%, with and without a cap",
    SLOW,
    async () => {
      const folder = "markets/wpi-2019";
      const real = readMarket(folder);
      const figures = compareFigures(
        real,
        await fitPopulation(real, { privacy: "none" }),
        MARKETS[folder].group,
        5,
      );
      const misses = figures.filter(
        ({ who, measure, gap }) =>
          who === "everyone" && Math.abs(gap) > (measure === "mean rank" ? 10 : 2),
      );
      expect(misses).toEqual([]);
    },
  );
});
