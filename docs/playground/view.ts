// Results as elements. Text is only ever appended as text.
import type { Cell } from "@adm/core";
import type { Comparison, Rows } from "./session";

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function table(
  caption: string,
  header: readonly string[],
  rows: readonly (Node | string)[][],
): HTMLElement {
  const line = ([first, ...rest]: (Node | string)[]): HTMLElement =>
    element(
      "tr",
      {},
      element("th", { scope: "row" }, first),
      ...rest.map((cell) => element("td", {}, cell)),
    );
  const head = element("tr", {}, ...header.map((name) => element("th", { scope: "col" }, name)));
  return element(
    "table",
    {},
    element("caption", {}, caption),
    element("thead", {}, head),
    element("tbody", {}, ...rows.map(line)),
  );
}

function text(cell: Cell): string {
  return typeof cell === "number" ? cell.toLocaleString("en-US") : (cell ?? "–");
}

function percent(share: Cell): string {
  return `${(100 * Number(share)).toFixed(1)}%`;
}

export function headlineOf({ totals: [today, proposed] }: Comparison): string {
  const { applicants, winners, losers, placed } = proposed;
  return `Of ${text(applicants)} applicants, ${text(winners)} do better and ${text(losers)} do worse. ${text(placed)} are placed, against ${text(today.placed)} today.`;
}

export function groupTable({ totals, groups }: Comparison): HTMLElement {
  const half = groups.length / 2;
  const pairs = [totals, ...groups.slice(half).map((row, i) => [groups[i], row])];
  const shares = pairs.map(([, { losers, winners, applicants }]) =>
    [losers, winners].map((people) => Number(people) / Number(applicants)),
  );
  const reach = Math.max(0.01, ...shares.flat());
  const bar = (share: number, side: number): HTMLElement => {
    const drawn = element(
      "span",
      { className: side === 0 ? "bar worse" : "bar better" },
      percent(share),
    );
    drawn.style.setProperty("--share", percent(share / reach));
    return drawn;
  };
  const rows = pairs.map(([today, proposed], i) => [
    i === 0 ? "Everyone" : `${proposed.grouping}: ${proposed.level}`,
    ...shares[i].map(bar),
    ...["placedShare", "firstChoiceShare"].map(
      (share) => `${percent(today[share])} → ${percent(proposed[share])}`,
    ),
  ]);
  return table(
    "Winners and losers",
    ["Group", "Do worse", "Do better", "Placed", "First choice"],
    rows,
  );
}

export function cutoffTable({ programs }: Comparison): HTMLElement {
  const rows = programs.map(({ program, seats, entered, left, cutoff, cutoffChange }) => {
    const before =
      cutoff === null || cutoffChange === null ? null : Number(cutoff) - Number(cutoffChange);
    return [
      String(program),
      text(seats),
      text(entered),
      text(left),
      `${text(before)} → ${text(cutoff)}`,
    ];
  });
  if (rows.length === 0) return element("p", {}, "No program’s intake changes.");
  return table(
    "Programs whose intake changes most",
    ["Program", "Seats", "Enter", "Leave", "Cutoff"],
    rows,
  );
}

export function explanationTables(results: readonly Rows[]): HTMLElement[] {
  return results.map((rows, policy) =>
    table(
      policy === 0 ? "Today" : "Under the new rule",
      ["Choice", "Result"],
      rows.map(({ rank, program, explanation }) => [`${rank}. ${program}`, text(explanation)]),
    ),
  );
}
