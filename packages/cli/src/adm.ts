#!/usr/bin/env node
import modules from "node:module";
import { runCommand } from "./command/program";

// From version 22.1, Node can keep the compiled code for the next start.
(modules as { enableCompileCache?: () => unknown }).enableCompileCache?.();
await runCommand(process.argv.slice(2));
