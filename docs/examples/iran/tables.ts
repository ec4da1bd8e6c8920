// Tables 1 and 2 of the paper, beside the generated lists.
import type { DescribedLists } from "@adm/matching";
import type { Headline } from "../papers/page";

/** Every figure that the market was calibrated to. */
export function describedBeside({ summary, capBinds, nesting }: DescribedLists): Headline[] {
  const means = new Map(summary.toRows().map(({ variable, mean }) => [variable, mean]));
  const atLeast = (n: number): Record<"major" | "school", number> | undefined =>
    nesting?.shares.toRows().find((row) => row.n === n);
  const rows: [string, number, number | null | undefined][] = [
    ["Programs listed", 63.66, means.get("listings")],
    ["Lists that reach the cap", 0.25, capBinds],
    ["Majors listed", 11.95, means.get("majors listed")],
    ["Universities listed", 19.78, means.get("schools listed")],
    ["Rejected", 0.1, means.get("unplaced")],
    ["Row of the accepted choice", 30.75, means.get("choice received")],
    ["Accepted in rows 1 to 10", 0.24, means.get("received one of the first 10")],
    ["Accepted in rows 91 to 100", 0.03, means.get("received one of the cap's last 10")],
    ["First two choices share a major", 0.4974, nesting?.sameMajor],
    ["First two choices share a university", 0.499, nesting?.sameSchool],
    ["List one major at 5 or more universities", 0.9047, atLeast(5)?.major],
    ["List one major at 10 or more", 0.7058, atLeast(10)?.major],
    ["List one university for 5 or more majors", 0.8748, atLeast(5)?.school],
    ["List one university for 10 or more", 0.4651, atLeast(10)?.school],
    ["Universities for each major listed", 5.07, nesting?.schoolsPerMajor.mean],
    ["Majors for each university listed", 3.06, nesting?.majorsPerSchool.mean],
  ];
  return rows.map(([label, paper, ours]) => ({
    label,
    paper,
    ours: ours ?? NaN,
    role: "calibrated",
    percent: paper < 1,
    digits: paper < 1 ? 1 : 2,
  }));
}
