// Chromium beside Node, and how soon the playground shows an edit.
import { buildSync } from "esbuild";
import type { Page } from "playwright-core";
import { servePlayground } from "../docs/playground";
import { launchChromium } from "../testing/browser";
import { timeCalls } from "./browser-calls";
import { record, recordRace, scratchFolder } from "./harness";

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

/** Types a rule, and gives the seconds until the frame that shows its result. It runs in the page. */
const EDIT = `async (rule) => {
  const [field, result] = ["score", "result"].map((id) => document.getElementById(id));
  const began = performance.now();
  field.value = rule;
  field.dispatchEvent(new Event("input", { bubbles: true }));
  await new Promise((done) => new MutationObserver(done).observe(result, { attributes: true }));
  await new Promise(requestAnimationFrame);
  if (document.getElementById("error").textContent) throw new Error("The edit failed.");
  return (performance.now() - began) / 1000;
}`;

async function timeEdits(page: Page): Promise<void> {
  const { url, server } = await servePlayground(scratchFolder("playground"));
  await page.goto(url);
  await page.selectOption("#preset", "norway");
  await page.waitForSelector('#headline:has-text("180,000")', { timeout: 120_000 });
  await page.waitForSelector('#result[aria-busy="false"]');
  const times: number[] = [];
  for (let points = 3; points < 18; points++) {
    const rule = `10 * gpa + sciencePoints + ${points / 4} * (income == "low")`;
    times.push(await page.evaluate<number>(`(${EDIT})(${JSON.stringify(rule)})`));
  }
  times.sort((a, b) => a - b);
  for (const [which, value] of [
    ["median", times[7]],
    ["slowest", times[14]],
  ] as const) {
    const target = { aim: "under 250 ms", met: value < 0.25 };
    record({
      feature: "Playground, from an edit to its result",
      input: `180,000 applicants, ${which} of 15 edits`,
      value,
      target,
    });
  }
  await server.close();
}

const browser = await launchChromium();
try {
  await timeEdits(await browser.newPage());
  await raceNode(await browser.newPage());
} finally {
  await browser.close();
}
