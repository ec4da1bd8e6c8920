// How soon the playground shows an edit.
import type { Page } from "playwright-core";
import { record } from "../../../scripts/bench/harness";
import { launchChromium } from "../../../scripts/testing/browser";
import { servePlayground } from "../../../scripts/testing/playground";

/** Types a rule, and gives the seconds until the frame that shows its result. It runs in the page. */
const EDIT = `async (rule) => {
  const [field, result] = ["p1.score", "result"].map((id) => document.getElementById(id));
  const began = performance.now();
  field.value = rule;
  field.dispatchEvent(new Event("input", { bubbles: true }));
  await new Promise((done) => {
    const check = () => result.ariaBusy === "false" && done();
    new MutationObserver(check).observe(result, { attributes: true });
  });
  await new Promise(requestAnimationFrame);
  if (document.querySelector(".fault")) throw new Error("The edit failed.");
  return (performance.now() - began) / 1000;
}`;

async function timeEdits(page: Page, url: string): Promise<void> {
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
}

const [{ url, server }, browser] = await Promise.all([servePlayground(), launchChromium()]);
try {
  await timeEdits(await browser.newPage(), url);
} finally {
  server.kill();
  await browser.close();
}
