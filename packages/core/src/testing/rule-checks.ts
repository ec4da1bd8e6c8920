// What it takes to follow the rules that a mechanism has to carry out itself.
import type { Market, Quota } from "../market/market";
import type { Matching, MechanismRule, TieRule } from "../market/matching";
import { ensure } from "./check";
import { marketOf, type MarketSketch } from "./small-markets";

/** A market and a tie rule under which to try a mechanism. */
export interface RuledMarket {
  readonly market: Market;
  readonly ties: TieRule;
}

/** Every third applicant may use a reserve. At even indexes its unused seats pass to the open ones. */
function withReserve(sketch: MarketSketch, index: number): RuledMarket {
  const market = marketOf(sketch);
  const seats = market.seats.map((count) => Math.floor(count / 2));
  const score = Float64Array.from(
    sketch.applicants.flatMap(({ list }, a) => list.map(([, own]) => (a % 3 === 0 ? own : NaN))),
  );
  const open = market.seats.map((count, p) => count - seats[p]);
  const quotas = [
    { name: "reserve", seats, score, passTo: index % 2 === 0 ? 1 : -1 },
    { name: "open", seats: open, score: market.score, passTo: -1 },
  ];
  return { market: { ...market, quotas }, ties: "lottery" };
}

/** The first four programs share half of their seats, and so all programs rank applicants alike. */
function withSharedCap({ programs, applicants }: MarketSketch): RuledMarket {
  const alike = applicants.map(({ id, list }, a) => ({
    id,
    list: list.map(([p]) => [p, (a * 7) % 11] as const),
  }));
  const market = marketOf({ programs, applicants: alike });
  const seats = Math.floor(market.seats.subarray(0, 4).reduce((a, b) => a + b) / 2);
  const sharedCaps = [{ name: "cap", seats, programs: Int32Array.of(0, 1, 2, 3) }];
  return { market: { ...market, sharedCaps }, ties: "lottery" };
}

/** How to put a market under each such rule. */
export const RULED_MARKETS: Partial<
  Record<MechanismRule, (sketch: MarketSketch, index: number) => RuledMarket>
> = {
  quotas: withReserve,
  sharedCaps: withSharedCap,
  "admit-all": (sketch) => ({ market: marketOf(sketch), ties: "admit-all" }),
  "reject-all": (sketch) => ({ market: marketOf(sketch), ties: "reject-all" }),
};

/** Some seats, with the scores of those whom they admitted and of those who wanted them in vain. */
interface Contest {
  readonly name: string;
  readonly seats: number;
  readonly admitted: number[];
  readonly refused: number[];
}

/** The contest for each quota's seats at one program, with the seats that an earlier quota passed on. */
function contestsAt(market: Market, { choice, quota }: Matching, p: number): Contest[] {
  const quotas: readonly Quota[] = market.quotas ?? [{ ...market, name: "open", passTo: -1 }];
  const seats = quotas.map((each) => each.seats[p]);
  return quotas.map(({ name, score, passTo }, k) => {
    const [admitted, refused]: number[][] = [[], []];
    choice.forEach((got, a) => {
      if (market.program[got] === p && (quota?.[a] ?? 0) === k) admitted.push(score[got]);
      for (let c = market.listStart[a]; c < (got < 0 ? market.listStart[a + 1] : got); c++)
        if (market.program[c] === p && !Number.isNaN(score[c])) refused.push(score[c]);
    });
    if (passTo >= 0) seats[passTo] += Math.max(0, seats[k] - admitted.length);
    return {
      name: `The ${name} seats of ${market.programIds[p]}`,
      seats: seats[k],
      admitted,
      refused,
    };
  });
}

function countOf(scores: readonly number[], score: number): number {
  return scores.filter((each) => each === score).length;
}

/** Fails unless a matching keeps to the seats under its rules and, if it should be stable, to the priorities. */
export function ensureRulesKept(
  { market, ties }: RuledMarket,
  matching: Matching,
  stable: boolean,
): void {
  const contests = market.programIds.map((_, p) => contestsAt(market, matching, p));
  /** For each program under a full cap, the lowest score that the cap admitted. */
  const capCutoff = new Map<number, number>();
  for (const { name, seats, programs } of market.sharedCaps ?? []) {
    const admitted = Array.from(programs).flatMap((p) => contests[p][0].admitted);
    ensure(
      admitted.length <= seats,
      `The shared cap "${name}" of ${seats} admits ${admitted.length}.`,
    );
    if (admitted.length === seats)
      for (const p of programs) capCutoff.set(p, Math.min(...admitted));
  }
  for (const [p, atProgram] of contests.entries()) {
    for (const { name, seats, admitted, refused } of atProgram) {
      const [lowest, best] = [Math.min(...admitted), Math.max(...refused)];
      ensure(!Number.isNaN(lowest), `${name} admit someone who is not eligible for them.`);
      // Only a tie may exceed the seats. In a stable matching it is the one at the cutoff.
      const tied = (stable ? [lowest] : admitted).map((score) => countOf(admitted, score));
      const extra = ties === "admit-all" ? Math.max(1, ...tied) - 1 : 0;
      ensure(
        admitted.length - extra <= seats,
        `${name} are ${seats}, but admit ${admitted.length}.`,
      );
      if (!stable || refused.length === 0) continue;
      ensure(
        ties === "lottery" ? best <= lowest : best < lowest,
        `${name} admit a score of ${lowest} and refuse one of ${best}, under ties: "${ties}".`,
      );
      const needed = ties === "reject-all" ? countOf(refused, best) : 1;
      ensure(
        admitted.length + needed > seats || best <= (capCutoff.get(p) ?? -Infinity),
        `${name} have room, but refuse a score of ${best}.`,
      );
    }
  }
}
