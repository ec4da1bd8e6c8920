import { AdmError, type Data } from "@adm/core";
import { Faults, levelsOf, quote } from "@adm/core/authoring";
import {
  buildDesign,
  columnsIn,
  describeLeftOut,
  type Design,
  Omissions,
  parseFormula,
  type Pooling,
  readWeights,
} from "@adm/core/formula";
import type { Choices, ChoicesOptions } from "./choices";
import type { CohortLists } from "./cohort";
import { cohortDesign, coveringApplicants, coveringTable } from "./cohort-design";
import { refuseTooManyTerms } from "./design";
import { type Menus, readMenus } from "./menus";
import type { PairSpace } from "./pair-space";
import { poolByPrograms, rareAmongPeople } from "./few-people";

/** Lays a formula out on a cohort, and learns its levels from the applicants that are `usable`. */
export function layOutOnCohort(
  space: PairSpace,
  formula: string,
  caller: string,
  usable?: (applicant: number) => boolean,
  pool?: Pooling,
): Design {
  const parsed = parseFormula(formula);
  if (parsed.dotted)
    throw new AdmError(
      "invalid-formula",
      `${caller}: on a cohort, name the terms in place of ".".`,
    );
  space.refuseBlanks(parsed.inputs, "program");
  const applicants = coveringApplicants(space, usable);
  const design = buildDesign(coveringTable(space, parsed, applicants), formula, {
    caller,
    pool: poolByPrograms(pool, space.programs),
    person: applicants,
    keepMissingOutcome: true,
  });
  const [fault] = design.leftOut.causes;
  if (!fault) return design;
  throw new AdmError("invalid-data", `${caller}: some applicants or programs are ${fault.cause}.`);
}

function refuseUnavailable({ market }: CohortLists, { menu }: Menus): void {
  const faults = new Faults();
  const openTo = new Int32Array(market.programIds.length).fill(-1);
  market.applicantIds.forEach((id, a) => {
    const open = menu(a);
    for (let k = 0; k < open.length; k++) openTo[open[k]] = a;
    for (const j of market.program.subarray(market.listStart[a], market.listStart[a + 1])) {
      if (openTo[j] !== a)
        faults.add({
          file: "applications",
          message: `${quote(id)} lists ${quote(market.programIds[j])}, which is not available to them.`,
        });
    }
  });
  faults.throwIfAny();
}

/** Reads a cohort's choices. An applicant who lacks an input is left out; a program that does is an error. */
export function cohortChoices(
  cohort: CohortLists,
  formula: string,
  options: ChoicesOptions & { readonly available?: string | Data },
): Choices {
  const { market, space } = cohort;
  const { caller, cluster, available, cap = Infinity } = options;
  const omissions = new Omissions(space.applicants.rowCount);
  const given =
    readWeights(space.applicants, { caller, weights: options.weights }, omissions) ??
    new Float64Array(space.applicants.rowCount).fill(1);
  space.forBlanks(parseFormula(formula).inputs, "applicant", (_, column, row) =>
    omissions.add(row, `missing ${column}`),
  );
  const groups = cluster === undefined ? undefined : levelsOf(space.applicants, cluster);
  groups?.codes.forEach((code, row) => code < 0 && omissions.add(row, `missing ${cluster}`));
  const { rows, leftOut } = omissions.split();
  if (rows.length === 0)
    throw new AdmError(
      "invalid-data",
      `${caller}: no applicant is left to fit. ${describeLeftOut(leftOut)}`,
    );
  const laidOut = layOutOnCohort(
    space,
    formula,
    caller,
    (a) => omissions.marks[a] === 0,
    options.pool,
  );
  const isPersonal = (j: number): boolean =>
    space.sideOf(columnsIn(laidOut.formula.variables[j].expression)) === "applicant";
  refuseTooManyTerms(laidOut);
  const menus = readMenus(cohort, available);
  if (available !== undefined) refuseUnavailable(cohort, menus);
  const { listStart, program } = market;
  return {
    ...menus,
    design: cohortDesign(space, laidOut, laidOut.encoding, true),
    encoding: { ...laidOut.encoding, rare: rareAmongPeople(laidOut, rows, isPersonal) },
    leftOut,
    weights: given.map((weight, a) => (omissions.marks[a] ? 0 : weight)),
    cluster: groups && { codes: groups.codes, count: groups.labels.length },
    longestMenu: space.programs.rowCount,
    list: (a) => program.subarray(listStart[a], Math.min(listStart[a + 1], listStart[a] + cap)),
    hadRoom: (a) => listStart[a + 1] - listStart[a] < cap,
  };
}
