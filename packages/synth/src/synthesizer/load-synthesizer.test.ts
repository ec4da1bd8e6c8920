import { AdmError } from "@adm/core";
import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import {
  expectOnlyAdmErrors,
  expectShortenedRefused,
} from "../../../../scripts/testing/damage.fixture";
import { loadSynthesizer } from "./load-synthesizer";

describe.each([
  [
    "trees",
    "generated-1,male,school 2,west,3.7,2,39,,20,0,2004-12-30 | generated-2,male,school 3,north,3.58,4,39.8,,50,30,2006-05-03",
  ],
  ["ctgan", "generated-1,female,4.38,52 | generated-2,female,4.09,40"],
  ["marginal", "generated-1,male,school 0,north,3.4 | generated-2,female,school 9,north,4.5"],
])("a saved %s synthesizer of format 1, fitted to generated pupils", (method, rows) => {
  const text = readFileSync(new URL(`fixtures/${method}-1.json`, import.meta.url), "utf8");

  it("opens to the rows that it gave when it was saved, and saves again", async () => {
    const synthesizer = await loadSynthesizer(text);
    expect(
      synthesizer
        .sample(2)
        .toRows()
        .map((row) => Object.values(row).join())
        .join(" | "),
    ).toBe(rows);
    expect(synthesizer.toJSON().content).toMatchObject(JSON.parse(text).content);
  });

  it.each([1, 2])("is refused in format %d with a part of its model missing", async (format) => {
    const saved = format === 1 ? JSON.parse(text) : (await loadSynthesizer(text)).toJSON();
    const { model } = saved.content;
    (model.factors ?? model.layers ?? model).pop();
    await expect(loadSynthesizer(saved)).rejects.toMatchObject({ code: "invalid-saved" });
  });

  it("is refused in format 2 with any one list shortened", async () => {
    const copies = [];
    expectShortenedRefused(
      (await loadSynthesizer(text)).toJSON(),
      (copy) => void copies.push(copy),
    );
    for (const copy of copies.slice(1))
      await expect(loadSynthesizer(copy)).rejects.toMatchObject({ code: "invalid-saved" });
  });

  it("gives only AdmErrors when it is damaged", async () => {
    const damaged = [];
    expectOnlyAdmErrors(JSON.parse(text), (copy) => damaged.push(copy), 250);
    for (const copy of damaged) {
      await loadSynthesizer(copy)
        .then((synthesizer) => `${synthesizer}${synthesizer.sample(3)}`)
        .catch((error) => expect(error, error.stack).toBeInstanceOf(AdmError));
    }
  });
});

it("opens a synthesizer of format 2, with its dates", async () => {
  const synthesizer = await loadSynthesizer(
    readFileSync(new URL("fixtures/trees-2.json", import.meta.url)),
  );
  expect([...synthesizer.sample(2).column("born")]).toEqual([20041002, 20040501]);
});
