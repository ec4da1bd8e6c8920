// @ts-check
// Runs the `adm` command for an npm script. npm runs scripts in the checkout, but paths are meant
// from where the user typed the command.
import process from "node:process";
import { URL } from "node:url";

process.chdir(process.env.INIT_CWD ?? ".");
await import(new URL("../../packages/cli/dist/adm.js", import.meta.url).href);
