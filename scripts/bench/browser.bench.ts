// Chromium beside Node.
import { buildSync } from "esbuild";
import type { Page } from "playwright-core";
import { launchChromium } from "../testing/browser";
import { timeCalls } from "./browser-calls";
import { recordRace } from "./harness";

async function raceNode(page: Page): Promise<void> {
  const [bundle] = buildSync({
    entryPoints: ["scripts/bench/browser-calls.ts"],
    tsconfigRaw: {},
    bundle: true,
    globalName: "calls",
    write: false,
    logLevel: "error",
  }).outputFiles;
  await page.addScriptTag({ content: bundle.text });
  for (const [size, rounds] of [
    [3000, 3],
    [60_000, 2],
  ]) {
    const inNode = await timeCalls(size, rounds);
    const inChromium = await page.evaluate<typeof inNode>(`calls.timeCalls(${size}, ${rounds})`);
    inChromium.forEach(([feature, form, seconds], i) => {
      const input = `${size.toLocaleString("en-US")} applicants, ${form}, Chromium`;
      recordRace(feature, input, seconds, { name: "adm in Node", value: inNode[i][2] });
    });
  }
}

const browser = await launchChromium();
try {
  await raceNode(await browser.newPage());
} finally {
  await browser.close();
}
