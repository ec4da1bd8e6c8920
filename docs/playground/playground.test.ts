import { readFileSync } from "node:fs";
import axe from "axe-core";
import { afterAll, beforeAll, expect, it } from "vitest";
import { servePlayground } from "../../scripts/docs/playground";
import { chromiumPath, launchChromium } from "../../scripts/testing/browser";
import { describeNeeding } from "../../scripts/testing/needs.fixture";

const FILES = {
  "programs.csv": "program;seats\nlaw;1\n<b>art</b>;1\n",
  "applicants.csv": "Applicant;gpa;exam\nAna;9;5,5\nBo;6;9,5\n",
  "applications.csv":
    "applicant;program;rank;score\nAna;law;1;1\nAna;<b>art</b>;2;1\nBo;law;1;2\nBo;<b>art</b>;2;2\n",
};

describeNeeding("Chromium", chromiumPath, "the playground", () => {
  let site, browser, page;
  const requests = [];
  const settled = () =>
    page.waitForSelector('#result[aria-busy="false"]', { state: "attached", timeout: 120_000 });
  const choose = async (files) => {
    await page.setInputFiles(
      "#files",
      Object.entries(files).map(([name, text]) => ({
        name,
        mimeType: "text/csv",
        buffer: Buffer.from(text),
      })),
    );
    await settled();
  };

  beforeAll(async () => {
    site = await servePlayground("out/playground-test");
    browser = await launchChromium();
    page = await browser.newPage({ viewport: { width: 360, height: 740 } });
    page
      .context()
      .on("request", (request) => requests.push(`${request.method()} ${request.url()}`));
    await page.goto(site.url);
    await settled();
  });
  afterAll(() => Promise.all([browser?.close(), site?.server.close()]));

  it("opens on a result, fits a phone and passes the accessibility check", async () => {
    expect(await page.textContent("#headline")).toMatch(/^Of 45,000 applicants, [\d,]+ do better/);
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(360);
    await page.evaluate(axe.source);
    expect(
      await page.evaluate("axe.run().then(({ violations }) => violations.map(({ id }) => id))"),
    ).toEqual([]);
  });

  it("works by keyboard: back at today's weights, nobody moves", async () => {
    await page.focus("#score");
    for (const key of ["PageDown", "PageUp"]) {
      await page.keyboard.press("Tab");
      for (let step = 0; step < 3; step++) await page.keyboard.press(key);
    }
    await settled();
    expect(await page.inputValue("#score")).toBe("0.6 * gpa + 0.4 * exam");
    expect(await page.textContent("#headline")).toContain("0 do better and 0 do worse");
  });

  it("names the fault in a rule, and shows no stale result", async () => {
    await page.fill("#score", "0.5 * gap");
    await settled();
    expect(await page.textContent("#error")).toContain('Did you mean "gpa"?');
    expect(await page.textContent("#headline")).toBe("");
  });

  it("studies the user's files, explains one applicant and gives the report", async () => {
    await choose(FILES);
    await page.fill("#score", "gpa");
    await page.fill("#applicant", "Bo");
    await page.keyboard.press("Enter");
    await settled();
    expect(await page.textContent("#headline")).toContain("1 do better and 1 do worse");
    expect(await page.textContent("#explanation")).toContain(
      "The score of 6 is below the cutoff of 9",
    );
    expect(await page.textContent("#explanation")).toContain("2. <b>art</b>");
    const downloaded = async (button) => {
      const [download] = await Promise.all([page.waitForEvent("download"), page.click(button)]);
      return readFileSync(await download.path(), "utf8");
    };
    expect(await downloaded("#report")).toContain("Under “new rule”");
    expect(await downloaded("#placements")).toBe(
      "applicant,today,new rule\nAna,<b>art</b>,law\nBo,law,<b>art</b>\n",
    );
  });

  it("names the fault in a file", async () => {
    await choose({ ...FILES, "programs.csv": "program,seats\nlaw,-1\n<b>art</b>,1\n" });
    expect(await page.textContent("#error")).toContain('programs.csv, column "seats", row 2');
  });

  it("asks for nothing but its own files", () => {
    expect(
      requests.filter(
        (request) => !new RegExp(`^GET ${site.url}(assets/[\\w.-]+)?$`).test(request),
      ),
    ).toEqual([]);
  });
});
