import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";
import { afterAll, beforeAll, expect, it } from "vitest";
import { chromiumPath, launchChromium } from "../../../../scripts/testing/browser";
import { describeNeeding } from "../../../../scripts/testing/needs.fixture";

const root = fileURLToPath(new URL("../../../..", import.meta.url));

function bundle(contents) {
  const options = { stdin: { contents, resolveDir: root }, tsconfig: `${root}/tsconfig.json` };
  return buildSync({ ...options, bundle: true, write: false }).outputFiles[0].text;
}

const WORKER = `import { serveTasks } from "@adm/core/web-workers";
  serveTasks({ tasks: () => import("./scripts/testing/executor-tasks.mjs") });`;
const PAGE = `import { inProcess, toTable } from "@adm/core";
  import { webWorkers } from "@adm/core/web-workers";
  import * as tasks from "./scripts/testing/executor-tasks.mjs";
  globalThis.poolOn = (script) =>
    webWorkers(() => new Worker(URL.createObjectURL(new Blob([script]))), { workers: 2 });
  globalThis.collect = async (executor = inProcess, name, input, count, signal, module = "tasks") => {
    const job = { task: tasks[name], reference: { module, export: name }, input, count };
    const results = [];
    try {
      for await (const result of executor.run(job, { signal }))
        results.push(result.values ? [new Uint8Array(result.values.buffer), result.isTable, result.names].join() : result);
    } catch (error) {
      results.push(error.code + ": " + error.message);
    }
    return results;
  };
  const reference = { module: "tasks", export: "linearModel", input: { slope: 3 } };
  globalThis.input = {
    table: toTable({ x: [1, 2, 4] }),
    model: { ...tasks.linearModel(reference.input), reference },
    scale: Object.assign((x) => x / 2, { reference: { module: "tasks", export: "halve" } }),
  };`;

describeNeeding("Chromium", Boolean(chromiumPath), "Web Workers", () => {
  let browser, page;
  beforeAll(async () => {
    browser = await launchChromium();
    page = await browser.newPage();
    await page.addScriptTag({ content: bundle(PAGE) });
    await page.evaluate(
      (script) => void (globalThis.pool = globalThis.poolOn(script)),
      bundle(WORKER),
    );
  });
  afterAll(() => browser.close());

  it("give the bits of running in process", async () => {
    const results = await page.evaluate('collect(pool, "draws", input, 500)');
    expect(results).toHaveLength(500);
    expect(results).toEqual(await page.evaluate('collect(undefined, "draws", input, 500)'));
  });

  it("are cancelled in mid-replicate, and carry errors back from the next job", async () => {
    const hung = await page.evaluate(
      'collect(pool, "failing", { at: 0, how: "hang" }, 3, AbortSignal.timeout(300))',
    );
    expect(hung).toEqual([expect.stringMatching(/^cancelled/)]);
    expect(await page.evaluate('collect(pool, "failing", { at: 2 }, 5)')).toEqual([
      0,
      1,
      "not-converged: No luck.",
    ]);
  });

  it("name a module that their script lacks, and a script that fails", async () => {
    const lacking = await page.evaluate('collect(pool, "failing", {}, 1, undefined, "other")');
    expect(lacking).toEqual([expect.stringContaining('not started with the module "other"')]);
    const broken = await page.evaluate(`collect(poolOn("throw Error('typo')"), "failing", {}, 1)`);
    expect(broken).toEqual([expect.stringMatching(/^executor: A worker stopped.*typo/)]);
  });
});
