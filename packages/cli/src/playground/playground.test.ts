import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import axe from "axe-core";
import puppeteer from "puppeteer-core";
import { afterAll, beforeAll, beforeEach, describe, expect, it } from "vitest";
import { chromiumPath, firefoxPath } from "../../../../scripts/testing/browser";
import {
  describeNeeding,
  describeShared,
  sharedPath,
} from "../../../../scripts/testing/needs.fixture";
import { servePlayground } from "../../../../scripts/testing/playground";
import { Visit } from "./page.fixture";

// Bo has the better score and takes law; Ana has the better gpa.
const FILES = {
  "programs.csv": "program;seats\nlaw;1\n<b>art</b>;1\n",
  "applicants.csv": "Applicant;gpa;exam;zone\nAna;9;5,5;rural\nBo;6;9,5;urban\n",
  "applications.csv":
    "applicant;program;rank;score\nAna;law;1;1\nAna;<b>art</b>;2;1\nBo;law;1;5,7\nBo;<b>art</b>;2;2\n",
};
const SWAPPED = "1 do better and 1 do worse";
const UNMOVED = "0 do better and 0 do worse";

const BROWSERS = [
  [
    "Chromium",
    { browser: "chrome", executablePath: chromiumPath, args: ["--no-sandbox", "--disable-quic"] },
  ],
  ["Firefox", { browser: "firefox", executablePath: firefoxPath }],
];

for (const [name, launch] of BROWSERS)
  describeNeeding(name, launch.executablePath, `the playground in ${name}`, () => {
    let scratch, site, browser, page, visit;
    const requests = [];
    const errors = [];
    const headline = () => visit.text("#headline");
    const violations = async () => {
      await page.evaluate(axe.source);
      return page.evaluate(
        "axe.run().then(({ violations }) => violations.map(({ id, nodes }) => id + nodes[0].html))",
      );
    };

    beforeAll(async () => {
      scratch = mkdtempSync(join(tmpdir(), "adm-playground-"));
      site = await servePlayground();
      browser = await puppeteer.launch({
        ...launch,
        timeout: 120_000,
        defaultViewport: { width: 360, height: 740 },
      });
      page = await browser.newPage();
      page.setDefaultTimeout(120_000);
      page.on("request", (request) => requests.push(`${request.method()} ${request.url()}`));
      page.on("pageerror", (error) => errors.push(String(error)));
      visit = new Visit(page, scratch);
      await page.goto(site.url);
      await visit.settled();
    });
    afterAll(async () => {
      await browser?.close();
      site?.server.kill();
      rmSync(scratch, { recursive: true });
    });

    it("opens on a result, fits a phone and passes the accessibility check", async () => {
      expect(await headline()).toMatch(/^Of 45,000 applicants, [\d,]+ do better/);
      expect(await page.evaluate("document.documentElement.scrollWidth <= innerWidth")).toBe(true);
      expect(await violations()).toEqual([]);
    });

    it("cancels intervals, and keeps the figures", async () => {
      const before = await headline();
      await visit.fill("study.replicates", "100000");
      await visit.click("intervals");
      await visit.until('document.querySelector("progress")?.value > 0');
      await visit.click("cancel");
      await page.waitForSelector("#intervals");
      expect(await headline()).toBe(before);
    });

    it("works by keyboard: back at today's weights, nobody moves", async () => {
      await page.focus(visit.at("p1.score"));
      for (const key of ["PageDown", "PageUp"]) {
        await page.keyboard.press("Tab");
        for (let step = 0; step < 3; step++) await page.keyboard.press(key);
      }
      await visit.settled();
      expect(await visit.value("p1.score")).toBe("0.6 * gpa + 0.4 * exam");
      expect(await headline()).toContain(UNMOVED);
      await visit.choose(FILES);
    });

    describe("with the user's files", () => {
      beforeEach(async () => {
        await visit.click("start-over");
        await visit.choose(FILES);
      });

      it("takes files one by one, and previews them as text", async () => {
        await visit.reload();
        await visit.choose({ "applications.csv": FILES["applications.csv"] });
        expect(await visit.text("#round-faults")).toContain("programs");
        for (const file of ["applicants.csv", "programs.csv"]) await visit.drop(file, FILES[file]);
        expect(await visit.text("#round-faults")).toBe("");
        expect(await visit.rows("programs.csv")).toEqual([
          ["law", "1"],
          ["<b>art</b>", "1"],
        ]);
        expect(await headline()).toContain("Of 2 applicants");
        expect(await page.evaluate("document.documentElement.scrollWidth <= innerWidth")).toBe(
          true,
        );
        expect(await violations()).toEqual([]);
      });

      it("keeps the round and the rules through a bad file, and reads it again once corrected", async () => {
        await visit.fill("p1.score", "gpa");
        await visit.choose({ "programs.csv": "program,seats\nlaw,-1\n<b>art</b>,1\n" });
        expect(await visit.text("#round-faults")).toContain('programs.csv, column "seats", row 2');
        expect(await visit.text("#round-status")).toContain("still from");
        expect(await headline()).toContain(SWAPPED);

        await visit.choose({ "programs.csv": "program,seats\nlaw,2\n<b>art</b>,1\n" });
        expect(await visit.text("#round-faults")).toBe("");
        expect(await visit.value("p1.score")).toBe("gpa");
        expect(await headline()).toContain(UNMOVED);
      });

      it("shows every key of a policies.json, and can take the loading back", async () => {
        await visit.fill("p1.score", "gpa");
        const rural = "zone == 'rural'";
        const settings = {
          replicates: 10,
          seed: 7,
          policies: {
            now: {},
            bonus: {
              description: "Twenty points",
              bonuses: [{ points: 20, when: rural }],
              seats: { law: 1 },
            },
            reserve: {
              quotas: [{ name: "rural", share: 0.55, eligibility: rural, passTo: "open" }],
            },
          },
        };
        await visit.choose({ "policies.json": JSON.stringify(settings) });
        expect(await visit.rows("All policies")).toHaveLength(3);
        expect(await visit.value("p1.bonuses.0.points")).toBe("20");
        expect(await visit.value("p1.description")).toBe("Twenty points");
        expect(JSON.parse(await visit.value("p1.json"))).toEqual({ seats: { law: 1 } });
        expect(await visit.value("study.replicates")).toBe("10");
        expect(JSON.parse(await visit.value("study.json"))).toEqual({ seed: 7 });
        expect(JSON.parse((await visit.download("policies")).bytes)).toMatchObject(settings);

        await visit.click("copy-policy");
        expect(await visit.value("p3.description")).toBe("");
        await visit.click("tab-2");
        expect(await visit.value("p2.quotas.0.share")).toBe("55%");
        expect(JSON.parse(await visit.value("p2.quotas.0.json"))).toEqual({ passTo: "open" });
        await visit.click("undo");
        expect(await visit.value("p1.score")).toBe("gpa");
      });

      it.each([
        [
          "bonuses",
          { "0.points": "5", "0.when": "gpa > 8" },
          { bonuses: [{ points: 5, when: "gpa > 8" }] },
        ],
        [
          "quotas",
          { "0.share": "100%", "0.score": "gpa" },
          { quotas: [{ name: "reserve 1", share: 1, score: "gpa" }] },
        ],
        ["tiers", { "0.when": "zone == 'rural'" }, { tiers: ["zone == 'rural'"] }],
      ])("adds %s in a form", async (key, typed, rules) => {
        await visit.click(`p1.${key}-add`);
        for (const [path, text] of Object.entries(typed))
          await visit.fill(`p1.${key}.${path}`, text);
        expect(await headline()).toContain(SWAPPED);
        expect(JSON.parse((await visit.download("policies")).bytes).policies["new rule"]).toEqual(
          rules,
        );
      });

      it("breaks ties, changes the mechanism and gives the chosen groups", async () => {
        await visit.fill("p1.score", "0");
        await visit.click("p1.tieBreaks-add");
        await visit.fill("p1.tieBreaks.0.score", "exam");
        expect(await headline()).toContain(UNMOVED);
        await visit.pick("p1.tieBreaks.0.first", "lowest");
        await visit.pick("p1.mechanism", "boston");
        await page.$eval('#groups [value="zone"]', (box) => box.click());
        await visit.settled();
        expect((await visit.rows("Winners")).map((row) => row.slice(0, 4))).toEqual([
          ["Everyone", "2", "50.0%", "50.0%"],
          ["zone: rural", "1", "0.0%", "100.0%"],
          ["zone: urban", "1", "100.0%", "0.0%"],
        ]);
      });

      it("lets the user say which file, encoding and column is which", async () => {
        await visit.reload();
        await visit.choose({
          "studier.csv": Buffer.from("Studium;Plasser\nbløt;1\njus;1\n", "latin1"),
          "eksport.csv": "Søker;Poeng;1. valg;2. valg\nAda;51,2;bløt;jus\nBo;55,8;bløt;\n",
        });
        const picks = {
          "programs-file": "studier.csv",
          "programs-encoding": "windows-1252",
          "programs-program-column": "Studium",
          "programs-seats-column": "Plasser",
          "applications-file": "eksport.csv",
          "applications-applicant-column": "Søker",
          "applications-score-column": "Poeng",
          "applications-choice-column": "valg",
        };
        for (const [id, value] of Object.entries(picks)) await visit.pick(id, value);
        expect(await visit.text("#round-faults")).toBe("");
        expect(String((await visit.download("placements")).bytes)).toBe(
          "applicant,today,new rule\nAda,jus,jus\nBo,bløt,bløt\n",
        );
        if (!(await page.$eval("#mapping", ({ open }) => open)))
          await page.click("#mapping summary");
        expect(JSON.parse(await visit.value("reading")).files.programs.encoding).toBe(
          "windows-1252",
        );
        await visit.fill("reading", "");
      });

      it("names the quota and the program of each line for an applicant, with rounded scores", async () => {
        await visit.fill("p1.score", "exam / 3");
        await visit.fill("p1.seats", "2");
        await visit.click("p1.quotas-add");
        await visit.fill("p1.quotas.0.share", "50%");
        await visit.fill("applicant", "Ana");
        await visit.click("explain");
        await page.waitForSelector("#explanation table");
        const rows = await visit.rows("Under “new rule”");
        expect(rows.map(([choice, result]) => [choice, /"(.*?)"/.exec(result)[1]])).toEqual([
          ["1. law", "reserve 1"],
          ["1. law", "open"],
        ]);
        expect(rows[0][1]).toMatch(/1\.83\d{0,6} .* 3\.1[67]\d{0,6}\b/);
      });

      it("gives today's cutoff for a program that no longer fills", async () => {
        await visit.fill("p1.seats", "3");
        expect(
          (await visit.rows("Programs whose")).find(([program]) => program === "law").at(-1),
        ).toBe("5.7 → –");
      });

      it("keeps a fault beside its field and on the screen, and shows no stale result", async () => {
        await visit.fill("p1.score", "0.5 * gap");
        const note = visit.at("p1.score-fault");
        expect(
          await page.$eval(note, (each) => each.getBoundingClientRect().top < innerHeight),
        ).toBe(true);
        await visit.fill("p1.description", "A later edit");
        await visit.click("explain");
        await visit.click("download-report");
        expect(await visit.text(note)).toContain('Did you mean "gpa"?');
        expect(await visit.rows("Winners")).toEqual([]);
      });

      it("refuses a list cap of 3e, a null policy and a module to run", async () => {
        await visit.fill("p1.listCap", "3e");
        expect(await visit.text(visit.at("p1.listCap-fault"))).toContain('"3e"');
        await visit.choose({ "policies.json": '{ "policies": { "now": {}, "empty": null } }' });
        expect(await visit.text("#round-faults")).toMatch(/empty.* object/);
        expect(await visit.value("p1.listCap")).toBe("3e");

        await visit.fill("p1.listCap", "");
        await visit.fillJson(
          "p1.json",
          '{ "mechanism": { "module": "./page.js", "export": "x" } }',
        );
        expect(await visit.text("#result")).toContain("data only");
      });

      it("keeps the rules, half-typed JSON too, through a reload and Back, but not the files", async () => {
        await visit.fill("p1.score", "gpa");
        await visit.fillJson("p1.json", '{ "order": ');
        await visit.reload();
        expect(await visit.value("p1.json")).toBe('{ "order": ');
        await visit.fill("p1.json", "");
        expect(await visit.text("#round-status")).toMatch(/Choose them again: .*programs.csv/);
        expect(await headline()).toContain("no figures");
        expect(await page.evaluate("JSON.stringify([localStorage, sessionStorage])")).not.toMatch(
          /Ana|rural/,
        );

        await visit.leave('location.search = "elsewhere"', 'location.search !== ""');
        await visit.leave("history.back()", 'location.search === ""');
        await visit.choose(FILES);
        expect(await headline()).toContain(SWAPPED);
      });

      it("stores the files only while the user asks", async () => {
        await visit.click("keep");
        await visit.reload();
        expect(await headline()).toContain("Of 2 applicants");
        await visit.click("keep");
        await visit.reload();
        expect(await headline()).toContain("no figures");
      });

      describeShared("on a real round", () => {
        it("reads Parquet files", async () => {
          await visit.reload();
          const tables = ["programs", "applications", "applicants"];
          await visit.choosePaths(
            ...tables.map((table) => sharedPath(`data/formats/parquet/${table}.parquet`)),
          );
          expect(await headline()).toContain("Of 583 applicants");
        });

        it("downloads, for a workbook, the files that the command writes from its policies.json", async () => {
          const workbook = sharedPath("data/formats/round.xlsx");
          await visit.reload();
          await visit.choosePaths(
            workbook,
            sharedPath("data/rounds/nepal-pulchowk-2021/policies.json"),
          );
          await visit.fill("p1.listCap", "5");
          await visit.fill("study.replicates", "10");
          const policies = join(scratch, "edited.json");
          writeFileSync(policies, (await visit.download("policies")).bytes);
          const command = ["study", workbook, "--policies", policies, "--out", scratch];
          execFileSync(process.execPath, ["packages/cli/dist/adm.js", ...command], {
            stdio: "pipe",
          });
          for (const which of ["report", "internalReport", "placements"]) {
            const { name, bytes } = await visit.download(which);
            expect(String(bytes), name).toBe(readFileSync(join(scratch, name), "utf8"));
          }
          expect((await visit.download("workbook")).bytes.subarray(0, 2).toString()).toBe("PK");
          expect((await visit.rows("Changes in people"))[0][1]).toMatch(/^\S+ \(\S+ to \S+\)$/);
        });
      });
    });

    it("asks for nothing but its own files, and throws nothing", () => {
      const own = new RegExp(`^GET (data:.*|${site.url}(\\?elsewhere|[\\w-]+\\.(js|css|ico))?)$`);
      expect(requests.filter((request) => !own.test(request))).toEqual([]);
      expect(errors).toEqual([]);
    });
  });
