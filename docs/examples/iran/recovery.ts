// Table 3 of the paper, fitted to lists whose coefficients are known.
import { filter, summarize, type Table, toTable } from "@adm/core";
import {
  type ChoiceFit,
  rankOrderedLogit,
  type StrategicLists,
  twoDimensionalLogit,
} from "@adm/matching";
import { regressionTable } from "@adm/report";
import type { Headline, Section } from "../papers/page";
import { LABELS, paperUtilities } from "./utilities";

const { pairs, coefficients: planted } = paperUtilities;
/** The whole specification: each major has an effect, and one more by gender and by income. */
const FORMULA = `${paperUtilities.formula} + major + major:gender + major:income`;
/** A major that is seldom listed can be last on every list of some group, and then has no finite effect. */
const LEAST_LISTINGS = 2000;

type Cohort = ReturnType<StrategicLists["at"]>;

/** The cohort with the often listed majors alone. */
function commonMajors({ applicants, programs, applications }: Cohort): Cohort {
  const majorOf = new Map(programs.toRows().map(({ program, major }) => [program, major]));
  const major = applications.column("program").map((program) => majorOf.get(program));
  const listed = summarize({ major }, { by: "major" }).toRows();
  const common = new Set<unknown>(
    listed.filter(({ rows }) => rows >= LEAST_LISTINGS).map((row) => row.major),
  );
  return {
    applicants,
    programs: filter(programs, (row) => common.has(row.major)),
    applications: filter(applications, (row) => common.has(majorOf.get(row.program))),
  };
}

/** Each applicant orders, by their own utility, the programs that the next in rank listed. Their own shocks then select nothing. */
function borrowedLists({ applicants, applications }: Cohort, lists: StrategicLists): Table {
  const own = new Map<unknown, string[]>(applicants.toRows().map((row) => [row.applicant, []]));
  for (const { applicant, program } of applications.toRows()) own.get(applicant)?.push(program);
  const byRank = applicants
    .toRows()
    .sort((a, b) => Number(a.nationalRank) - Number(b.nationalRank));
  const rows = byRank.flatMap((row, at) => {
    const applicant = String(row.applicant);
    return (own.get(byRank[at + 1]?.applicant) ?? [])
      .map((program) => ({ applicant, program, utility: lists.utility(applicant, program) }))
      .sort((a, b) => b.utility - a.utility)
      .map((choice, place) => ({ ...choice, rank: place + 1 }));
  });
  return toTable(rows);
}

/** Both of the paper's estimators on the submitted lists, and its own on lists that meet its assumption. */
export function recovery(lists: StrategicLists): {
  fit: ChoiceFit;
  headlines: Headline[];
  section: Section;
} {
  const cohort = commonMajors(lists.at(100));
  const borrowed = { ...cohort, applications: borrowedLists(cohort, lists) };
  const fit = twoDimensionalLogit(cohort, FORMULA, { pairs });
  const unselected = twoDimensionalLogit(borrowed, FORMULA, { pairs });
  const truthful = rankOrderedLogit(cohort, FORMULA, { pairs, vcov: "robust" });
  const terms = Object.keys(planted);
  const held = (each: ChoiceFit): number =>
    each
      .tidy()
      .toRows()
      .filter(
        ({ term, lower, upper }) =>
          Number(lower) <= planted[term] && planted[term] <= Number(upper),
      ).length;
  const headline = (label: string, each: ChoiceFit, term: string): Headline => {
    const [{ estimate, lower, upper }] = each
      .tidy()
      .toRows()
      .filter((row) => row.term === term);
    const interval = [Number(lower), Number(upper)] as const;
    return { label, paper: planted[term], ours: estimate, interval, role: "test", digits: 3 };
  };
  const fits = {
    "Two-dimensional": fit,
    "On borrowed lists": unselected,
    "Rank-ordered": truthful,
  };
  const table = regressionTable(
    {
      Planted: toTable(
        terms.map((term) => ({ term, estimate: planted[term], standardError: NaN })),
      ),
      ...fits,
    },
    {
      terms,
      labels: LABELS,
      digits: 4,
      stars: [],
      rows: {
        "Terms, with the majors'": [null, ...Object.values(fits).map((each) => each.terms.length)],
        [`Of ${terms.length} intervals, those that hold the planted value`]: [
          null,
          ...Object.values(fits).map(held),
        ],
      },
    },
  );
  return {
    fit,
    headlines: [
      headline("Selectivity, estimated from the lists", fit, "selectivity"),
      headline("Selectivity, from borrowed lists", unselected, "selectivity"),
      headline("Distance (100 km), estimated from the lists", fit, "I(distance/100)"),
      headline("Distance (100 km), from borrowed lists", unselected, "I(distance/100)"),
    ],
    section: {
      title: "Table 3: can the planted coefficients be recovered?",
      text: [
        "The two-dimensional estimator assumes that whether two programs are both listed does not depend on the applicant's taste shocks for them. Best lists break that: a program with a poor mean utility is listed only when its shock is high, so listed pairs are closer in utility than the model expects.",
        "The borrowed lists test this explanation. Each applicant there orders the programs that the next applicant in rank listed, so their own shocks select nothing.",
        `The fits use the majors that are listed at least ${LEAST_LISTINGS} times.`,
      ],
      tables: [table],
    },
  };
}
