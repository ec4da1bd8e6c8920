import { AdmError } from "@adm/core";
import { comparePolicies, type ComparePoliciesOptions, type PreparedCohort } from "@adm/simulate";

/** A fault in one policy, or with no `policy`, in the options that all of them share. */
export interface PolicyFault {
  readonly policy?: string;
  readonly error: AdmError;
}

/** Why the cohort cannot be studied with these options, if it cannot. */
function refusalOf(
  cohort: PreparedCohort,
  options: ComparePoliciesOptions,
): Promise<AdmError | undefined> {
  return comparePolicies(cohort, options).then(
    () => undefined,
    (error: unknown) => {
      if (error instanceof AdmError) return error;
      throw error;
    },
  );
}

/** Tries each policy alone, since a study stops at the first whose rules fail. A lone policy runs no replicates. */
export async function faultsByPolicy(
  cohort: PreparedCohort,
  options: ComparePoliciesOptions,
): Promise<PolicyFault[]> {
  const shared = await refusalOf(cohort, { ...options, policies: { lottery: { score: "0" } } });
  const faults: PolicyFault[] = shared ? [{ error: shared }] : [];
  for (const [policy, rules] of Object.entries(options.policies ?? {})) {
    const seed = shared ? undefined : options.seed;
    const error = await refusalOf(cohort, { seed, policies: { [policy]: rules } });
    if (error) faults.push({ policy, error });
  }
  return faults;
}
