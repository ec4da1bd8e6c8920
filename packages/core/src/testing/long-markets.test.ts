import { expect, it } from "vitest";
import { bestStable, canImprove } from "./long-markets";
import { firstBlockingPair, smallSketch } from "./small-markets";

/** Every allocation within the seats that admits only eligible applicants. */
function allAllocations({ programs, applicants }) {
  let partial = [{ positions: [], free: programs.map(({ seats }) => seats) }];
  for (const { list } of applicants) {
    partial = partial.flatMap(({ positions, free }) => [
      ...list.flatMap(([p, score], i) =>
        free[p] > 0 && !Number.isNaN(score)
          ? [{ positions: [...positions, i], free: free.with(p, free[p] - 1) }]
          : [],
      ),
      { positions: [...positions, list.length], free },
    ]);
  }
  return partial.map(({ positions }) => positions);
}

it("the kit's own answers agree with brute force", () => {
  for (let index = 0; index < 150; index++) {
    const sketch = smallSketch(index, false);
    const all = allAllocations(sketch);
    const stable = all.filter((each) => !firstBlockingPair(sketch, each));
    expect(bestStable(sketch)).toEqual(
      sketch.applicants.map((_, a) => Math.min(...stable.map((each) => each[a]))),
    );
    const dominated = (got) =>
      all.some((other) => other !== got && other.every((at, a) => at <= got[a]));
    expect(all.map((each) => canImprove(sketch, each))).toEqual(all.map(dominated));
  }
});
