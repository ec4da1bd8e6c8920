// Generated markets, and slow but plain answers that share no code with the mechanisms.
import { createRandom } from "@adm/core";
import { createMarket } from "./create-market";

/** The tables of a small market. `levels` is how many scores there are; `common` gives each applicant one. */
export function smallTables(
  seed,
  { applicants = 9, programs = 4, levels = 1e9, common = false, seats = 4 } = {},
) {
  const random = createRandom(seed, "small market");
  const people = Array.from({ length: 1 + random.integer(applicants) }, (_, a) => ({
    applicant: `A${a}`,
    low: random.integer(2),
    rural: random.integer(2),
    merit: 1 + random.integer(levels),
    other: 1 + random.integer(levels),
    ticket: random.uniform(),
  }));
  const offered = Array.from({ length: 2 + random.integer(programs - 1) }, (_, p) => ({
    program: `P${p}`,
    seats: random.uniform() < 0.1 ? 0 : 1 + random.integer(seats),
  }));
  const applications = people.flatMap(({ applicant, merit }) =>
    Array.from(
      random
        .permutation(offered.length)
        .subarray(random.integer(2) * random.integer(offered.length)),
      (p, i) => ({
        applicant,
        program: `P${p}`,
        rank: i + 1,
        score: common ? merit : 1 + random.integer(levels),
        gain: random.integer(2) ? random.integer(4) : random.normal(),
      }),
    ),
  );
  return { applicants: people, programs: offered, applications };
}

/** A market from lists such as `{ Ana: { law: 8, art: 7 } }`, in order of preference. */
export function marketFrom(seats, lists, columns = {}) {
  return createMarket({
    programs: Object.entries(seats).map(([program, seats]) => ({ program, seats })),
    applicants: Object.keys(lists).map((applicant) => ({ applicant, ...columns[applicant] })),
    applications: Object.entries(lists).flatMap(([applicant, list]) =>
      Object.entries(list).map(([program, score], i) => ({
        applicant,
        program,
        rank: i + 1,
        score,
      })),
    ),
  });
}

export function placements(matching, column = "program") {
  return Object.fromEntries(
    matching
      .toTable()
      .toRows()
      .map((row) => [row.applicant, row[column]]),
  );
}

export function shuffled(tables, seed) {
  const random = createRandom(seed, "shuffle");
  const entries = Object.entries(tables).map(([name, rows]) => [
    name,
    Array.from(random.permutation(rows.length), (i) => rows[i]),
  ]);
  return Object.fromEntries(entries);
}

export function seeds(count) {
  return Array.from({ length: count }, (_, seed) => seed);
}

/** Random quotas: reserves and hard ones, with their own scores, in any order, some passing seats to each other. */
export function someQuotas(seed) {
  const random = createRandom(seed, "quotas");
  const precedence = Array.from(random.permutation(3), (k) => ["low", "rural", "open"][k]);
  const quotas = ["low", "rural"].map((name) => {
    const later = precedence.slice(precedence.indexOf(name) + 1);
    const unused = [{}, { hard: true }, { passTo: later[random.integer(later.length)] }][
      random.integer(3)
    ];
    return {
      name,
      share: name === "low" ? 0.4 : 0.3,
      eligibility: name,
      score: random.integer(2) ? "other" : undefined,
      ...unused,
    };
  });
  return { quotas, precedence };
}

/** Each applicant's choices, as objects. */
export function listsOf({ applicantIds, listStart, program }) {
  return applicantIds.map((_, a) =>
    Array.from(program.subarray(listStart[a], listStart[a + 1]), (p, i) => ({
      a,
      p,
      c: listStart[a] + i,
    })),
  );
}

/** Whom program `p` picks from these choices, quota by quota. `ticket` orders ties under a lottery. */
export function pick(market, p, candidates, ties, ticket) {
  const quotas = market.quotas ?? [{ seats: market.seats, score: market.score, passTo: -1 }];
  const seats = quotas.map((quota) => quota.seats[p]);
  const picked = [];
  quotas.forEach(({ score, passTo }, k) => {
    const line = candidates
      .filter(({ c }) => !Number.isNaN(score[c]) && !picked.some((each) => each.c === c))
      .sort((x, y) => score[y.c] - score[x.c] || ticket[x.a] - ticket[y.a]);
    const count = (test) => line.filter(({ c }) => test(score[c])).length;
    const fits = ({ c }, i) =>
      ties === "lottery"
        ? i < seats[k]
        : ties === "admit-all"
          ? count((s) => s > score[c]) < seats[k]
          : count((s) => s >= score[c]) <= seats[k];
    picked.push(...line.filter(fits).map((each) => ({ ...each, k })));
    if (passTo >= 0) seats[passTo] += Math.max(0, seats[k] - line.length);
  });
  return picked;
}

/** The cumulative offer process: `choose` picks from every offer ever made. It returns each applicant's pick. */
export function cumulativeOffers(market, choose) {
  const lists = listsOf(market);
  const offers = [];
  for (;;) {
    const held = choose(offers);
    const next = lists.find((list, a) => list.length > 0 && !held.some((each) => each.a === a));
    if (!next) return lists.map((_, a) => held.find((each) => each.a === a));
    offers.push(next.shift());
  }
}

/** Deferred acceptance by its definition. */
export function slowDeferredAcceptance(market, ties, ticket) {
  return cumulativeOffers(market, (offers) =>
    market.programIds.flatMap((_, p) =>
      pick(
        market,
        p,
        offers.filter((each) => each.p === p),
        ties,
        ticket,
      ),
    ),
  );
}

/** Every way to give each applicant one choice or −1, within the programs' seats. */
export function allChoices(market) {
  return listsOf(market).reduce(
    (partial, list) =>
      partial.flatMap((chosen) => [
        [...chosen, -1],
        ...list
          .filter(
            ({ p, c }) =>
              !Number.isNaN(market.score[c]) &&
              chosen.filter((d) => market.program[d] === p).length < market.seats[p],
          )
          .map(({ c }) => [...chosen, c]),
      ]),
    [[]],
  );
}

/** Whether applicant's choice `c` is at least as good as `d`. */
export function noWorse(c, d) {
  return d < 0 || (c >= 0 && c <= d);
}

export const byTicket = { lottery: { column: "ticket" } };

export function ticketsOf(tables) {
  return tables.applicants.map(({ ticket }) => ticket);
}
