import { createRandom, toTable } from "@adm/core";
import { columnOf, restore, save } from "@adm/core/authoring";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { growTree } from "./grow-tree";
import { RankSorter } from "./rank-sorter";
import { leavesOf, treeSchema } from "./tree";

const column = (cells) => columnOf(toTable({ cells }), "cells");
const groupsOf = (leaves, cells) =>
  [...new Set(leaves)].map((leaf) => cells.filter((_, row) => leaves[row] === leaf));
const sum = (cells) => cells.reduce((a, b) => a + b, 0);
const squaredError = (cells) => sum(cells.map((y) => (y - sum(cells) / cells.length) ** 2));
const gini = (cells) =>
  sum(cells.map((y) => 1 - cells.filter((z) => z === y).length / cells.length));

describe("growTree", () => {
  it.each([
    ["squared error", fc.integer({ min: -9, max: 9 }), squaredError],
    ["Gini impurity", fc.constantFrom("a", "b", "c", "d"), gini],
  ])("finds the split of least %s that brute force finds", (_, outcome, loss) => {
    const row = fc.tuple(fc.integer({ min: 0, max: 40 }), fc.integer({ min: 0, max: 3 }), outcome);
    const property = fc.property(
      fc.array(row, { minLength: 1, maxLength: 60, size: "max" }),
      (rows) => {
        const [a, b, y] = [0, 1, 2].map((j) => rows.map((cells) => cells[j]));
        const inputs = [column(a), column(b)];
        const tree = growTree(inputs, column(y), { maxDepth: 1, minLeafSize: 3 });
        const splits = [a, b].flatMap((x) =>
          x.map((cut) =>
            groupsOf(
              x.map((each) => each > cut),
              y,
            ),
          ),
        );
        const allowed = splits.filter((sides) => sides.every((side) => side.length >= 3));
        const least = Math.min(loss(y), ...allowed.map((sides) => sum(sides.map(loss))));
        expect(sum(groupsOf(leavesOf(tree, inputs, y.length), y).map(loss))).toBeCloseTo(least, 8);
      },
    );
    fc.assert(property, { seed: 1, numRuns: 60 });
  });

  it("recovers a 30-class column that is constant within 300 schools", () => {
    const random = createRandom(3);
    const school = Array.from({ length: 6000 }, () => random.integer(300));
    const region = school.map((each) => `r${each % 30}`);
    const inputs = [column(school.map((each) => `s${each}`))];
    const tree = growTree(inputs, column(region));
    const groups = groupsOf(leavesOf(tree, inputs, 6000), region);
    expect(groups.map((cells) => new Set(cells).size)).toEqual(Array(30).fill(1));
  });

  it("parts missing inputs from the others, and leaves out rows of weight 0", () => {
    const inputs = [column([NaN, NaN, -5, 7, 7]), column(["a", "a", "a", null, "a"])];
    const weights = Float64Array.of(1, 1, 1, 1, 0);
    const tree = growTree(inputs, column([1, 1, 2, 3, NaN]), { minLeafSize: 1, weights });
    expect(groupsOf(leavesOf(tree, inputs, 4), [1, 1, 2, 3])).toEqual([[1, 1], [2], [3]]);
  });

  it("refuses a missing outcome, and a saved tree that loops", () => {
    expect(() => growTree([], column([1, NaN]))).toThrow(/row 2/);
    const tree = growTree([column([1, 2])], column([1, 2]), { minLeafSize: 1 });
    const reopen = (content) => restore(save("tree", 1, content), "tree", 1, treeSchema());
    expect(reopen(tree)).toEqual(tree);
    expect(() => reopen({ ...tree, next: Int32Array.of(0, 0, 1) })).toThrow(/do not fit/);
  });
});

it("RankSorter sorts distinct ranks", () => {
  const sorter = new RankSorter(5000);
  const lists = fc.uniqueArray(fc.integer({ min: 0, max: 4999 }), { maxLength: 400, size: "max" });
  const property = fc.property(lists, (list) => {
    const ranks = new Int32Array(list.length);
    for (const rank of list) sorter.add(rank);
    sorter.readInOrder(ranks, 5000);
    expect(ranks).toEqual(Int32Array.from(list).sort());
  });
  fc.assert(property, { seed: 1 });
});
