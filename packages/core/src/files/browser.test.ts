import { fileURLToPath } from "node:url";
import { tableFromArrays, tableToIPC } from "@uwdata/flechette";
import { buildSync } from "esbuild";
import { writeXlsx } from "hucre/xlsx";
import { parquetWriteBuffer } from "hyparquet-writer";
import { expect, it } from "vitest";
import { chromiumPath, launchChromium } from "../../../../scripts/testing/browser";
import { describeNeeding } from "../../../../scripts/testing/needs.fixture";

const root = fileURLToPath(new URL("../../../..", import.meta.url));
const PAGE = `import { readTable } from "@adm/core/files";
  globalThis.read = async (bytes) => (await readTable(new Blob([Uint8Array.from(bytes)]))).toRows();`;

/** A Zstandard frame that holds fewer than 256 bytes as they are, in one raw block. */
const zstd = (bytes) =>
  Uint8Array.of(
    0x28,
    0xb5,
    0x2f,
    0xfd,
    0x20,
    bytes.length,
    (8 * bytes.length + 1) % 256,
    bytes.length >> 5,
    0,
    ...bytes,
  );

describeNeeding("Chromium", Boolean(chromiumPath), "a browser", () => {
  it("reads every format", { timeout: 60_000 }, async () => {
    const columnData = [
      { name: "id", data: ["Å1"] },
      { name: "gpa", data: [7.5] },
    ];
    const files = [
      Buffer.from("\ufeffid;gpa\nÅ1;7,5", "utf16le"),
      await writeXlsx({
        sheets: [
          {
            name: "S",
            rows: [
              ["id", "gpa"],
              ["Å1", 7.5],
            ],
          },
        ],
      }),
      parquetWriteBuffer({ columnData }),
      parquetWriteBuffer({ columnData, codec: "ZSTD", compressors: { ZSTD: zstd } }),
      tableToIPC(tableFromArrays({ id: ["Å1"], gpa: [7.5] }), {}),
    ];
    const options = {
      stdin: { contents: PAGE, resolveDir: root },
      tsconfig: `${root}/tsconfig.json`,
    };
    const [script] = buildSync({ ...options, bundle: true, write: false }).outputFiles;
    const browser = await launchChromium();
    try {
      const page = await browser.newPage();
      await page.addScriptTag({ content: script.text });
      for (const file of files) {
        const rows = await page.evaluate(`read([${new Uint8Array(file).join()}])`);
        expect(rows).toEqual([{ id: "Å1", gpa: 7.5 }]);
      }
    } finally {
      await browser.close();
    }
  });
});
