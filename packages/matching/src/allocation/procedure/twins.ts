import type { Families, Market } from "@adm/core";
import { choiceOf } from "../market/market-tables";
import { type FinalPlacement, type Placement, quotasOf, withScores } from "../market/pools";
import { membersOf } from "./arrange";
import { type Place, placeWithGuarantees } from "./guarantee";

/** The applicants who share a family and a stage, as a list for each such set. */
export function twinSets(families: Families): number[][] {
  const { start, rows } = membersOf(families);
  const { stage } = families;
  const sets: number[][] = [];
  for (let family = 0; family + 1 < start.length; family++) {
    if (start[family + 1] - start[family] < 2) continue;
    const byStage = new Map<number, number[]>();
    for (let m = start[family]; m < start[family + 1]; m++) {
      const twins = byStage.get(stage[rows[m]]) ?? [];
      byStage.set(stage[rows[m]], twins);
      if (twins.push(rows[m]) === 2) sets.push(twins);
    }
  }
  return sets;
}

/** An applicant who joins a twin: with which choice, and in which quota. */
interface Move {
  readonly a: number;
  readonly c: number;
  readonly k: number;
  readonly twin: number;
}

/** Of the moves to a twin's program that someone would prefer, the one highest on its list. */
function bestMove(
  market: Market,
  { choice, quota }: Placement,
  twins: readonly number[],
  mayMove: (a: number) => boolean,
): Move | undefined {
  const { listStart, program, applicantIds } = market;
  const quotas = quotasOf(market);
  const moves = twins.filter(mayMove).flatMap((a) =>
    twins.flatMap((twin): Move[] => {
      const c = choice[twin] < 0 ? -1 : choiceOf(market, a, program[choice[twin]]);
      if (c < 0 || (choice[a] >= 0 && choice[a] <= c)) return [];
      const ranked = (k: number): boolean => !Number.isNaN(quotas[k].score[c]);
      const k = [quota?.[twin] ?? 0, ...quotas.keys()].find(ranked);
      return k === undefined ? [] : [{ a, c, k, twin }];
    }),
  );
  const position = ({ a, c }: Move): number => c - listStart[a];
  return moves.sort(
    (x, y) => position(x) - position(y) || (applicantIds[x.a] < applicantIds[y.a] ? -1 : 1),
  )[0];
}

/**
 * Places one stage, where an applicant who prefers a twin's program gets an extra seat there. Both
 * then stay at that program, and the stage is matched again to fill the seat that was left.
 */
export function placeWithTwins(
  market: Market,
  twins: readonly number[][],
  guaranteed: Int32Array | undefined,
  place: Place,
): FinalPlacement {
  const { listStart } = market;
  const withdrawn = new Uint8Array(market.program.length);
  const withTwin = new Uint8Array(market.applicantIds.length);
  const settled = withTwin.slice();
  const made: Move[] = [];
  for (let left = market; ;) {
    const holders = guaranteed?.map((c, a) => (withTwin[a] ? -1 : c));
    const placement = placeWithGuarantees(left, holders, place);
    const { choice, quota } = placement;
    const moves = twins.flatMap(
      (set) => bestMove(market, placement, set, (a) => !settled[a]) ?? [],
    );
    for (const { a, c, twin } of moves) {
      withTwin[a] = 1;
      settled[a] = 1;
      settled[twin] = 1;
      withdrawn.fill(1, listStart[a], c).fill(1, listStart[twin], choice[twin]);
    }
    if (moves.length === 0) {
      for (const { a, c, k } of made) {
        choice[a] = c;
        if (quota) quota[a] = k;
      }
      return { choice, quota, withdrawn, withTwin };
    }
    made.push(...moves);
    left = withScores(market, (score) => {
      const open = score.map((s, c) => (withdrawn[c] ? NaN : s));
      for (const { a } of made) open.fill(NaN, listStart[a], listStart[a + 1]);
      return open;
    });
  }
}
