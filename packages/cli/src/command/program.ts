// The arguments of `adm`. Each command's code loads only when it runs.
import modules from "node:module";
import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import { version } from "../../package.json";
import { LOCALES } from "../results/names";
import { EXIT, reportFailure } from "./failure";

const INPUT = "a folder of CSV, .xlsx, Parquet or Arrow files, or one workbook";

const AFTERWORD = `
Exit codes:
  0  done
  ${EXIT.input}  a fault in the files or the policies
  ${EXIT.usage}  a fault in the arguments
  ${EXIT.machine}  a failure of the disk, the queue or adm itself`;

function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Expected a whole number from ${least} to ${most}.`);
  };
}

function createProgram(): Command {
  const program = new Command("adm")
    .description("If the admissions rule changes, who gets in, who wins and who loses?")
    .version(version)
    .addHelpText("after", AFTERWORD)
    .showHelpAfterError("Add --help to see the arguments.")
    .exitOverride();
  const reading = (name: string, description: string): Command =>
    program
      .command(name)
      .description(description)
      .option("--policies <file>", "the policies.json to use, in place of the folder's own")
      .option("--json", "print the result, or the error, as JSON");
  const threads = (): Option =>
    new Option("--threads <count>", "how many cores to use").argParser(wholeNumber(1, 256));
  const redis = (description: string): Option => new Option("--redis <url>", description);
  const queue = (): Option => new Option("--queue <name>", "the queue's name on that Redis");

  reading("study", "compare policies, and write the reports, the workbook and the placements")
    .argument("[input]", `${INPUT}; without it, a generated cohort`)
    .option("--out <folder>", "where to write", ".")
    .addOption(
      new Option("--locale <code>", "the language of the reports")
        .choices(Object.keys(LOCALES))
        .default("en"),
    )
    .option("--no-workbook", "leave out the workbook, which is slow to write for a large round")
    .addOption(threads().conflicts("redis"))
    .addOption(redis("run the replicates on the machines that run `adm worker`"))
    .addOption(queue())
    .action(async (input, flags, command: Command) => {
      if (flags.policies && !input) command.error("error: --policies needs an input to apply to");
      if (flags.queue && !flags.redis) command.error("error: --queue needs --redis");
      await (await import("./study")).study(input, flags);
    });

  reading("check", "say what was read from where, and list the faults; it writes nothing")
    .argument("<input>", INPUT)
    .action(async (input, flags) => (await import("./check")).check(input, flags));

  reading("explain", "say why one applicant got each choice or not, under each policy")
    .argument("<input>", INPUT)
    .argument("<applicant>", "the applicant's id")
    .action(async (input, id, flags) => (await import("./explain")).explain(input, id, flags));

  program
    .command("open")
    .description("serve the playground to this machine, and open it in the browser")
    .option(
      "--port <number>",
      "the port; the browser keeps your rules for each",
      wholeNumber(0, 65_535),
      4747,
    )
    .option("--no-browser", "only print the address")
    .action(async (flags) => (await import("./open")).open(flags));

  program
    .command("worker")
    .description("run the replicates of `adm study --redis` on this machine, until interrupted")
    .addOption(
      redis("the Redis server, such as redis://localhost:6379")
        .env("ADM_REDIS")
        .makeOptionMandatory(),
    )
    .addOption(queue())
    .addOption(threads())
    .action(async (flags) => (await import("./executor")).serveQueue(flags));

  program
    .command("schema")
    .description("print the JSON Schema of policies.json, by which an editor completes it")
    .action(async () => void process.stdout.write((await import("./schema")).schemaText()));
  return program;
}

/** Runs `adm` with these arguments, and sets the exit code. */
export async function runCommand(args: readonly string[]): Promise<void> {
  // From version 22.1, Node can keep the compiled code for the next start.
  (modules as { enableCompileCache?: () => unknown }).enableCompileCache?.();
  try {
    await createProgram().parseAsync(args, { from: "user" });
  } catch (error) {
    if (error instanceof CommanderError) process.exitCode = error.exitCode && EXIT.usage;
    else process.exitCode = reportFailure(error, args.includes("--json"));
  }
}
