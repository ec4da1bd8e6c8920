// Reads a report as a person would, from its words, cells and drawn marks, and checks each against the
// placements. It uses nothing of the summary.
import { parseHTML } from "linkedom";
import { expect } from "vitest";

const MARGIN = 10;
const number = (text) => Number(text.replace(/,/g, "").replace("−", "-"));
const all = (node, selector) => [...node.querySelectorAll(selector)];
const ownText = (node) =>
  [...node.childNodes]
    .filter(({ nodeType }) => nodeType === 3)
    .map(({ textContent }) => textContent)
    .join("")
    .trim();

/** Every figure of the page that this reader understands, checked. It returns how many of each kind. */
export function readBack(page, { people, programs, groups, policies, isPublic, mayOverfill }) {
  const { document } = parseHTML(page);
  const [baseline] = policies;
  const seen = {};
  const note = (kind) => (seen[kind] = (seen[kind] ?? 0) + 1);

  const members = new Map([["Everyone", people]]);
  const groupingOf = new Map();
  for (const grouping of groups) {
    const columns = [grouping].flat();
    const name = columns.map((column) => column.replaceAll("_", " ")).join(" × ");
    const binary = columns.map((column) => people.every((person) => /^[01]$/.test(person[column])));
    for (const person of people) {
      const level = columns
        .map((column, c) => (binary[c] ? (Number(person[column]) ? "yes" : "no") : person[column]))
        .join(" × ");
      const label = `${name}: ${level}`;
      if (!members.has(label)) members.set(label, []);
      members.get(label).push(person);
      groupingOf.set(label, name);
    }
  }
  const listed = new Set(all(document, '[data-table="groups"] tbody th').map(ownText));
  for (const name of new Set(groupingOf.values())) {
    const small = [...groupingOf]
      .filter(([label, of]) => of === name && !listed.has(label))
      .map(([label]) => members.get(label));
    for (const { length } of small) expect(length).toBeLessThan(isPublic ? 50 + MARGIN : 0);
    members.set(`${name}: other`, small.flat());
  }

  const HOLDS = {
    Placed: (after) => after < Infinity,
    "First choice": (after) => after === 1,
    "No place": (after) => after === Infinity,
    "Do better": (after, before) => after < before,
    "Do worse": (after, before) => after > before,
    "Newly placed": (after, before) => before === Infinity && after < before,
    "Left without a place": (after, before) => after === Infinity && before < after,
    "Choice 1": (after) => after === 1,
    "Choice 2": (after) => after === 2,
    "Choice 3": (after) => after === 3,
    "Choice 4 to 5": (after) => after === 4 || after === 5,
    "Choice 6 or lower": (after) => after > 5 && after < Infinity,
    Applicants: () => true,
  };
  const count = (label, policy, measure) =>
    members.get(label).filter(({ rank }) => HOLDS[measure](rank[policy], rank[baseline])).length;
  const percent = (label, policy, measure) =>
    (100 * count(label, policy, measure)) / members.get(label).length;
  const net = (label, policy) =>
    count(label, policy, "Do better") - count(label, policy, "Do worse");

  function checkCount(text, truth, margin = MARGIN) {
    const figure = text.includes("none or a few") ? 0 : number(/[\d,]+/.exec(text)[0]);
    if (isPublic) expect(Math.abs(figure - truth), text).toBeLessThanOrEqual(margin);
    else expect(figure, text).toBe(truth);
    note("count");
  }
  /** A number with its own ±, or else exact to its last digit. */
  function checkAmount(text, truth) {
    const [, value, decimals = "", margin] = /(−?[\d,]+(?:\.(\d+))?)%?(?: ±([\d.]+))?/.exec(text);
    expect(margin !== undefined, text).toBe(isPublic);
    expect(Math.abs(number(value) - truth), text).toBeLessThanOrEqual(
      Number(margin ?? 0.5 * 10 ** -decimals.length) + 1e-9,
    );
    note("amount");
  }
  /** A share in a sentence, whose margin follows from that of its counts. */
  function checkShare(text, label, policy, measure) {
    const slack = isPublic
      ? (100 * MARGIN * Math.SQRT2) / (members.get(label).length - MARGIN) + 0.5
      : 0.05 + 1e-9;
    expect(
      Math.abs(number(/[\d.]+(?=%)/.exec(text)[0]) - percent(label, policy, measure)),
      text,
    ).toBeLessThanOrEqual(slack);
  }
  const policyAt = (node) => node.closest("[data-policy]")?.getAttribute("data-policy");

  for (const figure of all(document, "figure[data-plot]")) {
    const kind = figure.getAttribute("data-plot");
    const ticks = all(figure, ".axis:last-child text").map((tick) => [
      parseFloat(tick.getAttribute("x")),
      number(tick.textContent.replace("%", "")),
    ]);
    const [left, right] = [ticks[0][1] * (kind === "winners" ? -1 : 1), ticks.at(-1)[1]];
    const valueAt = (x) => left + (parseFloat(x) / 100) * (right - left);
    const pixel = (right - left) * 2e-4;
    for (const row of all(figure, ".row:not(.axis)")) {
      const name = ownText(row.querySelector(".label"));
      const [label, policy] = policyAt(figure) ? [name, policyAt(figure)] : ["Everyone", name];
      const truths = {
        winners: () => [-percent(label, policy, "Do worse"), percent(label, policy, "Do better")],
        placed: () => [percent(label, policy, "First choice"), percent(label, policy, "Placed")],
        "placed-change": () => [baseline, policy].map((each) => percent(label, each, "Placed")),
        "first-change": () =>
          [baseline, policy].map((each) => percent(label, each, "First choice")),
        effects: () => [(100 * net(label, policy)) / members.get(label).length],
      }[kind]();
      const [marks, texts] = [
        all(row, "svg g"),
        all(row, ".value span").map(({ textContent }) => textContent),
      ];
      truths.forEach((truth, s) => {
        const [bar, dot, line] = ["rect", "circle", "line"].map((tag) =>
          marks[s].querySelector(tag),
        );
        const end =
          bar &&
          parseFloat(bar.getAttribute("x")) +
            (kind === "winners" && s === 0 ? 0 : parseFloat(bar.getAttribute("width")));
        const drawn = valueAt(dot ? dot.getAttribute("cx") : end);
        const reach = isPublic ? (right - left) * 0.004 : 0;
        const [low, high] = line
          ? ["x1", "x2"].map((x) => valueAt(line.getAttribute(x)))
          : [drawn - reach, drawn + reach];
        expect(isPublic || !line).toBe(true);
        expect(
          truth >= low - pixel && truth <= high + pixel,
          `${kind} ${label} ${policy}: ${truth} in ${low} to ${high}`,
        ).toBe(true);
        if (texts[s] !== "none or a few")
          checkAmount(texts[s], kind === "winners" ? Math.abs(truth) : truth);
        note("mark");
      });
    }
  }

  const rowsOf = (kinds) =>
    all(document, kinds.map((kind) => `[data-table="${kind}"]`).join()).flatMap((table) => {
      const headings = all(table, "thead th").map(ownText);
      return all(table, "tbody tr").map((row) => ({
        table,
        cells: new Map([...row.children].map((cell, c) => [headings[c], cell])),
      }));
    });

  for (const { table, cells } of rowsOf(["overview", "choices", "seats", "groups"])) {
    const [label, policy] = cells.has("Group")
      ? [ownText(cells.get("Group")), policyAt(table)]
      : ["Everyone", ownText(cells.get("Policy"))];
    for (const [heading, cell] of cells) {
      if (cell.textContent === "–") continue;
      if (heading === "Mean rank") {
        const ranks = members
          .get(label)
          .map(({ rank }) => rank[policy])
          .filter(Number.isFinite);
        checkAmount(cell.textContent, ranks.reduce((a, b) => a + b) / ranks.length);
      }
      if (!(heading in HOLDS)) continue;
      checkCount(ownText(cell), count(label, policy, heading));
      if (cell.querySelector("small"))
        checkAmount(cell.querySelector("small").textContent, percent(label, policy, heading));
    }
  }

  for (const { table, cells } of rowsOf(["gaps"])) {
    const name = /by (.*?)( \(not printed.*)?$/.exec(
      table.closest("details").querySelector("summary").textContent,
    )[1];
    const policy = ownText(cells.get("Policy"));
    for (const [heading, measure] of [
      ["Gap in the share placed", "Placed"],
      ["Gap in first choices", "First choice"],
    ]) {
      const ends = /“(.*)” over “(.*)”/.exec(cells.get(heading)?.textContent ?? "");
      if (!ends) continue;
      const gap =
        percent(`${name}: ${ends[1]}`, policy, measure) -
        percent(`${name}: ${ends[2]}`, policy, measure);
      expect(gap).toBeGreaterThan(0);
      checkAmount(ownText(cells.get(heading)), gap);
      const shares = [...groupingOf].flatMap(([label, of]) =>
        of === name && members.get(label).length >= 5 ? [percent(label, policy, measure)] : [],
      );
      if (!isPublic) expect(gap).toBeCloseTo(Math.max(...shares) - Math.min(...shares), 9);
      note("gap");
    }
  }

  for (const { table, cells } of rowsOf(["effects"])) {
    const [label, policy, measure] = [
      ownText(cells.get("Group")),
      policyAt(table),
      ownText(cells.get("Measure")),
    ];
    if (measure !== "Better less worse" && !(measure in HOLDS)) continue;
    const truth =
      measure in HOLDS
        ? count(label, policy, measure) - count(label, baseline, measure)
        : net(label, policy);
    const figure = number(cells.get("Difference").textContent.replace("+", ""));
    expect(Math.abs(figure - truth)).toBeLessThanOrEqual(isPublic ? MARGIN * Math.SQRT2 : 0);
    const [lower, upper] = cells
      .get("Other cohorts")
      .textContent.split(" to ")
      .map((end) => number(end.replace("+", "")));
    if (measure.startsWith("Do ")) expect(lower).toBeGreaterThanOrEqual(0);
    const verdict = ownText(cells.get("Reading"));
    if (verdict === "Holds" || verdict === "This cohort only")
      expect(Math.sign(figure)).toBe(Math.sign(truth));
    if (verdict === "Holds")
      expect(lower * (upper ?? lower), `${label} ${measure}`).toBeGreaterThan(0);
    note("effect");
  }

  const idOf = (label) => (label === "no place" ? null : (/\((\w+)\)$/.exec(label)?.[1] ?? label));
  const moves = new Map(
    policies.map((policy) => [
      policy,
      people.map(({ program }) => [program[baseline], program[policy]]),
    ]),
  );
  const moving = (policy, holds) =>
    moves.get(policy).filter(([from, to]) => holds(from, to)).length;
  for (const { table, cells } of rowsOf(["programs", "program", "flows"])) {
    const policy = policyAt(table) ?? ownText(cells.get("Policy"));
    if (cells.has("From")) {
      const [from, to] = ["From", "To"].map((end) => idOf(ownText(cells.get(end))));
      checkCount(
        ownText(cells.get("People")),
        moving(policy, (was, is) => was === from && is === to),
      );
      continue;
    }
    const id =
      table.closest("[data-program]")?.getAttribute("data-program") ??
      idOf(ownText(cells.get("Program")));
    const truths = {
      Admitted: (was, is) => is === id,
      Enter: (was, is) => is === id && was !== id,
      Leave: (was, is) => was === id && is !== id,
    };
    for (const [heading, holds] of Object.entries(truths))
      if (cells.has(heading) && ownText(cells.get(heading)) !== "–")
        checkCount(ownText(cells.get(heading)), moving(policy, holds));
    if (!mayOverfill)
      expect(number(/[\d,]+|$/.exec(ownText(cells.get("Admitted")))[0])).toBeLessThanOrEqual(
        number(ownText(cells.get("Seats"))),
      );
  }

  const N = "((?:about )?[\\d,]+|none or a few)";
  const S = "((?: \\([\\d.]+%\\))?)";
  const MOVERS = `${N}${S} do(?:es)? better and ${N}${S} do(?:es)? worse`;
  const checkMovers = (label, policy, [better, betterShare, worse, worseShare]) => {
    for (const [people, share, measure] of [
      [better, betterShare, "Do better"],
      [worse, worseShare, "Do worse"],
    ]) {
      checkCount(people, count(label, policy, measure));
      if (share) checkShare(share, label, policy, measure);
    }
  };
  const named = [...groupingOf]
    .filter(([label, name]) => !name.includes(" × ") && listed.has(label))
    .map(([label]) => label);
  const checkChange = (policy, text, measure) => {
    const change = count("Everyone", policy, measure) - count("Everyone", baseline, measure);
    if (/too small/.test(text))
      return expect(isPublic && Math.abs(change) <= 3 * MARGIN).toBe(true);
    if (/as many/.test(text)) return expect(change).toBe(0);
    expect(Math.sign(change), text).toBe(/ more /.test(text) ? 1 : -1);
    checkCount(text, Math.abs(change), MARGIN * Math.SQRT2);
  };
  const aboveSeats = (policy) =>
    [...programs].reduce(
      (sum, [id, { seats }]) => sum + Math.max(0, moving(policy, (was, is) => is === id) - seats),
      0,
    );
  const splitFamilies = (policy) => {
    const schools = new Map();
    for (const { family, program } of people)
      if (family !== null && program[policy] !== null)
        schools.set(
          family,
          (schools.get(family) ?? new Set()).add(programs.get(program[policy]).school),
        );
    return [...schools.values()].filter(({ size }) => size > 1).length;
  };
  let current;
  const SENTENCES = [
    [
      `Under “.*”, ${N} of ([\\d,]+) applicants get a place${S}, and ${N}${S} get their first choice\\.`,
      (policy, [placed, size, placedShare, first, firstShare]) => {
        checkCount(placed, count("Everyone", policy, "Placed"));
        checkCount(size, people.length);
        checkCount(first, count("Everyone", policy, "First choice"));
        checkShare(placedShare, "Everyone", policy, "Placed");
        checkShare(firstShare, "Everyone", policy, "First choice");
      },
    ],
    [
      "By .*, the widest gap .* is (.*) points, in favor of “(.*)” over “(.*)”\\.",
      (policy, [size, high, low]) => {
        const gap = percent(high, policy, "Placed") - percent(low, policy, "Placed");
        expect(gap).toBeGreaterThan(0);
        checkAmount(size, gap);
      },
    ],
    [
      "Under “.*”, nobody’s result changes\\.",
      (policy) => expect(moving(policy, (was, is) => was !== is)).toBe(0),
    ],
    [
      `Under “.*?”, (.*?)${MOVERS}(?:; .*?)?\\.$`,
      (policy, [opening, ...movers]) => {
        checkMovers("Everyone", policy, movers);
        for (const [, label, among, verb] of opening.matchAll(
          /“(.*?)” (is among the groups that )?(gain|lose)s? most/g,
        )) {
          const sign = verb === "gain" ? 1 : -1;
          expect(sign * net(label, policy)).toBeGreaterThan(0);
          const best = Math.max(...named.map((each) => sign * net(each, policy)));
          expect(best - sign * net(label, policy)).toBeLessThanOrEqual(
            among && isPublic ? 2 * MARGIN : 0,
          );
          note("leader");
        }
      },
    ],
    [
      `Those in “(.*)” are ${N} of the ([\\d,]+) who do better, and ${N} of the ([\\d,]+) who do worse\\.`,
      (policy, [label, better, allBetter, worse, allWorse]) => {
        current = label;
        checkMovers(label, policy, [better, "", worse, ""]);
        checkMovers("Everyone", policy, [allBetter, "", allWorse, ""]);
      },
    ],
    [
      `(?:In|For its size,) “(.*)”(?:,| \\w+ most:) ${MOVERS}\\.`,
      (policy, [label, ...movers]) => {
        current = label;
        checkMovers(label, policy, movers);
      },
    ],
    [
      "Its share placed goes from (.*%) to (.*%)\\.",
      (policy, [before, after]) => {
        checkShare(before, current, baseline, "Placed");
        checkShare(after, current, policy, "Placed");
        const [from, to] = [before, after].map((text) => number(/[\d.]+/.exec(text)[0]));
        expect(Math.sign(to - from)).toBe(
          Math.sign(count(current, policy, "Placed") - count(current, baseline, "Placed")),
        );
      },
    ],
    [
      "Its share placed stays at (.*%)\\.",
      (policy, [share]) =>
        [baseline, policy].forEach((each) => checkShare(share, current, each, "Placed")),
    ],
    [
      "Any change in its share placed is too small to show\\.",
      (policy) =>
        expect(
          isPublic &&
            Math.abs(count(current, policy, "Placed") - count(current, baseline, "Placed")) <=
              3 * MARGIN,
        ).toBe(true),
    ],
    [
      `Of those in “(.*)” who do worse, ${N} lose their seat to someone in “(.*)”\\.`,
      (policy, [displaced, figure, by]) => {
        const entering = (p, id) => p.program[policy] === id && p.program[baseline] !== id;
        const losing = (p, id) => p.program[baseline] === id && p.rank[policy] > p.rank[baseline];
        const size = (label, holds, id) => members.get(label).filter((p) => holds(p, id)).length;
        const places = new Set(
          members
            .get(displaced)
            .filter((p) => losing(p, p.program[baseline]))
            .map((p) => p.program[baseline]),
        );
        const truth = [...places].reduce(
          (sum, id) =>
            sum +
            (size(displaced, losing, id) * size(by, entering, id)) /
              Math.max(size("Everyone", losing, id), size("Everyone", entering, id)),
          0,
        );
        checkCount(figure, Math.round(truth + 1e-9));
      },
    ],
    [
      `Newly placed: ${N}\\. Left without a place: ${N}\\.`,
      (policy, [gained, lost]) => {
        checkCount(gained, count("Everyone", policy, "Newly placed"));
        checkCount(lost, count("Everyone", policy, "Left without a place"));
      },
    ],
    [
      "In all, (.*?)(?:, and (.*))?\\.$",
      (policy, [placed, first = placed]) => {
        checkChange(policy, placed, "Placed");
        checkChange(policy, first, "First choice");
      },
    ],
    [
      `Places given above the seats: ${N}\\.`,
      (policy, [figure]) => checkCount(figure, aboveSeats(policy)),
    ],
    [
      `Families split between schools: ${N}, (?:against ${N} under the baseline|with any change too small to show)\\.`,
      (policy, [after, before]) => {
        checkCount(after, splitFamilies(policy));
        if (before) checkCount(before, splitFamilies(baseline));
      },
    ],
    [
      "The rule moves more people than a new lottery alone would\\.|Drawing the lottery again.*\\.",
      () => {},
    ],
  ].map(([pattern, check]) => [new RegExp(`^(?:${pattern})`), check]);

  for (const node of all(document, ".finding[data-policy] > p, .finding[data-policy] li")) {
    for (let text = node.textContent; text !== "";) {
      const [pattern, check] = SENTENCES.find(([each]) => each.test(text)) ?? [];
      expect(pattern, `No reading for: ${text}`).toBeDefined();
      const [whole, ...parts] = pattern.exec(text);
      check(policyAt(node), parts);
      note("sentence");
      text = text.slice(whole.length).trim();
    }
  }
  return seen;
}
