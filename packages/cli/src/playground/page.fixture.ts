// Drives the playground as a user does, in either browser.
import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";

export class Visit {
  constructor(page, scratch) {
    this.page = page;
    this.folder = mkdtempSync(join(scratch, "files-"));
  }

  /** Waits until the page has worked off all that was done to it. */
  async settled() {
    await this.page.evaluate("new Promise((done) => setTimeout(done))");
    await this.page.waitForSelector('#result[aria-busy="false"]', { timeout: 120_000 });
  }

  /** Waits until an expression holds in the page. */
  async until(expression) {
    for (const end = Date.now() + 100_000; Date.now() < end; await setTimeout(50))
      if (await this.page.evaluate(expression).catch(() => false)) return;
    throw new Error(`It never held that ${expression}`);
  }

  /** Leaves the page by a script, and polls for the next. Firefox does not always announce a navigation. */
  async leave(script, arrived) {
    await this.page.evaluate(`void setTimeout(() => ${script})`);
    await this.until(`${arrived} && !!document.getElementById("result")`);
    await this.settled();
  }

  async reload() {
    await this.page.evaluate("window.old = true");
    await this.leave("location.reload()", "!window.old");
  }

  /** A field's selector, by its id. */
  at(id) {
    return `[id="${id}"]`;
  }

  text(selector) {
    return this.page.$$eval(selector, (all) => all.map((each) => each.textContent).join("\n"));
  }

  value(id) {
    return this.page.$eval(this.at(id), (field) => field.value);
  }

  /** The cells of the table whose caption starts so, row by row. */
  rows(caption) {
    return this.page.$$eval(`[aria-label^="${caption}"] tbody tr`, (rows) =>
      rows.map((row) => [...row.cells].map((cell) => cell.textContent)),
    );
  }

  async click(id) {
    await this.page.$eval(this.at(id), (control) => control.scrollIntoView({ block: "center" }));
    await this.page.click(this.at(id));
    await this.settled();
  }

  async fill(id, text) {
    await this.page.$eval(this.at(id), (field) => (field.focus(), field.select()));
    if (text) await this.page.keyboard.type(text);
    else await this.page.keyboard.press("Backspace");
    await this.page.$eval(this.at(id), (field) => field.blur());
    await this.settled();
  }

  async fillJson(id, text) {
    if (await this.page.$(this.at(`${id}-open`))) await this.click(`${id}-open`);
    await this.fill(id, text);
  }

  async pick(id, value) {
    await this.page.select(this.at(id), value);
    await this.settled();
  }

  /** Saves files under the visit's folder, and chooses them. */
  async choose(files) {
    for (const [name, content] of Object.entries(files))
      writeFileSync(join(this.folder, name), content);
    await this.choosePaths(...Object.keys(files).map((name) => join(this.folder, name)));
  }

  async drop(name, text) {
    await this.page.evaluate(`(() => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([${JSON.stringify(text)}], ${JSON.stringify(name)}));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    })()`);
    await this.settled();
  }

  async choosePaths(...paths) {
    await (await this.page.$("#files")).uploadFile(...paths);
    await this.settled();
  }

  /** The name and the bytes of what a button saves. */
  async download(which) {
    const [name, bytes] = await this.page.evaluate(`new Promise((done) => {
      let saved;
      URL.createObjectURL = (blob) => ((saved = blob), "");
      HTMLAnchorElement.prototype.click = async function () {
        done([this.download, [...new Uint8Array(await saved.arrayBuffer())]]);
      };
      document.getElementById("download-${which}").click();
    })`);
    await this.until('!document.getElementById("download-report").disabled');
    return { name, bytes: Buffer.from(bytes) };
  }
}
