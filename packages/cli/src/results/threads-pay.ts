import type { ComparePoliciesOptions, PreparedCohort } from "@adm/simulate";

/** Matching this many applications takes about as long as it takes threads to start and warm up. */
const LEAST_FOR_THREADS = 4_000_000;

/** Whether a study has enough work for threads. A replicate matches twice under each policy. */
export function threadsPay({ market }: PreparedCohort, options: ComparePoliciesOptions): boolean {
  const matches = 2 * Object.keys(options.policies ?? {}).length * (options.replicates ?? 0);
  return matches * market.program.length >= LEAST_FOR_THREADS;
}
