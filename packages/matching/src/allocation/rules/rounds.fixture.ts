// Small rounds as row objects, and their results worked out from the rules' definitions alone.
import { createRandom } from "@adm/core";
import { expect } from "vitest";
import { auditMatching } from "../audit/audit-allocation";
import { createMarket } from "../market/create-market";
import { byTicket, placements, smallTables } from "../market/markets.fixture";
import { blockingPairs } from "../results/blocking-pairs";
import { allocate } from "../rounds/allocate";
import { applyRules } from "./apply-rules";

/** A small round with many ties, and with columns for every kind of rule. */
export function smallRound(seed, options = {}) {
  const tables = smallTables(seed, { applicants: 12, levels: 3, ...options });
  const random = createRandom(seed, "small round");
  const anyProgram = () => tables.programs[random.integer(tables.programs.length)].program;
  for (const row of tables.applicants) {
    Object.assign(row, {
      woman: random.integer(2),
      disabled: random.integer(2),
      born: random.integer(2) ? random.normal() : 0.5,
      near: anyProgram(),
      current: random.uniform() < 0.4 ? anyProgram() : "",
    });
  }
  return tables;
}

/** Runs rules with the tickets as the lottery. */
export function run(tables, rules, allocation = {}) {
  return allocate(applyRules(createMarket(tables), rules), { ...byTicket, ...allocation });
}

/** Each applicant's choices down to rank `cap`, with their own and their program's columns. */
export function choicesOf({ applicants, applications, programs }, cap = Infinity) {
  return applicants.map((person) =>
    applications
      .filter((row) => row.applicant === person.applicant && row.rank <= cap)
      .map((row) => ({
        ...person,
        ...programs.find((each) => each.program === row.program),
        ...row,
      })),
  );
}

/** Sorts choices by lists of numbers, the highest first, and then by ticket. */
export function sortedBy(choices, keyOf) {
  return choices.toSorted((x, y) => {
    const [ours, theirs] = [keyOf(x), keyOf(y)];
    return (
      ours.map((value, i) => theirs[i] - value).find((gap) => gap !== 0) ?? x.ticket - y.ticket
    );
  });
}

/** Deferred acceptance by its definition: `choose(program, choices)` picks from all who have ever asked. */
export function slowMatch(programs, lists, choose) {
  const left = lists.map((list) => [...list]);
  const asked = [];
  for (;;) {
    const held = programs.flatMap((program) =>
      choose(
        program,
        asked.filter((row) => row.program === program.program),
      ),
    );
    const next = left.find(
      (list) => list.length > 0 && !held.some((row) => row.applicant === list[0].applicant),
    );
    if (!next) return held;
    asked.push(next.shift());
  }
}

/** A reserve of 40% for `low`, filled first. `pick(choices, seats, quota)` chooses within a quota. */
export const RESERVE = { name: "low", share: 0.4, eligibility: "low" };
export function withReserve(pick) {
  return ({ seats }, choices) => {
    const first = pick(
      choices.filter(({ low }) => low),
      Math.round(0.4 * seats),
      "low",
    );
    const rest = choices.filter((row) => !first.includes(row));
    return [...first, ...pick(rest, seats - first.length, "open")];
  };
}

export function withoutReserve(pick) {
  return ({ seats }, choices) => pick(choices, seats, "open");
}

/** The variants in which each rule is tried: alone, with a reserve, with a list cap, and with both. */
export function variant(seed) {
  const [reserved, listCap] = [seed % 2 === 1, seed % 4 < 2 ? undefined : 2];
  return {
    reserved,
    listCap,
    chooser: reserved ? withReserve : withoutReserve,
    rules: { listCap, quotas: reserved ? [RESERVE] : undefined },
  };
}

/** Expects a matching to place exactly the `held` choices. */
export function expectHeld(matching, held, seed) {
  const expected = matching.market.applicantIds.map((id) => [
    id,
    held.find((row) => row.applicant === id)?.program ?? null,
  ]);
  expect(placements(matching), `seed ${seed}`).toEqual(Object.fromEntries(expected));
}

/** Expects no blocking pair, a clean audit of the matching's own table, and a sound explanation for everyone. */
export function expectSound(matching, seed) {
  const audit = auditMatching(matching, matching.toTable());
  const found = [
    blockingPairs(matching.market, matching),
    audit.overfilled,
    audit.irregular,
    audit.differences,
  ];
  if (!matching.withTwin) found.push(audit.blockingPairs);
  expect(
    found.flatMap((table) => table.toRows()),
    `seed ${seed}`,
  ).toEqual([]);
  const texts = matching.market.applicantIds.flatMap((id) =>
    matching.explain(id).column("explanation"),
  );
  expect(`${texts} ${matching.cutoffs()} ${matching}`, `seed ${seed}`).not.toMatch(
    /NaN|undefined|Infinity|\d{9}/,
  );
}
