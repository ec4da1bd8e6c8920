// `adm study`
import { existsSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { headline } from "@adm/report/study";
import {
  comparePolicies,
  prepareCohort,
  readStudyFiles,
  type Study,
  type StudyFiles,
} from "@adm/simulate";
import { FILE_NAMES, isWorkbookPart } from "../results/names";
import { type ResultFile, resultFiles } from "../results/result-files";
import { unusedLine } from "../results/table-words";
import { threadsPay } from "../results/threads-pay";
import { workbookFiles } from "../results/workbook";
import { chooseExecutor, type ExecutorFlags } from "./executor";
import { type InputFlags, openInput } from "./input";
import { printJson, printParagraphs } from "./print";
import { openProgress } from "./progress";
import { writeAll } from "./write-all";
import { ZlibEntry } from "./zlib-entry";

/** The notices that point at something to mend in the files or the policies. */
const PRINTED_NOTICES = ["blank-cells", "reserved-seats"];

interface StudyFlags extends InputFlags, ExecutorFlags {
  readonly out: string;
  readonly locale: string;
  readonly workbook: boolean;
}

async function load(input: string | undefined, { policies }: InputFlags): Promise<StudyFiles> {
  if (input !== undefined) return readStudyFiles(openInput(input, policies));
  console.error("Generating two years of applicants, and fitting models to the first");
  return (await import("./generated-study")).generatedStudy();
}

async function compare({ cohort, options }: StudyFiles, flags: StudyFlags): Promise<Study> {
  const prepared = prepareCohort(cohort, { listsTrimmed: options.listsTrimmed });
  const executor = await chooseExecutor(flags, threadsPay(prepared, options));
  const progress = await openProgress();
  try {
    return await comparePolicies(prepared, { ...options, executor, onProgress: progress.show });
  } finally {
    progress.close();
  }
}

/** A policies.json to start from, with its schema, unless the user has one there already. */
async function starterFiles({ starter }: StudyFiles, out: string): Promise<ResultFile[]> {
  if (!starter || existsSync(join(out, FILE_NAMES.policies))) return [];
  const { schemaText } = await import("./schema");
  const settings = { $schema: `./${FILE_NAMES.schema}`, ...(JSON.parse(starter()) as object) };
  return [
    { name: FILE_NAMES.policies, pieces: () => [`${JSON.stringify(settings, null, 2)}\n`] },
    { name: FILE_NAMES.schema, pieces: () => [schemaText()] },
  ];
}

/** Parts of an earlier workbook that this study did not replace could pass for its own. */
function leftOver(out: string, files: readonly ResultFile[]): string[] {
  return readdirSync(out)
    .filter((name) => isWorkbookPart(name) && !files.some((file) => file.name === name))
    .map((name) => `${resolve(out, name)} is from an earlier study, not from this one.`);
}

export async function study(input: string | undefined, flags: StudyFlags): Promise<void> {
  const { locale } = flags;
  const round = await load(input, flags);
  const result = await compare(round, flags);
  const workbook = flags.workbook
    ? workbookFiles(result, round.title, (path) => new ZlibEntry(path))
    : [];
  const files = [
    ...resultFiles(result, { title: round.title, locale }),
    ...workbook,
    ...(await starterFiles(round, flags.out)),
  ];
  const written = await writeAll(flags.out, files);

  const notes = [
    ...round.unused.map(unusedLine),
    ...result.internal.notices
      .filter(({ kind }) => PRINTED_NOTICES.includes(kind))
      .map(({ text }) => text),
    ...files.flatMap(({ note }) => note ?? []),
    ...leftOver(flags.out, files),
  ];
  if (flags.json) {
    const { totals, groups, effects } = result;
    return printJson({ files: written, notes, totals, groups, effects });
  }
  printParagraphs([
    headline(result, { audience: "internal", locale }).join("\n"),
    ...notes,
    written.map((path) => `Wrote ${path}`).join("\n"),
    `Only ${FILE_NAMES.report} is safe to share. The other results, and the figures above, are exact and can describe single people.`,
    round.starter &&
      `To compare rules, edit ${resolve(flags.out, FILE_NAMES.policies)} and pass it with --policies.`,
  ]);
}
