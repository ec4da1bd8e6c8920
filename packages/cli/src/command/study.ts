// `adm study`
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { headline } from "@adm/report";
import {
  comparePolicies,
  prepareCohort,
  readStudyFiles,
  type Study,
  type StudyFiles,
} from "@adm/simulate";
import { FILE_NAMES } from "../results/names";
import { placementsFile, reportFile, type ResultFile } from "../results/result-files";
import { chooseExecutor, type ExecutorFlags } from "./executor";
import { type InputFlags, openInput } from "./input";
import { printJson, printParagraphs } from "./print";
import { openProgress } from "./progress";
import { writeAll } from "./write-all";

interface StudyFlags extends InputFlags, ExecutorFlags {
  readonly out: string;
  readonly workbook: boolean;
}

type Round = Pick<StudyFiles, "cohort" | "options" | "title" | "starter">;

async function load(input: string | undefined, { policies }: InputFlags): Promise<Round> {
  if (input !== undefined) return readStudyFiles(openInput(input, policies));
  console.error("Generating two years of applicants, and fitting models to the first");
  return (await import("./generated-study")).generatedStudy();
}

async function compare({ cohort, options }: Round, flags: StudyFlags): Promise<Study> {
  const prepared = prepareCohort(cohort, { listsTrimmed: options.listsTrimmed });
  const matches = 2 * Object.keys(options.policies ?? {}).length * (options.replicates ?? 0);
  const executor = await chooseExecutor(flags, matches * prepared.market.program.length);
  const progress = await openProgress();
  try {
    return await comparePolicies(prepared, { ...options, executor, onProgress: progress.show });
  } finally {
    progress.close();
  }
}

/** A policies.json to start from, unless the user has one there already. */
function starterFiles({ starter }: Round, out: string): ResultFile[] {
  if (!starter || existsSync(join(out, FILE_NAMES.policies))) return [];
  return [{ name: FILE_NAMES.policies, pieces: () => [starter()] }];
}

export async function study(input: string | undefined, flags: StudyFlags): Promise<void> {
  const round = await load(input, flags);
  const result = await compare(round, flags);
  const workbook = flags.workbook
    ? (await import("../results/workbook")).workbookFiles(result, round.title)
    : [];
  const files = [
    reportFile(result, round),
    ...workbook,
    placementsFile(result),
    ...starterFiles(round, flags.out),
  ];
  const written = await writeAll(flags.out, files);

  const notes = [
    ...result.summary.notices.filter(({ kind }) => kind === "blank-cells").map(({ text }) => text),
    ...files.flatMap(({ note }) => note ?? []),
  ];
  if (flags.json) {
    const { totals, groups, effects } = result;
    return printJson({ files: written, notes, totals, groups, effects });
  }
  printParagraphs([
    headline(result).join("\n"),
    ...notes,
    written.map((path) => `Wrote ${path}`).join("\n"),
    `Only ${FILE_NAMES.report} is safe to share. The other results, and the figures above, are exact and can describe single people.`,
    round.starter &&
      `To compare rules, edit ${resolve(flags.out, FILE_NAMES.policies)} and pass it with --policies.`,
  ]);
}
