import * as v from "valibot";
import { expect, it } from "vitest";
import { toTable } from "../table/data";
import { restore, save } from "./saved";

const trip = (content) =>
  restore(JSON.stringify(save("thing", 1, content)), "thing", 1, v.unknown());

it("carries what JSON cannot", () => {
  const content = {
    numbers: [NaN, -Infinity, -0, 0.1],
    typed: Float32Array.of(1.5, NaN),
    text: "NaN",
    own: { $: "number", value: "1" },
  };
  expect(trip(content)).toEqual(content);
  const table = toTable({ id: ["007", null], x: [Infinity, null] });
  expect(trip(table).toRows()).toEqual(table.toRows());
});

it("says what is wrong with a file", () => {
  expect(() => restore("{", "thing", 1, v.unknown())).toThrow("not JSON");
  expect(() => restore(save("other", 1, 0), "thing", 1, v.unknown())).toThrow(
    'This is a saved "other"',
  );
  expect(() => restore(save("thing", 2, 0), "thing", 1, v.unknown())).toThrow("Upgrade adm");
  expect(() =>
    restore(save("thing", 1, { n: "x" }), "thing", 1, v.object({ n: v.number() })),
  ).toThrow('"n": expected number');
});
