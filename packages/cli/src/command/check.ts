// `adm check`
import { toTable } from "@adm/core";
import { Faults, formatTable, plural } from "@adm/core/authoring";
import {
  comparePolicies,
  inspectStudyFiles,
  prepareCohort,
  type StudyFiles,
  type TableAccount,
} from "@adm/simulate";
import { faultsByPolicy } from "../results/policy-faults";
import { layoutLines, placeOf, unusedLine } from "../results/table-words";
import { describeFailure, EXIT } from "./failure";
import { type InputFlags, openInput } from "./input";
import { printJson, printParagraphs } from "./print";

function describeTable(account: TableAccount): string {
  const columns = account.columns.map(({ header, name, type, blanks }) => ({
    column: header,
    "read as": name,
    type,
    blanks,
  }));
  const [layout, ...passedOver] = layoutLines(account);
  const heading = `${account.role}: ${placeOf(account)} (${layout})`;
  return [heading, ...passedOver, formatTable(toTable(columns), Infinity)].join("\n");
}

/** Adds the faults of ids, ranks and rules, which show only when the tables are put together. */
async function checkStudy({ cohort, options }: StudyFiles, faults: Faults): Promise<void> {
  const prepared = faults.attempt(() =>
    prepareCohort(cohort, { listsTrimmed: options.listsTrimmed }),
  );
  if (!prepared) return;
  for (const { error } of await faultsByPolicy(prepared, options)) faults.keep(error);
  if (faults.count === 0)
    await comparePolicies(prepared, { ...options, replicates: 0 }).catch((error: unknown) =>
      faults.keep(error),
    );
}

export async function check(input: string, flags: InputFlags): Promise<void> {
  const { tables, unused, study, ...found } = await inspectStudyFiles(
    openInput(input, flags.policies),
  );
  const faults = new Faults();
  for (const fault of found.faults) faults.add(fault);
  if (study) await checkStudy(study, faults);
  const policies = Object.keys(study?.options.policies ?? {});

  const read = {
    tables: tables.map((account) => ({ ...account, table: undefined })),
    unused,
    policies,
  };
  if (!flags.json)
    printParagraphs([...tables.map(describeTable), unused.map(unusedLine).join("\n")]);
  try {
    faults.throwIfAny();
  } catch (error) {
    if (!flags.json) throw error;
    process.exitCode = EXIT.input;
    return printJson({ ...read, error: describeFailure(error) });
  }
  if (flags.json) printJson(read);
  else
    console.log(
      `\nNo faults in the files, or in ${plural(policies.length, "policy", "policies")}.`,
    );
}
