import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { folderWith } from "./command.fixture";
import { writeAll } from "./write-all";

it("leaves the old files as they were if a later one fails", async () => {
  const folder = folderWith({ "a.txt": "old" });
  function* failing() {
    yield "half";
    throw new Error("No more.");
  }
  const files = [
    { name: "a.txt", pieces: () => ["new"] },
    { name: "b.txt", pieces: failing },
  ];
  await expect(writeAll(folder, files)).rejects.toThrow("No more.");
  expect(readdirSync(folder)).toEqual(["a.txt"]);
  expect(readFileSync(join(folder, "a.txt"), "utf8")).toBe("old");
});

it.each(["SIGINT", "SIGTERM"])("leaves nothing behind, not even its folder, after %s", (signal) => {
  const folder = folderWith();
  const script = `import { writeAll } from "./packages/cli/src/command/write-all.ts";
    function* pieces() {
      yield "a person's row";
      process.kill(process.pid, "${signal}");
      for (let row = 0; row < 1e6; row++) yield "another";
    }
    await writeAll(${JSON.stringify(join(folder, "new", "out"))}, [{ name: "placements.csv", pieces }]);`;
  const result = spawnSync(process.execPath, [
    "--import",
    "tsx",
    "--input-type=module",
    "-e",
    script,
  ]);
  expect(result.signal, String(result.stderr)).toBe(signal);
  expect(readdirSync(folder)).toEqual([]);
});
