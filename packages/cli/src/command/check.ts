// `adm check`
import { Faults, plural } from "@adm/core/authoring";
import { comparePolicies, prepareCohort, readStudyFiles } from "@adm/simulate";
import { faultsByPolicy } from "../results/policy-faults";
import { type InputFlags, openInput } from "./input";
import { printJson } from "./print";

export async function check(input: string, flags: InputFlags): Promise<void> {
  const { cohort, options } = await readStudyFiles(openInput(input, flags.policies));
  const prepared = prepareCohort(cohort, { listsTrimmed: options.listsTrimmed });
  const faults = new Faults();
  for (const { error } of await faultsByPolicy(prepared, options)) faults.keep(error);
  faults.throwIfAny();
  await comparePolicies(prepared, { ...options, replicates: 0 });
  const policies = Object.keys(options.policies);
  if (flags.json) return printJson({ policies });
  console.log(
    `${prepared}\nNo faults in the files or in ${plural(policies.length, "policy", "policies")}.`,
  );
}
