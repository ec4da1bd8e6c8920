import { normalCdf } from "@adm/core/numeric";
import { expect, it } from "vitest";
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
  const { curves } = admissionBeliefs(history, { cutoff: "last" });
  expect(curves.uncertainty).toBeCloseTo(Math.sqrt(0.5 * 1.5), 12);
});

it("names bad ranks and programs without a history", () => {
  const history = { program: ["law", "art"], last: [10, 0] };
  expect(() => admissionBeliefs(history, { cutoff: "last" })).toThrow(/"last", row 2.*above 0/);
  expect(() => admissionBeliefs(history, {})).toThrow(/either "cutoff"/);
  const beliefs = admissionBeliefs({ program: ["law"], last: [10] }, { cutoff: "last" });
  expect(() => chances(beliefs, "lav", 1)).toThrow(/no history of "lav".*Did you mean "law"/);
});
