#!/usr/bin/env node
import { runCommand } from "./command/program";

await runCommand(process.argv.slice(2));
