import { resolveReference } from "../execution/reference";
import type { Market } from "../market/market";
import type { Matching, Mechanism, MechanismOptions, MechanismRule } from "../market/matching";
import { type Check, check, ensure, ensureSameNumbers } from "./check";
import { bestStable, canImprove, longSketch } from "./long-markets";
import { ensureRulesKept, RULED_MARKETS } from "./rule-checks";
import {
  arrangements,
  crowdedSketch,
  firstBlockingPair,
  marketOf,
  type MarketSketch,
  type Positions,
  smallSketch,
} from "./small-markets";

const SMALL_MARKETS = 150;
const LONG_MARKETS = 20;
/** Every ordering of a list is tried up to this length. */
const SHORT_LIST = 4;
const MOST_LIARS = 5;

/** A property that theory gives a mechanism. */
export type MechanismTrait = "stable" | "applicant-optimal" | "efficient" | "strategy-proof";

/** Options of {@link mechanismChecks}. */
export interface MechanismCheckOptions<Options> {
  /** The properties that the mechanism claims. */
  readonly traits?: readonly MechanismTrait[];
  /** Options for every call of it. */
  readonly options?: Options;
}

type Run = (sketch: MarketSketch) => Positions;

function positionsOf({ listStart }: Market, { choice }: Matching): Positions {
  return Array.from(choice, (c, a) => (c < 0 ? listStart[a + 1] : c) - listStart[a]);
}

function ensureFeasible(market: Market, matching: Matching): void {
  const { applicantIds, programIds, listStart } = market;
  ensure(
    matching?.choice?.length === applicantIds.length,
    "The matching needs a choice for each applicant.",
  );
  const free = market.seats.slice();
  const rows = matching.toTable().toRows();
  matching.choice.forEach((c, a) => {
    const who = applicantIds[a];
    const p = c < 0 ? -1 : market.program[c];
    ensure(
      c === -1 || (c >= listStart[a] && c < listStart[a + 1]),
      `${who} got a choice that is not on their list.`,
    );
    ensure(
      c < 0 || !Number.isNaN(market.score[c]),
      `${who} is admitted where they are not eligible.`,
    );
    ensure(c < 0 || free[p]-- > 0, `${programIds[p]} admits more applicants than it has seats.`);
    ensure(matching.program[a] === p, `The program of ${who} is not that of their choice.`);
    ensure(
      matching.rank[a] === (c < 0 ? 0 : c - listStart[a] + 1),
      `The rank of ${who} is not that of their choice.`,
    );
    ensure(
      rows[a]?.applicant === who && rows[a].program === (programIds[p] ?? null),
      `toTable misplaces ${who}.`,
    );
  });
}

function reversed({ programs, applicants }: MarketSketch): MarketSketch {
  const turned = applicants.map(({ id, list }) => ({
    id,
    list: list.map(([p, score]) => [programs.length - 1 - p, score] as const),
  }));
  return { programs: programs.toReversed(), applicants: turned.toReversed() };
}

function ensureStable(sketch: MarketSketch, run: Run): void {
  const pair = firstBlockingPair(sketch, run(sketch));
  ensure(pair === undefined, `${pair} would rather be together.`);
}

function ensureApplicantOptimal(sketch: MarketSketch, run: Run): void {
  const what = "List positions, against the best in any stable matching";
  ensureSameNumbers(run(sketch), bestStable(sketch), what);
}

function ensureEfficient(sketch: MarketSketch, run: Run): void {
  ensure(!canImprove(sketch, run(sketch)), "Some applicants could do better, and nobody worse.");
}

function ensureStrategyProof(sketch: MarketSketch, run: Run): void {
  const got = run(sketch);
  // In a large market, the three who fare worst try each higher choice alone.
  const worst = [...got.keys()].sort((a, b) => got[b] - got[a]);
  for (const a of got.length > MOST_LIARS ? worst.slice(0, 3) : worst) {
    const { id, list } = sketch.applicants[a];
    const lies =
      list.length > SHORT_LIST ? list.slice(0, got[a]).map((each) => [each]) : arrangements(list);
    for (const stated of got[a] > 0 ? lies : []) {
      const place =
        stated[run({ ...sketch, applicants: sketch.applicants.with(a, { id, list: stated }) })[a]];
      const lie = stated.map(([p]) => sketch.programs[p].id).join(", ");
      ensure(!place || list.indexOf(place) >= got[a], `${id} gains by listing ${lie}.`);
    }
  }
}

/** Runs a test on each small market and each with long lists, and adds the market to its failure. */
function onMarkets(tied: boolean, test: (sketch: MarketSketch) => void): void {
  for (let index = 0; index < SMALL_MARKETS + LONG_MARKETS; index++) {
    const sketch = (index < SMALL_MARKETS ? smallSketch : longSketch)(
      index,
      tied && index % 2 === 0,
    );
    try {
      test(sketch);
    } catch (error) {
      if (error instanceof Error)
        error.message += `\nThe market, with lists of [program, score]: ${JSON.stringify(sketch)}`;
      throw error;
    }
  }
}

/**
 * The promises of the `Mechanism` interface and the traits that a mechanism claims, as checks for
 * any test runner. They run on generated markets with short and long lists, and with ties. Quotas,
 * shared caps and the other tie rules are tried where the mechanism says that it `follows` them.
 *
 * @example
 * for (const { name, run } of mechanismChecks(myMechanism, { traits: ["stable"] })) it(name, run);
 */
export function mechanismChecks<Options extends MechanismOptions>(
  mechanism: Mechanism<Options>,
  { traits = [], options }: MechanismCheckOptions<Options> = {},
): Check[] {
  const run = (sketch: MarketSketch, by = mechanism): Positions => {
    const market = marketOf(sketch);
    const matching = by(market, options);
    ensureFeasible(market, matching);
    return positionsOf(market, matching);
  };
  const always = (
    name: string,
    test: (sketch: MarketSketch, run: Run) => void,
    tied = true,
  ): Check => check(name, () => onMarkets(tied, (sketch) => test(sketch, run)));
  const rules = (mechanism.follows ?? []).filter((rule) => RULED_MARKETS[rule]);
  const underRule = (rule: MechanismRule, stable: boolean): void => {
    for (let index = 0; index < LONG_MARKETS; index++) {
      const ruled = RULED_MARKETS[rule]!(longSketch(index, true), index);
      const matching = mechanism(ruled.market, { ...options, ties: ruled.ties } as Options);
      ensureRulesKept(ruled, matching, stable);
    }
  };
  const claimed: Record<MechanismTrait, Check> = {
    stable: check("is stable", () => {
      onMarkets(true, (sketch) => ensureStable(sketch, run));
      for (const rule of rules) underRule(rule, true);
    }),
    "applicant-optimal": always(
      "gives each applicant their best stable place",
      ensureApplicantOptimal,
      false,
    ),
    efficient: always("is efficient", ensureEfficient),
    "strategy-proof": always("rewards no reordering or shortening of a list", ensureStrategyProof),
  };
  for (const trait of traits)
    ensure(
      Object.hasOwn(claimed, trait),
      `There is no trait "${trait}". Known: ${Object.keys(claimed).join(", ")}.`,
    );
  return [
    always("admits only listed, eligible applicants, within the seats", (sketch) => run(sketch)),
    always("leaves the market unchanged", (sketch) => {
      const [market, fresh] = [marketOf(sketch), marketOf(sketch)];
      mechanism(market, options);
      for (const key of ["seats", "listStart", "program", "score"] as const)
        ensureSameNumbers(market[key], fresh[key], `market.${key} afterward`);
    }),
    always("gives the same result each time", (sketch) =>
      ensureSameNumbers(run(sketch), run(sketch), "A second call"),
    ),
    always("gives the same result in any order of applicants and programs", (sketch) =>
      ensureSameNumbers(
        run(reversed(sketch)).toReversed(),
        run(sketch),
        "List positions in reversed order",
      ),
    ),
    always("is not moved by a last choice that has no seats", (sketch) => {
      const programs = [...sketch.programs, { id: "closed", seats: 0 }];
      const applicants = sketch.applicants.map(({ id, list }) => ({
        id,
        list: [...list, [programs.length - 1, 1] as const],
      }));
      const got = run({ programs, applicants }).map((position, a) =>
        Math.min(position, sketch.applicants[a].list.length),
      );
      ensureSameNumbers(got, run(sketch), "List positions with that choice");
    }),
    check("matches an empty market", () => run({ programs: [], applicants: [] })),
    check("matches hundreds of applicants with the same full list", () => run(crowdedSketch(300))),
    check("travels to a worker by its declared reference", async () => {
      if (!mechanism.reference) return;
      const copy = await resolveReference<Mechanism<Options>>(structuredClone(mechanism.reference));
      onMarkets(true, (sketch) =>
        ensureSameNumbers(run(sketch, copy), run(sketch), "The mechanism behind the reference"),
      );
    }),
    ...rules.map((rule) => check(`follows ${rule}, as it declares`, () => underRule(rule, false))),
    ...traits.map((trait) => claimed[trait]),
  ];
}
