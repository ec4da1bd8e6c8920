import { normalCdf } from "@adm/core/numeric";
import { expect, it } from "vitest";
import { createMarket } from "../../allocation/market/create-market";
import { deferredAcceptance } from "../../allocation/mechanisms/deferred-acceptance";
import { strategicLists } from "../strategy/strategic-lists";
import { admissionBeliefs } from "./beliefs";

const chances = (beliefs, programs, ranks) => [
  ...beliefs.chances({ programs, ranks }).column("chance"),
];

it("gives the share of earlier admits who ranked no better", () => {
  const history = { program: ["a", "a", "a", "a", "b", "b"], rank: [40, 10, 30, 20, 5, null] };
  const beliefs = admissionBeliefs(history, { admitted: "rank", uncertainty: 0 });
  expect(chances(beliefs, "a", [1, 10, 11, 30, 40, 41])).toEqual([1, 1, 0.75, 0.5, 0.25, 0]);
  expect(chances(beliefs, "b", [1, 9000])).toEqual([1, 0.5]);
  const blurred = chances(admissionBeliefs(history, { admitted: "rank" }), "a", 25)[0];
  const parts = [10, 20, 30, 40].map((rank) => normalCdf(Math.log(rank / 25) / 0.2) / 4);
  expect(blurred).toBeCloseTo(
    parts.reduce((a, b) => a + b),
    5,
  );
});

it("gives the chance that a log-normal cutoff reaches the rank", () => {
  const history = { program: ["a", "b", "c", "c"], last: [1000, null, 100, null] };
  const beliefs = admissionBeliefs(history, { cutoff: "last", uncertainty: 0.3 });
  const ranks = [1, 600, 1000, 1234, 3000, 90_000];
  chances(beliefs, "a", ranks).forEach((chance, k) =>
    expect(Math.abs(chance - normalCdf(Math.log(1000 / ranks[k]) / 0.3))).toBeLessThan(1e-6),
  );
  expect(chances(beliefs, ["b", "c"], 90_000)).toEqual([1, 0.5]);
  const sure = admissionBeliefs(history, { cutoff: "last", uncertainty: 0 });
  expect(chances(sure, "a", [999, 1000, 1001])).toEqual([1, 1, 0]);
});

it("learns the uncertainty from several years", () => {
  const history = { program: ["a", "a", "b"], last: [100, 100 * Math.E, 7] };
  const { curves } = admissionBeliefs(history, { cutoff: "last", first: "lowest" });
  expect(curves.uncertainty).toBeCloseTo(Math.sqrt(0.5 * 1.5), 12);
});

it("names bad ranks and programs without a history", () => {
  const history = { program: ["law", "art"], last: [10, 0] };
  expect(() => admissionBeliefs(history, { cutoff: "last" })).toThrow(/"last", row 2.*above 0/);
  expect(() => admissionBeliefs(history, {})).toThrow(/either "cutoff"/);
  const beliefs = admissionBeliefs({ program: ["law"], last: [10] }, { cutoff: "last" });
  expect(() => chances(beliefs, "lav", 1)).toThrow(/no history of "lav".*Did you mean "law"/);
});

it("reads a matching's cutoffs as scores, and only when told to", async () => {
  const cohort = {
    programs: { program: ["law", "shut", "art"], seats: [1, 0, 5] },
    applications: { applicant: ["a", "b"], program: ["law", "law"], rank: [1, 1], score: [9, 5] },
  };
  const cutoffs = deferredAcceptance(createMarket(cohort)).cutoffs();
  expect(() => admissionBeliefs(cutoffs, { cutoff: "cutoff" })).toThrow(/scores or national ranks/);
  const options = { cutoff: "cutoff", first: "highest" };
  expect(() => admissionBeliefs(cutoffs, options)).toThrow(/give the "uncertainty" of a score/);
  const beliefs = admissionBeliefs(cutoffs, { ...options, uncertainty: 2 });
  const at = (programs) => [...beliefs.chances({ scores: [5, 9, 10], programs }).column("chance")];
  at("law").forEach((chance, k) => expect(chance).toBeCloseTo(normalCdf([-2, 0, 0.5][k]), 5));
  expect([at("shut"), at("art")]).toEqual([
    [0, 0, 0],
    [1, 1, 1],
  ]);
  expect(() => beliefs.chances({ ranks: 5 })).toThrow(/about scores, not ranks/);
  await expect(strategicLists(cohort, { caps: 1, utilities: () => 1, beliefs })).rejects.toThrow(
    /about ranks, not scores/,
  );
});

it("refuses other columns that look like scores, and cutoffs of several quotas", () => {
  const program = ["a", "a"];
  for (const [name, values] of [
    ["last", [8.25, 7]],
    ["minScore", [650, 700]],
    ["Points", [50, 51]],
  ])
    for (const kind of ["cutoff", "admitted"])
      expect(() => admissionBeliefs({ program, [name]: values }, { [kind]: name })).toThrow(
        /"highest"/,
      );
  const history = { program, quota: ["open", "rural"], rank: [5, 90] };
  expect(() => admissionBeliefs(history, { cutoff: "rank" })).toThrow(/several quotas/);
});

it("can doubt a cutoff by the same number of ranks throughout", () => {
  const options = { cutoff: "last", scale: "linear", uncertainty: 50 };
  const beliefs = admissionBeliefs({ program: ["a"], last: [100] }, options);
  expect(chances(beliefs, "a", 175)[0]).toBeCloseTo(normalCdf(-1.5), 5);
});
