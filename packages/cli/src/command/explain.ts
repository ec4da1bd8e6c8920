// `adm explain`
import { select } from "@adm/core";
import { formatTable, quote } from "@adm/core/authoring";
import { comparePolicies, readStudyFiles } from "@adm/simulate";
import { explainApplicant } from "../results/explanations";
import { type InputFlags, openInput } from "./input";
import { printJson, printParagraphs } from "./print";

const SHOWN = ["rank", "program", "name", "track", "explanation"];

export async function explain(input: string, applicant: string, flags: InputFlags): Promise<void> {
  const { cohort, options } = await readStudyFiles(openInput(input, flags.policies));
  const study = await comparePolicies(cohort, { ...options, replicates: 0 });
  const policies = explainApplicant(study, applicant);
  if (flags.json) return printJson({ applicant, policies });
  printParagraphs(
    policies.map(({ policy, program, choices }) => {
      const columns = SHOWN.filter((name) => choices.columns.has(name));
      const result = program === null ? "gets no place" : `is placed in ${quote(program)}`;
      const lines = choices.rowCount > 0 && formatTable(select(choices, columns), Infinity);
      return `Under ${quote(policy)}, ${quote(applicant)} ${result}.\n${lines || "The list is empty."}`;
    }),
  );
}
