import { createRandom } from "@adm/core";
import { expect, it } from "vitest";
import { Urn } from "./urn";

it.each([[[5, 3, 2]], [[1e9, 3, 1]]])(
  "draws Plackett-Luce lists from the weights %j",
  (weights) => {
    const urn = new Urn(3);
    urn.weights.set(weights);
    urn.prepare();
    const random = createRandom(1);
    const list = new Int32Array(3);
    let hits = 0;
    for (let draw = 0; draw < 20_000; draw++) {
      urn.draw(random, list, 0, 3);
      if (list.join() === "0,1,2") hits++;
    }
    const [a, b, c] = weights;
    expect(Math.abs(hits / 20_000 - (a / (a + b + c)) * (b / (b + c)))).toBeLessThan(0.01);
  },
);

it("finds the same item by a search, when newly filled, as by the guide that later draws use", () => {
  const random = createRandom(2);
  const weights = Array.from({ length: 333 }, (_, j) => (j % 7 ? random.exponential() ** 4 : 0));
  const [fresh, used] = [true, false].map((refills) => {
    const urn = new Urn(weights.length);
    urn.weights.set(weights);
    const draws = createRandom(3);
    const out = new Int32Array(5000);
    for (let at = 0; at < out.length; at++) {
      if (refills || at === 0) urn.prepare();
      urn.draw(draws, out, at, at + 1);
    }
    return out;
  });
  expect(fresh).toEqual(used);
  expect(fresh.every((item) => weights[item] > 0)).toBe(true);
});
