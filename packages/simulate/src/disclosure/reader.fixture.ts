// A reader of published studies who shares no code with the method. It knows the JSON, the stated
// margin, and what any table implies: rows add up to totals, and nobody sits in a seat that is not there.
import loadHighs from "highs";

const MEASURES = {
  placed: (f) => f.placed,
  unplaced: (f) => f.unplaced,
  ...Object.fromEntries([0, 1, 2, 3, 4].map((band) => [`band${band}`, (f) => f.ranks[band]])),
  ...Object.fromEntries(
    ["winners", "losers", "unchanged", "newlyPlaced", "newlyUnplaced"].map((name) => [
      name,
      (f) => f.change?.[name],
    ]),
  ),
};

/** Counts by name, with what is known of them. A name is JSON, such as `["group","placed","bonus","kind","c"]`. */
class Knowledge {
  figures = new Map();
  known = new Map();
  names = new Set();
  /** Each is [terms, least, most]: the sum of weight × count lies between the two. */
  facts = [];

  count(parts, figure) {
    const name = JSON.stringify(parts);
    this.names.add(name);
    if (figure !== undefined) this.figures.set(name, figure);
    return name;
  }

  between(plus, minus, least, most) {
    this.facts.push([
      [...plus.map((name) => [name, 1]), ...minus.map((name) => [name, -1])],
      least,
      most,
    ]);
  }

  equal(plus, minus) {
    this.between(plus, minus, 0, 0);
  }
}

function readPeople(k, { policies, groupings, applicants, blur }) {
  const [baseline] = policies;
  const size = (grouping = null, level = null, figure) =>
    k.count(["size", grouping, level], figure);
  const cell = (measure, { name }, grouping = null, level = null, figure) =>
    k.count(["group", measure, name, grouping, level], figure);
  size(null, null, applicants);
  for (const policy of policies) {
    const populations = [
      [null, null, policy.everyone],
      ...groupings.flatMap(({ name, levels }, g) =>
        levels.map(({ level, applicants: people }, l) => {
          size(name, level, people);
          return [name, level, policy.groups[g][l]];
        }),
      ),
    ];
    const measures = Object.keys(MEASURES).filter(
      (name) => MEASURES[name](policy.everyone) !== undefined,
    );
    for (const [grouping, level, figures] of populations) {
      const at = (...names) =>
        names.map((name) => cell(name, policy, grouping, level, MEASURES[name](figures)));
      k.equal(at("placed", "unplaced"), [size(grouping, level)]);
      k.equal(at("band0", "band1", "band2", "band3", "band4"), at("placed"));
      if (policy === baseline) continue;
      k.equal(at("winners", "losers", "unchanged"), [size(grouping, level)]);
      k.equal(at("placed", "newlyUnplaced"), [
        cell("placed", baseline, grouping, level),
        ...at("newlyPlaced"),
      ]);
      k.between(at("winners"), at("newlyPlaced"), 0, Infinity);
      k.between(at("losers"), at("newlyUnplaced"), 0, Infinity);
    }
    for (const of of [
      size,
      ...measures.map(
        (name) =>
          (...whom) =>
            cell(name, policy, ...whom),
      ),
    ]) {
      for (const { name, columns, levels, incomplete } of groupings) {
        const parts = levels.map(({ level }) => of(name, level));
        // A grouping that does not say that it is incomplete is taken at its word, unless a bound is sought.
        k.between([of()], parts, 0, blur.margin + (incomplete ? blur.smallestGroup : 0));
        if (!incomplete) k.facts.at(-1).push("likely equal");
        if (columns.length < 2 || incomplete || levels.some(({ level }) => level === "(other)"))
          continue;
        columns.forEach((column, c) => {
          for (const value of new Set(levels.map(({ level }) => level.split(" × ")[c]))) {
            const inside = levels.filter(({ level }) => level.split(" × ")[c] === value);
            k.between(
              [of(column, value)],
              inside.map(({ level }) => of(name, level)),
              0,
              blur.margin,
            );
            k.facts.at(-1).push("likely equal");
          }
        });
      }
    }
    for (const { measure, group, lottery, verdict } of policy.effects) {
      const at = (name, under = policy) => [cell(name, under, group?.grouping, group?.level)];
      const terms = {
        placed: () => [at("placed"), at("placed", baseline)],
        firstChoice: () => [at("band0"), at("band0", baseline)],
        winners: () => [at("winners"), []],
        losers: () => [at("losers"), []],
        netWinners: () => [at("winners"), at("losers")],
      }[measure]?.();
      if (!terms) continue;
      // Where nothing is tied, every lottery gives the true difference.
      if (policies.every(({ lotterySeats }) => lotterySeats === 0))
        k.between(...terms, lottery.lower, lottery.upper);
      if (verdict === "real" || verdict === "this-cohort")
        k.between(...terms, ...(lottery.lower > 0 ? [1, Infinity] : [-Infinity, -1]));
    }
    const quotas = policy.quotas.map(({ quota, admitted }) =>
      k.count(["quota", policy.name, quota], admitted),
    );
    if (quotas.length > 0) k.equal(quotas, [cell("placed", policy)]);
  }
}

function readPrograms(k, { policies, groupings }) {
  for (const policy of policies) {
    const intakes = policy.programs.map(
      ({ program, seats, admitted, cutoff, turnover, representation }) => {
        const at = (what, figure, under = policy) =>
          k.count(["program", what, under.name, program], figure);
        const intake = at("admitted", admitted);
        k.between([intake], [], 0, seats);
        if (cutoff !== null && policy.quotas.length === 0) k.known.set(intake, seats);
        if (turnover) {
          const [entered, left] = [at("entered", turnover.entered), at("left", turnover.left)];
          k.equal([intake, left], [at("admitted", undefined, policies[0]), entered]);
          k.between([intake], [entered], 0, Infinity);
        }
        representation?.forEach((counts, g) => {
          const { name, levels, incomplete } = groupings[g];
          const parts = counts.map((count, l) =>
            k.count(["intake", policy.name, program, name, levels[l].level], count),
          );
          k.between([intake], parts, 0, Infinity);
          if (!incomplete && parts.length > 0) k.facts.at(-1).push("likely equal");
        });
        return intake;
      },
    );
    k.between([k.count(["group", "placed", policy.name, null, null])], intakes, 0, Infinity);
    for (const { from, to, people } of policy.flows) {
      const flow = k.count(["flow", policy.name, from, to], people);
      if (to !== null)
        k.between([k.count(["program", "entered", policy.name, to])], [flow], 0, Infinity);
      if (from !== null)
        k.between([k.count(["program", "left", policy.name, from])], [flow], 0, Infinity);
    }
  }
}

/** All that some summaries of one cohort say. A policy's name must mean the same in each. */
export function read(summaries) {
  const knowledge = new Knowledge();
  for (const summary of JSON.parse(JSON.stringify(summaries))) {
    readPeople(knowledge, summary);
    readPrograms(knowledge, summary);
  }
  return knowledge;
}

/** The counts nearest to the figures that satisfy every equation, with negative ones raised to 0. */
export function leastSquares({ names, figures, known, facts }) {
  const position = new Map([...names].map((name, i) => [name, i]));
  const start = [...names].map((name) => known.get(name) ?? figures.get(name) ?? 0);
  const variance = [...names].map((name) => (known.has(name) ? 0 : figures.has(name) ? 1 : 1e4));
  const rows = facts
    .filter(([, least, most, likely]) => likely || (least === 0 && most === 0))
    .map(([terms]) => terms.map(([name, weight]) => [position.get(name), weight]));
  const apply = (x) => rows.map((row) => row.reduce((sum, [i, weight]) => sum + weight * x[i], 0));
  const spread = (multipliers) => {
    const x = start.map(() => 0);
    rows.forEach((row, r) =>
      row.forEach(([i, weight]) => (x[i] += variance[i] * weight * multipliers[r])),
    );
    return x;
  };
  const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);
  // Conjugate gradients on A V Aᵀ λ = A y; the guess is y − V Aᵀ λ.
  let residual = apply(start);
  let direction = residual;
  let multipliers = rows.map(() => 0);
  for (let step = 0; step < 2000 && dot(residual, residual) > 1e-6; step++) {
    const image = apply(spread(direction));
    const size = dot(residual, residual);
    const length = size / dot(direction, image);
    multipliers = multipliers.map((value, r) => value + length * direction[r]);
    residual = residual.map((value, r) => value - length * image[r]);
    const turn = dot(residual, residual) / size;
    direction = direction.map((value, r) => residual[r] + turn * value);
  }
  const shift = spread(multipliers);
  return new Map([...names].map((name, i) => [name, Math.max(0, start[i] - shift[i])]));
}

/**
 * Those of the suspects that cannot reach 5, even for a reader who takes `margin` as a hard bound, which
 * it is not. Each round raises as many as it can; what no round can raise is proved small.
 */
export async function provedSmall({ names, figures, known, facts }, suspects, margin) {
  const highs = await loadHighs();
  const id = new Map([...names].map((name, i) => [name, `x${i}`]));
  const limits = facts.flatMap(([terms, least, most]) => {
    const sum = terms
      .map(([name, weight]) => `${weight > 0 ? "+" : "-"} ${id.get(name)}`)
      .join(" ");
    return [
      least > -Infinity && `${sum} >= ${least}`,
      most < Infinity && `${sum} <= ${most}`,
    ].filter(Boolean);
  });
  const bounds = [...figures].map(([name, figure]) =>
    known.has(name)
      ? `${id.get(name)} = ${known.get(name)}`
      : `${Math.max(figure > 0 ? 1 : 0, figure - margin)} <= ${id.get(name)} <= ${figure + margin}`,
  );
  const raise = (chosen) => {
    const { Status, Columns } = highs.solve(
      [
        `Maximize ${chosen.map((_, i) => `t${i}`).join(" + ")}`,
        "Subject To",
        ...limits,
        ...chosen.map((name, i) => `t${i} - ${id.get(name)} <= 0`),
        "Bounds",
        ...bounds,
        ...chosen.map((_, i) => `t${i} <= 5`),
        "End",
      ].join("\n"),
    );
    if (Status !== "Optimal") throw new Error(`The figures contradict each other: ${Status}`);
    return chosen.filter((_, i) => Columns[`t${i}`].Primal < 5 - 1e-6);
  };
  for (let left = suspects; left.length > 0;) {
    const stuck = raise(left);
    if (stuck.length === left.length) return stuck.flatMap((name) => raise([name]));
    left = stuck;
  }
  return [];
}

/** The true value of a count that the reader names, from each person's row. */
export function trueCount(name, people, summaries) {
  const [kind, ...parts] = JSON.parse(name);
  const groupings = summaries.flatMap((summary) => summary.groupings);
  const member = (grouping, level) => {
    if (grouping === null) return () => true;
    const levelOf = (person) =>
      grouping
        .split(" × ")
        .map((column) => person[column])
        .join(" × ");
    const shown = groupings
      .find((each) => each.name === grouping)
      ?.levels.map((each) => each.level);
    return (person) =>
      level === "(other)" ? !shown.includes(levelOf(person)) : levelOf(person) === level;
  };
  const count = (holds) => people.filter(holds).length;
  const baseline = summaries[0].policies[0].name;
  if (kind === "size") return count(member(...parts));
  if (kind === "quota") return count((p) => p.quota[parts[0]] === parts[1]);
  if (kind === "flow")
    return count((p) => p.program[baseline] === parts[1] && p.program[parts[0]] === parts[2]);
  if (kind === "intake") {
    const isMember = member(parts[2], parts[3]);
    return count((p) => p.program[parts[0]] === parts[1] && isMember(p));
  }
  const [what, policy, ...where] = parts;
  if (kind === "program") {
    return count((p) => {
      const [was, is] = [p.program[baseline] === where[0], p.program[policy] === where[0]];
      return what === "admitted" ? is : what === "entered" ? is && !was : was && !is;
    });
  }
  const isMember = member(...where);
  const holds =
    {
      placed: (after) => after < Infinity,
      unplaced: (after) => after === Infinity,
      winners: (after, before) => after < before,
      losers: (after, before) => after > before,
      unchanged: (after, before) => after === before,
      newlyPlaced: (after, before) => before === Infinity && after < Infinity,
      newlyUnplaced: (after, before) => before < Infinity && after === Infinity,
    }[what] ??
    ((after) => after < Infinity && what === `band${after <= 3 ? after - 1 : after <= 5 ? 3 : 4}`);
  return count((p) => holds(p.rank[policy], p.rank[baseline]) && isMember(p));
}

/** Each applicant's row with their `program`, `rank` (Infinity for none) and `quota` by policy, from the raw tables. */
export function peopleIn({ applicants, applications }, studies) {
  const rows = (table) => table.toRows?.() ?? table;
  const ranks = new Map(
    rows(applications).map((row) => [`${row.applicant} ${row.program}`, row.rank]),
  );
  const people = new Map(
    rows(applicants).map((row) => [
      String(row.applicant),
      { ...row, program: {}, rank: {}, quota: {} },
    ]),
  );
  for (const study of studies) {
    for (const policy of study.placements.columnNames.slice(1)) {
      for (const { applicant, program, quota } of study.matching(policy).toTable().toRows()) {
        const person = people.get(applicant);
        person.program[policy] = program;
        person.quota[policy] = quota;
        person.rank[policy] = ranks.get(`${applicant} ${program}`) ?? Infinity;
      }
    }
  }
  return [...people.values()];
}
