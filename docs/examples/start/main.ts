// `npm start`: studies a folder of CSV files, or else a generated cohort.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { AdmError, csvPieces } from "@adm/core";
import { headline, renderReport } from "@adm/report";
import { comparePolicies, readStudyFiles, type StudyFiles } from "@adm/simulate";
import { openFile, openFolder, showProgress, writeAll } from "./terminal";

const USAGE = `Usage: npm start -- [FOLDER] [--out DIR] [--policies FILE]
FOLDER holds programs.csv and applications.csv, and may hold applicants.csv, official.csv and policies.json.
Without FOLDER, a generated cohort is studied.`;

/** npm runs scripts in the checkout; paths are meant from where the user typed the command. */
const fromUser = (path: string): string => resolve(process.env.INIT_CWD ?? ".", path);

async function load(folder: string | undefined, policies: string | undefined): Promise<StudyFiles> {
  if (!folder) return (await import("./generated")).generatedStudy();
  console.error(`Reading ${fromUser(folder)}`);
  const files = await openFolder(fromUser(folder));
  if (policies) files["policies.json"] = await openFile(fromUser(policies));
  return readStudyFiles(files);
}

async function main(): Promise<void> {
  const flags = {
    out: { type: "string" },
    policies: { type: "string" },
    help: { type: "boolean" },
  } as const;
  const { values, positionals } = parseArgs({ options: flags, allowPositionals: true });
  const [folder, extra] = positionals;
  if (values.help) return console.log(USAGE);
  if (extra || (values.policies && !folder)) throw new AdmError("invalid-option", USAGE);
  if (values.policies && !existsSync(fromUser(values.policies)))
    throw new AdmError("invalid-option", `There is no file ${fromUser(values.policies)}.`);

  const { cohort, options, title, starter } = await load(folder, values.policies);
  const study = await comparePolicies(cohort, { ...options, onProgress: showProgress });

  const out = fromUser(values.out ?? ".");
  const starterPath = join(out, "policies.json");
  const written = await writeAll(out, {
    "report.html": renderReport(study, { title }),
    "placements.csv": csvPieces(study.placements),
    ...(starter && !existsSync(starterPath) && { "policies.json": starter() }),
  });
  console.log(
    `\n${headline(study).join("\n")}\n\n${written.map((path) => `Wrote ${path}`).join("\n")}`,
  );
  for (const { kind, text } of study.summary.notices) if (kind === "blank-cells") console.log(text);
  console.log("The report holds aggregates only. placements.csv names people: keep it private.");
  if (starter)
    console.log(
      `To compare rules, edit ${starterPath}, then put it in the folder or pass it with --policies.`,
    );
}

main().catch((error: Error) => {
  // Faults in the input, the arguments or the file system have a code. Anything else is a bug.
  console.error("code" in error ? `\nNothing was written. ${error.message}` : error);
  process.exitCode = 1;
});
