import type { Data, Market } from "@adm/core";
import { faultAt, Faults, matchColumn } from "@adm/core/authoring";
import { withHeaders } from "../market/market-tables";
import { lookUpIds, uniqueIds } from "../market/read-ids";
import { mechanismOptions, type TieOptions } from "../market/options";
import { assignQuotas } from "../results/assign-quotas";
import type { Seating } from "../results/standing";

/** Reads a table of `applicant`, `program` and perhaps `quota`. `absent` counts the applicants that it leaves out. */
export function readSeating(
  market: Market,
  data: Data,
  options: TieOptions,
): Seating & { absent: number } {
  const { applicantIds, programIds, listStart, quotas } = market;
  const faults = new Faults();
  const { table, header } = withHeaders(data, "official", ["applicant", "program"], faults);
  faults.throwIfAny();
  uniqueIds(table, header.applicant, faults);
  const applicantOf = lookUpIds(
    table,
    header.applicant,
    { ids: applicantIds, where: "the applicants", blanks: true },
    faults,
  );
  const programOf = lookUpIds(
    table,
    header.program,
    { ids: programIds, where: "the programs", blanks: true },
    faults,
  );
  const quotaHeader = quotas && matchColumn(table, "quota");
  const names = { ids: quotas?.map(({ name }) => name) ?? [], where: "the quotas", blanks: true };
  const quotaOf =
    quotaHeader === undefined ? undefined : lookUpIds(table, quotaHeader, names, faults);
  faults.throwIfAny();

  const choice = new Int32Array(applicantIds.length).fill(-1);
  const [program, stated] = [choice.slice(), choice.slice()];
  applicantOf.forEach((a, row) => {
    if (programOf[row] < 0) return;
    program[a] = programOf[row];
    for (let c = listStart[a]; c < listStart[a + 1]; c++)
      if (market.program[c] === program[a]) choice[a] = c;
    stated[a] = quotaOf?.[row] ?? 0;
    if (stated[a] < 0)
      faults.add(
        faultAt(
          table,
          quotaHeader as string,
          row,
          "the applicant is placed, but the quota is blank.",
        ),
      );
  });
  faults.throwIfAny();
  const quota = quotaOf ? stated : assignQuotas(market, { choice, program }, options);
  return { choice, program, quota, absent: applicantIds.length - table.rowCount };
}

/**
 * Each applicant's position in `market.programIds` under a table of `applicant` and `program`, or
 * −1 if the program is blank or the applicant absent. Unknown and repeated ids are errors.
 */
export function readAllocation(market: Market, official: Data): Int32Array {
  const options = mechanismOptions(market, {}, "readAllocation");
  return readSeating({ ...market, quotas: undefined }, official, options).program;
}
