import { createRandom } from "@adm/core";
import { expect, it } from "vitest";
import { auditAllocation } from "../audit/audit-allocation";
import { allocate } from "../rounds/allocate";
import { applyRules } from "../rules/apply-rules";
import {
  choicesOf,
  expectSound,
  run,
  slowMatch,
  smallRound,
  sortedBy,
} from "../rules/rounds.fixture";
import { createMarket } from "./create-market";
import { seeds } from "./markets.fixture";

const quotas = [
  { name: "funded", share: 0.5, eligibility: 'track == "funded"' },
  { name: "open", eligibility: 'track == "fee"' },
];

/** A round in which most choices are listed again, further down, as fee-paying. */
function withTracks(seed) {
  const tables = smallRound(seed);
  const random = createRandom(seed, "tracks");
  const applications = tables.applicants.flatMap(({ applicant }) =>
    tables.applications
      .filter((row) => row.applicant === applicant)
      .flatMap((row) => [
        { ...row, track: "funded" },
        { ...row, track: "fee", rank: row.rank + 3 * random.uniform() },
      ])
      .filter(() => random.uniform() < 0.8)
      .sort((x, y) => x.rank - y.rank)
      .map((row, i) => ({ ...row, rank: i + 1 })),
  );
  return { ...tables, applications };
}

it("lets one list have a program under several tracks", () => {
  for (const seed of seeds(100)) {
    const tables = withTracks(seed);
    if (new Set(tables.applications.map(({ track }) => track)).size < 2) continue;
    const listCap = seed % 2 ? 3 : undefined;
    const choose = ({ seats }, rows) => {
      const best = (track, count) =>
        sortedBy(
          rows.filter((row) => row.track === track),
          ({ score }) => [score],
        ).slice(0, count);
      const funded = best("funded", Math.round(seats / 2));
      return [...funded, ...best("fee", seats - funded.length)];
    };
    const held = slowMatch(tables.programs, choicesOf(tables, listCap), choose);
    const matching = run(tables, { quotas, listCap });
    const terms = (row) => [row?.program ?? null, row?.track ?? null];
    expect(matching.toTable().toRows().map(terms), `seed ${seed}`).toEqual(
      tables.applicants.map(({ applicant }) =>
        terms(held.find((row) => row.applicant === applicant)),
      ),
    );
    expectSound(matching, seed);
  }
});

const programs = [{ program: "law", seats: 2 }];
const row = (applicant, track, rank, score) => ({ applicant, program: "law", track, rank, score });

it("refuses a repeat under the same track, and a mechanism that cannot tell tracks apart", () => {
  const twice = (track) =>
    createMarket({ programs, applications: [row("A", "fee", 1, 1), row("A", track, 2, 1)] });
  expect(() => twice("fee")).toThrow(/program "law" under this track in row 1 too/);
  expect(() => allocate(twice("funded"), { mechanism: "maximize-outcomes" })).toThrow(
    /another track/,
  );
});

it("audits the track too", () => {
  const applications = ["A", "B"].flatMap((id, i) => [
    row(id, "funded", 1, -i),
    row(id, "fee", 2, -i),
  ]);
  const market = applyRules(createMarket({ programs, applications }), { quotas });
  const swapped = [row("A", "fee"), row("B", "funded")];
  expect(auditAllocation(market, swapped).differences.column("cause")).toEqual([
    "passed over",
    "score",
  ]);
  expect(
    auditAllocation(
      market,
      swapped.map(({ applicant, program }) => ({ applicant, program })),
    ).agreement,
  ).toBe(1);
});
