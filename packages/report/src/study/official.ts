// Why the baseline differs from the real offers.
import type { OfficialCause } from "@adm/core";
import type { Content } from "../figure/html";
import { table, type TableColumn } from "../figure/table";
import { column, countCell } from "./blocks";
import { programNamer } from "./program-tables";
import type { Population, View } from "./view";

const MOST_ROWS = 30;

function causeName({ voice }: View, { cause }: OfficialCause): string {
  return voice.translate([{ key: `cause: ${cause}` }])?.[0] ?? cause;
}

/** The causes that point to a rule. A knock-on difference follows from one of those. */
function direct(causes: readonly OfficialCause[]): OfficialCause[] {
  return causes.filter(({ cause }) => cause !== "knock-on");
}

function overall({ summary }: View): OfficialCause[] {
  return (summary.official?.causes ?? []).filter(
    ({ group, program }) => !group && program === undefined,
  );
}

/** The most common cause, unless the blur leaves open which that is. */
export function causeSentences(view: View): string[] {
  const { voice, margin } = view;
  const [first, second] = direct(overall(view));
  if (!first || first.people - (second?.people ?? margin) <= Math.SQRT2 * margin) return [];
  return [
    voice.say("officialCause", {
      cause: voice.quoted(causeName(view, first)),
      people: voice.people(first.people),
    }),
  ];
}

/** The differences by cause, by group and by program. */
export function causeTables(view: View): Content {
  const { voice, summary } = view;
  const causes = direct(summary.official?.causes ?? []);
  const name = programNamer(view);
  const cause: TableColumn<OfficialCause> = column(
    view,
    "cause",
    (row) => causeName(view, row),
    true,
  );
  const people: TableColumn<OfficialCause> = column(view, "people", (row) =>
    voice.count(row.people),
  );
  const groupOf = ({ group }: OfficialCause): Population | undefined =>
    group &&
    view.groupAt(
      summary.groupings.findIndex((each) => each.name === group.grouping),
      group.level,
    );
  const part = (
    kind: "officialByGroup" | "officialByProgram",
    all: OfficialCause[],
    columns: TableColumn<OfficialCause>[],
    note?: string,
  ): Content =>
    table({
      kind,
      title: voice.say(kind),
      notes: [
        note,
        all.length > MOST_ROWS && voice.say("rowsOmitted", { count: MOST_ROWS, all: all.length }),
      ],
      columns,
      rows: all.slice(0, MOST_ROWS),
    });
  return [
    table({
      kind: "causes",
      notes: [voice.say("officialNote"), view.margin > 0 && voice.say("smallOmitted")],
      columns: [cause, people],
      rows: overall(view),
    }),
    part(
      "officialByGroup",
      causes.filter(groupOf),
      [
        column(view, "groupHeading", (row) => groupOf(row)?.label),
        cause,
        column(view, "people", (row) => countCell(view, row.people, groupOf(row)?.applicants ?? 0)),
      ],
      voice.say("officialGroupsNote"),
    ),
    part(
      "officialByProgram",
      causes.filter(({ program }) => program !== undefined),
      [column(view, "program", ({ program = null }) => name(program)), cause, people],
    ),
  ];
}
