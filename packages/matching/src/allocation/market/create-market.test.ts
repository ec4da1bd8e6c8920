import { AdmError, parseCsv, toTable } from "@adm/core";
import { describe, expect, it } from "vitest";
import { deferredAcceptance } from "../mechanisms/deferred-acceptance";
import { applyRules } from "../rules/apply-rules";
import { createMarket } from "./create-market";
import { choiceTable } from "./market-tables";
import { marketFrom, placements, smallTables, someQuotas } from "./markets.fixture";
import { resampleMarket } from "./resample";

function fromCsv(files, options?) {
  const tables = Object.entries(files).map(([name, text]) => [
    name,
    parseCsv(text, { name: `${name}.csv` }),
  ]);
  return createMarket(Object.fromEntries(tables), options);
}

function errorOf(run) {
  try {
    run();
  } catch (error) {
    expect(error).toBeInstanceOf(AdmError);
    return error;
  }
  throw new Error("Nothing was thrown.");
}

const programs = "program,seats\nlaw,1\nart,1";
const header = "applicant,program,rank,score\n";

describe("bad input", () => {
  it("is listed together, with file, column, row and value", () => {
    const { faults, message } = errorOf(() =>
      fromCsv({
        programs: "program,seats\nlaw,-1\nart,1.5\nlaw,2\nmusic,\nmath,many",
        applicants: "applicant\nAna\nBo\nAna",
        applications: `${header}Ana,lwa,1,5\nCy,art,1,5\nBo,art,1,high\nBo,art,2,5\nBo,music,2,Inf\n,art,1,5\nAna,art,0,5`,
      }),
    );
    expect(
      faults.map(({ file, column, row, value }) => `${file} ${column} ${row} ${value}`).sort(),
    ).toEqual([
      "applicants.csv applicant 4 Ana",
      "applications.csv applicant 3 Cy",
      "applications.csv applicant 7 null",
      "applications.csv program 2 lwa",
      "applications.csv program 5 art",
      "applications.csv rank 6 2",
      "applications.csv rank 8 0",
      "applications.csv score 4 high",
      "applications.csv score 6 Inf",
      "programs.csv program 4 law",
      "programs.csv seats 2 -1",
      "programs.csv seats 3 1.5",
      "programs.csv seats 5 null",
      "programs.csv seats 6 many",
    ]);
    expect(message).toContain(
      'applications.csv, column "program", row 2: "lwa" is not in programs.csv.',
    );
    expect(message).toContain('row 6: applicant "Bo" has rank 2 in row 5 too.');
  });

  it("names every missing column, and never takes a missing score for a lottery", () => {
    const { code, message } = errorOf(() =>
      fromCsv({
        programs: "program,seat\nlaw,1",
        applications: "applicant,program,rank,scor\nA,law,1,1",
      }),
    );
    expect(code).toBe("unknown-column");
    expect(message).toMatch(
      /programs.csv, column "seats".*Did you mean "seat".*\n.*applications.csv, column "score".*scores: "none"/,
    );
  });

  it("names a missing or misspelt table", () => {
    expect(() => createMarket({ programs: [] })).toThrow(/"applications": this is required/);
    expect(() => createMarket({ programs: [], applications: [], aplicants: [] })).toThrow(
      /Did you mean "applicants"/,
    );
  });

  it("is refused past the row limit", () => {
    const many = new Uint8Array(1_000_001);
    expect(
      errorOf(() => createMarket({ programs: { program: many, seats: many }, applications: [] }))
        .code,
    ).toBe("limit-exceeded");
  });
});

describe("ordinary input", () => {
  it("has headers in any case, and ids that are text", () => {
    const market = fromCsv({
      programs: "Program,SEATS\n007,1\n7,1",
      applications:
        "APPLICANT,Program,Rank,Score\n1234567890123456789,007,1,1\n1234567890123456788,7,1,1",
    });
    expect(placements(deferredAcceptance(market))).toEqual({
      "1234567890123456789": "007",
      "1234567890123456788": "7",
    });
  });

  it("keeps stated ranks that have gaps, in any row order", () => {
    const market = fromCsv({ programs, applications: `${header}A,art,5,1\nB,law,1,2\nA,law,2,1` });
    expect(deferredAcceptance(market).toTable().toRows()[0]).toEqual({
      applicant: "A",
      program: "art",
      rank: 5,
      score: 1,
    });
  });

  it("places neither those whom a program leaves unranked nor those who did not list it, and counts both", () => {
    const market = fromCsv({
      programs: "program,seats\nlaw,3",
      applications: `${header}A,law,1,\nB,law,,9\nC,law,1,1`,
    });
    const matching = deferredAcceptance(market);
    expect(placements(matching)).toEqual({ A: null, B: null, C: "law" });
    expect(String(matching)).toMatch(/1 choice ineligible.*\n1 row left out for having no rank/);
  });

  it("can ask for a pure lottery", () => {
    const market = fromCsv(
      { programs, applications: "applicant,program,rank\nA,law,1\nB,law,1" },
      { scores: "none" },
    );
    expect(String(deferredAcceptance(market))).toMatch(
      /1 of 2 applicants placed.*\n1 seat decided by lottery/,
    );
  });

  it("can be empty, and can mark trimmed lists", () => {
    const market = createMarket(
      { programs: [], applications: [], applicants: [{ applicant: "A" }] },
      { listsTrimmed: true },
    );
    expect(String(deferredAcceptance(market))).toMatch(
      /0 of 1 applicant placed.*\n.*first choices are overstated/,
    );
  });

  it("gives the same market from rows and columns, leaves them unchanged, and clones", () => {
    const tables = smallTables(5, { applicants: 40 });
    const table = toTable(tables.applications.toReversed());
    const applications = Object.fromEntries(
      table.columnNames.map((name) => [name, table.column(name)]),
    );
    const before = structuredClone(applications);
    const run = (market) => placements(deferredAcceptance(applyRules(market, someQuotas(1))));
    expect(run(structuredClone(createMarket({ ...tables, applications })))).toEqual(
      run(createMarket(tables)),
    );
    expect(applications).toEqual(before);
  });
});

it("resamples applicants with their lists, columns and quotas", () => {
  const tables = smallTables(8, { applicants: 30 });
  const picks = Int32Array.from(tables.applicants, (_, a) => (a * a) % tables.applicants.length);
  const copies = (rows) =>
    [...picks].flatMap((a, i) =>
      rows.filter((row) => row.applicant === `A${a}`).map((row) => ({ ...row, applicant: i })),
    );
  const rebuilt = createMarket({
    programs: tables.programs,
    applicants: copies(tables.applicants),
    applications: copies(tables.applications),
  });
  const rules = someQuotas(2);
  const market = createMarket(tables);
  const expected = applyRules(rebuilt, rules);
  for (const resampled of [
    applyRules(resampleMarket(market, picks), rules),
    resampleMarket(applyRules(market, rules), picks),
  ]) {
    expect(resampled).toMatchObject({
      listStart: expected.listStart,
      program: expected.program,
      quotas: expected.quotas,
    });
    expect(new Set(resampled.applicantIds).size).toBe(picks.length);
  }
  expect(() => resampleMarket(market, Int32Array.of(99))).toThrow(/99 is outside/);
});

it("joins the three tables for each choice", () => {
  const market = marketFrom({ law: 1, art: 2 }, { A: { art: 5, law: 6 } }, { A: { age: 19 } });
  expect(choiceTable(market).toRows()).toEqual([
    { applicant: "A", program: "art", rank: 1, score: 5, age: 19, seats: 2 },
    { applicant: "A", program: "law", rank: 2, score: 6, age: 19, seats: 1 },
  ]);
});
