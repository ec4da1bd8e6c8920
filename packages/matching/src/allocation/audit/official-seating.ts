import type { Data, Market } from "@adm/core";
import { faultAt, codesIn, Faults, labelsOf, matchColumn } from "@adm/core/authoring";
import { withHeaders } from "../market/market-tables";
import { lookUpIds, uniqueIds } from "../market/read-ids";
import { mechanismOptions, type TieOptions } from "../market/options";
import { quotasOf } from "../market/pools";
import { twinSets } from "../procedure/twins";
import { assignQuotas } from "../results/assign-quotas";
import type { Seating } from "../results/as-run";

/**
 * The choice by which applicant `a` is at program `p`, or −1. Of several under different tracks it
 * is the one with the stated `track`, or else `ours`, or else the first that can admit.
 */
function choiceAt(
  market: Market,
  a: number,
  p: number,
  track: number | undefined,
  ours = -1,
): number {
  const { listStart, program, tracks } = market;
  const listed: number[] = [];
  for (let c = listStart[a]; c < listStart[a + 1]; c++)
    if (program[c] === p && (track === undefined || tracks?.track[c] === track)) listed.push(c);
  if (listed.length < 2) return listed[0] ?? -1;
  const admits = (c: number): boolean =>
    quotasOf(market).some(({ score }) => !Number.isNaN(score[c]));
  return listed.includes(ours) ? ours : (listed.find(admits) ?? listed[0]);
}

/** 1 for each applicant who is taken to have an extra seat: the lower of two twins at a program above its seats. */
function extraTwins(market: Market, { choice, program }: Seating): Uint8Array | undefined {
  if (!market.families?.sharePlace) return undefined;
  const free = market.seats.slice();
  for (const p of program) if (p >= 0) free[p]--;
  const key = (a: number): number => market.score[choice[a]] || 0;
  const followers = twinSets(market.families).flatMap((twins) =>
    twins
      .sort((a, b) => key(b) - key(a))
      .filter((a, i) => choice[a] >= 0 && twins.slice(0, i).some((b) => program[b] === program[a])),
  );
  const extra = new Uint8Array(choice.length);
  for (const a of followers.sort((x, y) => key(x) - key(y)))
    extra[a] = Number(free[program[a]]++ < 0);
  return extra;
}

/** An official allocation. `absent` counts the applicants that its table leaves out. */
export interface OfficialSeating extends Seating {
  readonly absent: number;
}

/** Reads a table of `applicant`, `program` and perhaps `quota` and `track`. `ours` has our own choices. */
export function readSeating(
  market: Market,
  data: Data,
  options: TieOptions,
  ours?: Int32Array,
): OfficialSeating {
  const { applicantIds, programIds, quotas, tracks } = market;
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

  const trackHeader = matchColumn(table, "track");
  const trackCells = tracks && trackHeader !== undefined ? labelsOf(table, trackHeader) : undefined;
  const trackOf = trackCells && codesIn(trackCells, tracks!.names);
  const choice = new Int32Array(applicantIds.length).fill(-1);
  const [program, stated] = [choice.slice(), choice.slice()];
  applicantOf.forEach((a, row) => {
    if (programOf[row] < 0) return;
    program[a] = programOf[row];
    const track = trackCells && trackCells.codes[row] >= 0 ? trackOf?.[row] : undefined;
    choice[a] = choiceAt(market, a, program[a], track, ours?.[a]);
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
  return {
    choice,
    program,
    quota,
    withTwin: extraTwins(market, { choice, program }),
    absent: applicantIds.length - table.rowCount,
  };
}

/**
 * Each applicant's position in `market.programIds` under a table of `applicant` and `program`, or
 * −1 if the program is blank or the applicant absent. Unknown and repeated ids are errors.
 */
export function readAllocation(market: Market, official: Data): Int32Array {
  const options = mechanismOptions(market, {}, "readAllocation");
  return readSeating({ ...market, quotas: undefined }, official, options).program;
}
