// The report's tables about people: in all and by group.
import type { Count, PlacementFigures, PolicySummary } from "@adm/core";
import { amountOf } from "@adm/core/authoring";
import type { CatalogKey } from "../catalog/english";
import { type Content, html } from "../figure/html";
import { table, type TableColumn } from "../figure/table";
import { column, countCell, numberCell } from "./blocks";
import { gapOf } from "./gaps";
import type { Population, View } from "./view";

const MOST_DISPLACEMENTS = 30;

function policyColumn(view: View): TableColumn<PolicySummary> {
  return column(view, "policy", ({ name }) => name);
}

function shareNotes({ voice, margin }: View): (string | false)[] {
  return [voice.say("sharesNote"), margin > 0 && voice.say("marginNote")];
}

/** The main figures of any set of applicants. */
function figureColumns<Row>(
  view: View,
  of: (row: Row) => [PlacementFigures, Count],
): TableColumn<Row>[] {
  const people = (
    key: CatalogKey,
    count: (figures: PlacementFigures) => Count | undefined,
  ): TableColumn<Row> => column(view, key, (row) => countCell(view, count(of(row)[0]), of(row)[1]));
  return [
    people("placed", ({ placed }) => placed),
    people("firstChoice", ({ ranks, placed }) => view.within(ranks[0], placed)),
    people("winners", ({ change }) => change?.winners),
    people("losers", ({ change }) => change?.losers),
    column(view, "meanRank", (row) => numberCell(view, view.meanRank(of(row)[0]))),
  ];
}

export function overviewTable(view: View): Content {
  const { policies, applicants } = view.summary;
  const figures = figureColumns<PolicySummary>(view, ({ everyone }) => [everyone, applicants]);
  return table({
    kind: "overview",
    notes: shareNotes(view),
    columns: [policyColumn(view), ...figures],
    rows: policies,
  });
}

function choicesTable(view: View): Content {
  const {
    voice,
    summary: { policies, applicants, rankBands },
  } = view;
  const bands = rankBands.map((name, b): TableColumn<PolicySummary> => {
    const [least, most] = name.match(/\d+/g)?.map(Number) ?? [];
    const isLowest = b === rankBands.length - 1;
    const band = isLowest
      ? voice.say("bandLowest", { least })
      : voice.plain(most ? { least, most } : least);
    return {
      heading: voice.say("choice", { band }),
      cell: ({ everyone }) =>
        countCell(view, view.within(everyone.ranks[b], everyone.placed), applicants),
    };
  });
  const unplaced = column<PolicySummary>(view, "unplaced", ({ everyone }) =>
    countCell(view, everyone.unplaced, applicants),
  );
  return table({
    kind: "choices",
    title: voice.say("tableChoices"),
    columns: [policyColumn(view), ...bands, unplaced],
    rows: policies,
  });
}

function seatsTable(view: View): Content {
  const {
    voice,
    summary: { policies, applicants, programCount },
  } = view;
  /** A column of counts, left out where none is above zero. */
  const counts = (
    key: CatalogKey,
    count: (policy: PolicySummary) => Count | undefined,
    whole = applicants,
  ): TableColumn<PolicySummary>[] => {
    const cell = (policy: PolicySummary): Content => {
      const value = count(policy);
      return value === undefined ? undefined : voice.count(view.within(value, whole));
    };
    return policies.some((policy) => count(policy)) ? [column(view, key, cell)] : [];
  };
  const columns = [
    policyColumn(view),
    column<PolicySummary>(view, "seats", ({ seats }) => voice.plain(seats)),
    ...counts("fullPrograms", ({ fullPrograms }) => fullPrograms, programCount),
    ...counts("lotterySeats", ({ lotterySeats }) => lotterySeats),
    ...counts(
      "newlyPlaced",
      ({ everyone: { change } }) => change && view.within(change.newlyPlaced, change.winners),
    ),
    ...counts(
      "newlyUnplaced",
      ({ everyone: { change } }) => change && view.within(change.newlyUnplaced, change.losers),
    ),
    ...counts("envious", ({ everyone }) => everyone.envious),
    // In public the sum is only the mean rank times the placed.
    ...counts(
      "rankSum",
      ({ everyone }) => (view.margin > 0 ? undefined : everyone.rankSum),
      Infinity,
    ),
  ];
  return table({ kind: "seats", title: voice.say("tableSeats"), columns, rows: policies });
}

function exceptionsTable(view: View): Content {
  const {
    voice,
    summary: { policies, programCount },
  } = view;
  const keys = (["aboveSeats", "splitFamilies", "closedPrograms"] as const).filter((key) =>
    policies.some((policy) => policy[key] !== undefined),
  );
  const columns = keys.map((key) =>
    column<PolicySummary>(view, key, ({ [key]: count }) =>
      count === undefined
        ? undefined
        : voice.count(view.within(count, key === "closedPrograms" ? programCount : Infinity)),
    ),
  );
  return table({
    kind: "exceptions",
    title: voice.say("tableExceptions"),
    columns: [policyColumn(view), ...columns],
    rows: keys.length > 0 ? policies : [],
  });
}

function quotasTable(view: View): Content {
  const {
    voice,
    summary: { policies },
  } = view;
  const rows = policies.flatMap(({ name, quotas, everyone }) =>
    quotas.map((quota) => ({
      ...quota,
      name,
      admitted: view.within(quota.admitted, everyone.placed),
    })),
  );
  return table<(typeof rows)[number]>({
    kind: "quotas",
    title: voice.say("tableQuotas"),
    notes: [voice.say("tableQuotasNote")],
    columns: [
      column(view, "policy", ({ name }) => name),
      column(view, "quota", ({ quota }) => view.quotaName(quota), true),
      column(view, "seats", ({ seats }) => (seats === undefined ? undefined : voice.plain(seats))),
      column(view, "admitted", ({ admitted }) => voice.count(admitted)),
    ],
    rows,
  });
}

function passMarksTable(view: View): Content {
  const {
    voice,
    summary: { policies, applicants },
  } = view;
  const rows = policies.flatMap(({ name, passMarks }) =>
    passMarks.map((marks) => ({ ...marks, name })),
  );
  return table<(typeof rows)[number]>({
    kind: "pass-marks",
    title: voice.say("tablePassMarks"),
    columns: [
      column(view, "policy", ({ name }) => name),
      column(view, "column", (marks) => `${marks.column} ≥ ${voice.plain(marks.passMark)}`, true),
      column(view, "passing", ({ passing }) => countCell(view, passing, applicants)),
      column(
        view,
        "newlyPassing",
        ({ crossing, passing }) =>
          crossing && countCell(view, view.within(crossing.newlyPassing, passing), applicants),
      ),
      column(view, "newlyFailing", ({ crossing }) =>
        countCell(view, crossing?.newlyFailing, applicants),
      ),
    ],
    rows,
  });
}

function outcomesTable(view: View): Content {
  const {
    voice,
    summary: { policies, outcomes },
  } = view;
  const rows = outcomes.flatMap(({ extrapolated }, o) =>
    policies.map((policy, k) => ({ policy, o, outside: extrapolated?.[k] })),
  );
  return table<(typeof rows)[number]>({
    kind: "outcomes",
    title: voice.say("tableOutcomes"),
    notes: [voice.say("plotOutcomeCaption")],
    columns: [
      column(view, "policy", ({ policy }) => policy.name),
      column(view, "outcome", ({ o }) => view.outcomeLabel(o), true),
      column(view, "mean", ({ policy, o }) => numberCell(view, view.outcome(policy.everyone, o))),
      column(view, "extrapolated", ({ policy, outside }) =>
        countCell(view, outside, policy.everyone.placed),
      ),
    ],
    rows,
  });
}

/** The other figures for everyone, with a row for each policy. */
export function totalTables(view: View): Content {
  return [
    choicesTable,
    seatsTable,
    exceptionsTable,
    quotasTable,
    passMarksTable,
    outcomesTable,
  ].map((make) => make(view));
}

export function groupTable(view: View, policy: PolicySummary): Content {
  const { voice } = view;
  return table<Population>({
    kind: "groups",
    notes: shareNotes(view),
    columns: [
      column(view, "groupHeading", ({ label }) => label),
      column(view, "applicants", ({ applicants }) =>
        voice.count(view.within(applicants, view.everyone.applicants)),
      ),
      ...figureColumns<Population>(view, ({ under, applicants }) => [under(policy), applicants]),
      column(view, "intake", ({ under }) => {
        const { intake } = under(policy);
        return intake === undefined
          ? undefined
          : voice.count(view.within(intake, policy.everyone.placed));
      }),
    ],
    rows: view.groups,
  });
}

/** One grouping's gaps and segregation under each policy. */
export function gapsTable(view: View, g: number): Content {
  const {
    voice,
    summary: { policies, blur },
  } = view;
  const gapColumn = (measure: "placed" | "firstChoice"): TableColumn<PolicySummary> =>
    column(
      view,
      `${measure}Gap`,
      (policy) => {
        const gap = gapOf(view, policy, g, measure);
        if (typeof gap !== "object") return gap && voice.say(gap);
        const between = voice.say("gapOver", {
          highest: voice.quoted(gap.highest.short),
          lowest: voice.quoted(gap.lowest.short),
        });
        return html`${voice.say("points", { value: voice.withMargin(gap.amount, "points") })} <small>${between}</small>`;
      },
      true,
    );
  const indexOf = ({ segregation }: PolicySummary): Content => {
    const index = segregation?.[g];
    return index ? numberCell(view, amountOf(index.value, index.margin)) : undefined;
  };
  const hasIndex = policies.some(indexOf);
  return table({
    kind: "gaps",
    notes: [
      voice.say("gapsNote", { count: blur?.smallestGroup ?? 5 }),
      hasIndex && voice.say("segregationNote"),
    ],
    columns: [
      policyColumn(view),
      gapColumn("placed"),
      gapColumn("firstChoice"),
      column(view, "segregation", indexOf),
    ],
    rows: hasIndex || policies.some(({ parity }) => parity[g]) ? policies : [],
  });
}

/** Who takes whose seats, for each grouping. */
export function displacementTables(view: View, policy: PolicySummary): Content {
  const { voice, summary } = view;
  return (policy.displacements ?? []).map((all, g) =>
    table<(typeof all)[number]>({
      kind: "displacements",
      title: view.nameOf(summary.groupings[g]),
      notes: [
        voice.say("displacementNote"),
        view.margin > 0 && voice.say("smallOmitted"),
        all.length > MOST_DISPLACEMENTS &&
          voice.say("rowsOmitted", { count: MOST_DISPLACEMENTS, all: all.length }),
      ],
      columns: [
        column(view, "displaced", ({ displaced }) => view.groupAt(g, displaced)?.label),
        column(view, "displacedBy", ({ by }) => view.groupAt(g, by)?.label, true),
        column(view, "people", ({ people }) =>
          voice.fixed(people, "number", view.margin > 0 ? 0 : 1),
        ),
      ],
      rows: all.slice(0, MOST_DISPLACEMENTS),
    }),
  );
}
