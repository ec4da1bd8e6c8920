import * as Plot from "@observablehq/plot";
import { expect, it } from "vitest";
import { figure } from "./figure";

const hostile = '</svg><script>alert("x")</script> & co';
const rows = [
  { name: hostile, share: 0.4 },
  { name: "b", share: 0.6 },
];
const drawn = figure({
  title: hostile,
  caption: hostile,
  plot: {
    color: { legend: true },
    marks: [
      Plot.barX(rows, { x: "share", y: "name", fill: "name", title: "name", ariaLabel: "name" }),
    ],
  },
});

it("keeps users' text as text in labels, legend, titles and attributes", () => {
  expect(drawn.html).not.toContain("<script");
  expect(drawn.svg).toContain("&lt;script&gt;");
  expect(drawn.svg).not.toMatch(/&(?!(amp|lt|gt|quot|#39);)/);
});

it("draws a bar and a legend swatch for each category", () => {
  expect(drawn.svg.match(/<rect/g)).toHaveLength(4);
  expect(drawn.svg).toContain('viewBox="0 0 640');
});
