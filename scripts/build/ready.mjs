// @ts-check
// Installs and builds whatever is missing or out of date. It is JavaScript, as it runs before any install.
import { spawnSync } from "node:child_process";
import { statSync } from "node:fs";
import process from "node:process";

/** @param {string} command */
function run(command) {
  const env = { ...process.env, TURBO_TELEMETRY_DISABLED: "1" };
  const { status, stdout, stderr } = spawnSync(command, { shell: true, env, encoding: "utf8" });
  if (status === 0) return;
  process.stderr.write(`${stdout}${stderr}\n${command} failed.\n`);
  process.exit(status ?? 1);
}

/** @param {string} path */
function changedAt(path) {
  return statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

if (
  process.env.npm_lifecycle_event !== "prepare" &&
  changedAt("node_modules/.package-lock.json") < changedAt("package-lock.json")
) {
  process.stderr.write("Installing dependencies...\n");
  run("npm ci --include=dev --ignore-scripts");
}
if (!changedAt("dist/index.js"))
  process.stderr.write("Building the packages, which takes a minute or two the first time...\n");
run("turbo run assemble");
