import { parseHTML } from "linkedom";
import { expect, it } from "vitest";
import { plotOfferedRanks } from "./plot-offers";

it("draws each group's offers as shares of that group, without the unplaced or negative counts", () => {
  const counts = {
    gender: ["f", "f", "f", "m", "m", "m"],
    rank: [1, 2, null, 1, 2, 3],
    count: [300, 100, 900, 10, 10, -4],
  };
  const { document } = parseHTML(plotOfferedRanks(counts, { by: "gender" }).html);
  const heights = [...document.querySelectorAll('[aria-label="bar"] rect')].map((bar) =>
    Number(bar.getAttribute("height")),
  );
  const shares = heights.map((height) => Math.round((75 * height) / heights[0]));
  expect(shares).toEqual([75, 50, 25, 50, 0]);
});
