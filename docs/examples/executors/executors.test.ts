import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { promisify } from "node:util";
import { buildSync } from "esbuild";
import { expect, it, onTestFinished } from "vitest";
import { chromiumPath, launchChromium } from "../../../scripts/testing/browser";
import { describeNeeding } from "../../../scripts/testing/needs.fixture";
import { freePort, hasRedis, kill, OwnRedis } from "../../../scripts/testing/redis";

const FOLDER = "docs/examples/executors";

describeNeeding("redis-server", hasRedis, "the queue's example", () => {
  it("runs on the built packages", async () => {
    const server = await new OwnRedis(await freePort()).start();
    onTestFinished(() => server.remove());
    const env = { ...process.env, TSX_TSCONFIG_PATH: "tsconfig.base.json" };
    const command = (name) => [
      process.execPath,
      ["--import", "tsx", `${FOLDER}/${name}`, server.url],
      { env },
    ];
    const worker = spawn(...command("queue-worker.ts"));
    onTestFinished(() => kill(worker));
    const { stdout } = await promisify(execFile)(...command("queue-study.ts"));
    expect(stdout).toContain("gradesOnly");
  });
});

describeNeeding("Chromium", Boolean(chromiumPath), "the Web Workers' example", () => {
  it("runs on the built packages", async () => {
    const entryPoints = [`${FOLDER}/page.ts`, `${FOLDER}/worker.ts`];
    const { outputFiles } = buildSync({
      entryPoints,
      tsconfigRaw: {},
      bundle: true,
      format: "esm",
      outdir: "out",
      write: false,
    });
    const server = createServer(({ url }, response) => {
      const script = outputFiles.find(({ path }) => path.endsWith(url));
      response.setHeader("content-type", script ? "text/javascript" : "text/html");
      response.end(script?.text ?? '<body><script type="module" src="page.js"></script>');
    }).listen(0, "127.0.0.1");
    await once(server, "listening");
    const browser = await launchChromium();
    onTestFinished(() => browser.close().then(() => void server.close()));
    const page = await browser.newPage();
    await page.goto(`http://127.0.0.1:${server.address().port}/`);
    await expect.poll(() => page.textContent("body"), { timeout: 120_000 }).toContain("20 trees");
  });
});
