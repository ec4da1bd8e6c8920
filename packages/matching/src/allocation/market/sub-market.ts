import type { GroupLimits, Market, MarketTable, Priority } from "@adm/core";
import { gatherInto } from "@adm/core/authoring";
import { sequence } from "@adm/core/numeric";
import { rowsAt, valuesAt } from "./market-tables";

/** Lists made of a market's choices. */
export interface Lists {
  /** Whose lists they are; all applicants by default. */
  readonly applicants?: Int32Array;
  readonly listStart: Int32Array;
  /** The market's choice behind each new one. */
  readonly choices: Int32Array;
}

function textsAt(texts: readonly string[], positions: Int32Array): string[] {
  const taken = new Array<string>(positions.length);
  for (let i = 0; i < positions.length; i++) taken[i] = texts[positions[i]];
  return taken;
}

// The two largest arrays have loops of their own: a shared one sees many kinds of array, which slows it.
function scoresAt(score: Float64Array, choices: Int32Array): Float64Array {
  const taken = new Float64Array(choices.length);
  for (let i = 0; i < taken.length; i++) taken[i] = choices[i] < 0 ? NaN : score[choices[i]];
  return taken;
}

function programsAt(program: Int32Array, choices: Int32Array): Int32Array {
  const taken = new Int32Array(choices.length);
  for (let i = 0; i < taken.length; i++) taken[i] = choices[i] < 0 ? 0 : program[choices[i]];
  return taken;
}

/** What a market holds for each applicant, for some of them. */
function applicantParts(market: Market, applicants: Int32Array): Partial<Market> {
  const { drawIds, guarantee, families } = market;
  return {
    applicantIds: textsAt(market.applicantIds, applicants),
    drawIds: drawIds && textsAt(drawIds, applicants),
    guarantee: guarantee && valuesAt(guarantee, applicants),
    families: families && {
      ...families,
      family: valuesAt(families.family, applicants),
      stage: valuesAt(families.stage, applicants),
      together: families.together && valuesAt(families.together, applicants),
    },
  };
}

/** The market of other lists, with the same programs and rules. Choice −1 is a blank one that cannot admit. */
export function subMarket(market: Market, { applicants, listStart, choices }: Lists): Market {
  const { tables, tracks, minimumShares } = market;
  const score = scoresAt(market.score, choices);
  const narrowed = (table: MarketTable | undefined, at?: Int32Array): MarketTable | undefined =>
    table && at ? { ...table, rows: rowsAt(table, at) } : table;
  const ofChoices = (own: { priority?: Priority; limits?: GroupLimits }): typeof own => ({
    priority: own.priority && { ...own.priority, rows: rowsAt(own.priority, choices) },
    limits: own.limits && { ...own.limits, member: valuesAt(own.limits.member, choices) },
  });
  return {
    ...market,
    ...(applicants && applicantParts(market, applicants)),
    ...ofChoices(market),
    listStart,
    program: programsAt(market.program, choices),
    score,
    rank: market.rank && valuesAt(market.rank, choices),
    tracks: tracks && {
      ...tracks,
      track: gatherInto(tracks.track, choices, new Int32Array(choices.length), -1),
    },
    minimumShares: minimumShares && {
      ...minimumShares,
      member: valuesAt(minimumShares.member, choices),
    },
    quotas: market.quotas?.map((quota) => ({
      ...quota,
      ...ofChoices(quota),
      score: quota.score === market.score ? score : scoresAt(quota.score, choices),
    })),
    tables: {
      programs: tables?.programs,
      applicants: narrowed(tables?.applicants, applicants),
      applications: narrowed(tables?.applications, choices),
    },
  };
}

/** The whole lists of some applicants. */
export function listsOf({ listStart: from }: Market, applicants: Int32Array): Lists {
  const listStart = new Int32Array(applicants.length + 1);
  for (let i = 0; i < applicants.length; i++)
    listStart[i + 1] = listStart[i] + from[applicants[i] + 1] - from[applicants[i]];
  const choices = new Int32Array(listStart[applicants.length]);
  for (let i = 0, next = 0; i < applicants.length; i++)
    for (let c = from[applicants[i]], end = listStart[i + 1]; next < end; c++) choices[next++] = c;
  return { applicants, listStart, choices };
}

/** Everyone's list, with one more choice at the end where `extra` gives one (or −1 for a blank). */
export function extendedLists(market: Market, extra: (a: number) => number | undefined): Lists {
  const from = market.listStart;
  const listStart = new Int32Array(from.length);
  const choices = new Int32Array(market.program.length + from.length);
  let next = 0;
  for (let a = 0; a + 1 < from.length; a++) {
    for (let c = from[a]; c < from[a + 1]; c++) choices[next++] = c;
    const added = extra(a);
    if (added !== undefined) choices[next++] = added;
    listStart[a + 1] = next;
  }
  return { listStart, choices: choices.slice(0, next) };
}

/** The market in which each of the given applicants has one choice. */
export function oneChoiceEach(market: Market, applicants: Int32Array, choices: Int32Array): Market {
  return subMarket(market, { applicants, listStart: sequence(applicants.length + 1), choices });
}
