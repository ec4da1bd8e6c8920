// @ts-check
// Installs and builds whatever is missing or out of date. It is JavaScript, as it runs before any install.
import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import process from "node:process";
import { clearInterval, setInterval } from "node:timers";

/** Holds the digest of the lockfile that was last installed. A file's date says nothing about that. */
const INSTALLED = "node_modules/.installed-lockfile";
const TICK_SECONDS = 5;

/** Runs a command, says every few seconds that it is still at work, and shows its output if it fails.
 * @param {string} doing @param {string} command */
async function run(doing, command) {
  const env = { ...process.env, TURBO_TELEMETRY_DISABLED: "1" };
  const child = spawn(command, { shell: true, env, stdio: ["ignore", "pipe", "pipe"] });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (output += text));
  let seconds = 0;
  const timer = setInterval(() => {
    seconds += TICK_SECONDS;
    process.stderr.write(`  ${doing}, ${seconds} s so far\n`);
  }, 1000 * TICK_SECONDS);
  const [status] = await once(child, "close");
  clearInterval(timer);
  if (status === 0) return;
  process.stderr.write(`${output}\n${command} failed.\n`);
  process.exit(status ?? 1);
}

const digest = createHash("sha256").update(readFileSync("package-lock.json")).digest("hex");
if (!existsSync(INSTALLED) || readFileSync(INSTALLED, "utf8") !== digest) {
  // npm runs "prepare" at the end of its own install.
  if (process.env.npm_lifecycle_event !== "prepare") {
    process.stderr.write("Installing dependencies...\n");
    // Unlike "npm ci", this follows the lockfile without first deleting node_modules.
    await run("installing", "npm install --no-save --include=dev --ignore-scripts");
  }
  writeFileSync(INSTALLED, digest);
}
if (!existsSync("dist/index.js"))
  process.stderr.write("Building the packages, which takes a minute or two the first time...\n");
await run("building", "turbo run assemble");
