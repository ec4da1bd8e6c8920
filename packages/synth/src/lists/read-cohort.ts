import { AdmError, type Column, type Data, select, Table, take, toTable } from "@adm/core";
import {
  columnOf,
  faultAt,
  Faults,
  labelColumn,
  labelsAlone,
  levelsAlone,
  matchColumn,
  numberColumn,
  numbersAlone,
  numbersOf,
} from "@adm/core/authoring";
import { lengthsOf, type Pairs, pairsOf, startsOf } from "./lists";
import { idsOf, positionsOf, readLists, type ReadLists } from "./read-lists";
import { boundRows, privateTable } from "../privacy/private-rows";

/** The confidential tables of one year's admissions. Headers match in any letter case. */
export interface PopulationData {
  /** `applicant`, then the attributes to generate. */
  readonly applicants: Data;
  /** `program`, `seats`, then attributes. This table counts as public, and is kept as it is. */
  readonly programs: Data;
  /** `applicant`, `program`, `rank`, then the columns to generate, such as `score`. */
  readonly applications: Data;
  /** `applicant`, `program`, then the outcomes of those who studied. */
  readonly outcomes?: Data;
}

/** Rows that each belong to an applicant and a program, with the columns to generate. */
export interface PairedRows extends Pairs {
  readonly table: Table;
  readonly columns: readonly string[];
  /** The row of each pair. */
  readonly rows: Int32Array;
}

/** The tables of a cohort with their ids checked and their key columns named. */
export interface Headed {
  readonly applicants: Table;
  readonly programs: Table;
  readonly applications: Table;
  readonly outcomes?: Table;
}

/** A cohort's applicants by number, with their lists and outcomes. */
export interface ReadCohort {
  /** The applicants' columns without the id; there may be none. */
  readonly attributes: Table;
  readonly size: number;
  readonly lists: ReadLists;
  readonly choices: PairedRows;
  readonly outcomes?: PairedRows;
}

export const KEYS = {
  applicants: ["applicant"],
  programs: ["program", "seats"],
  applications: ["applicant", "program", "rank"],
  outcomes: ["applicant", "program"],
};

function headerOf(table: Table, key: string): string {
  const name = matchColumn(table, key) ?? key;
  columnOf(table, name);
  return name;
}

/** The columns of a table other than its keys. */
export function otherColumns(table: Table, keys: readonly string[]): string[] {
  const headers = keys.map((key) => headerOf(table, key));
  return table.columnNames.filter((name) => !headers.includes(name));
}

/** The ids and seats of the programs. */
export function readPrograms(programs: Table): {
  ids: string[];
  seats: Float64Array;
  seatsColumn: string;
} {
  const faults = new Faults();
  const ids = idsOf(programs, headerOf(programs, "program"), faults);
  const seatsColumn = headerOf(programs, "seats");
  const seats = numbersOf(programs, seatsColumn);
  seats.forEach((count, row) => {
    if (!Number.isInteger(count) || count < 0)
      faults.add(faultAt(programs, seatsColumn, row, "expected a whole number from 0 up."));
  });
  faults.throwIfAny();
  if (ids.length === 0) throw new AdmError("invalid-data", "programs: there are none.");
  return { ids, seats, seatsColumn };
}

/** A confidential table in which each cell of the key columns has been read alone. */
function withKeysAlone(table: Table, keys: readonly string[], programs: readonly string[]): Table {
  const read = (key: string, name: string): Column => {
    if (key === "rank") return numberColumn(numbersAlone(table, name));
    if (key === "program") return labelColumn(levelsAlone(table, name, programs), programs);
    // As plain text, the ids 1 and 1.0 stay apart whatever the other ids are.
    const { codes, labels } = labelsAlone(table, name);
    return labelColumn(
      codes,
      labels.map((label) => `applicant ${label}`),
    );
  };
  const columns = new Map(table.columns);
  for (const key of keys) columns.set(headerOf(table, key), read(key, headerOf(table, key)));
  return new Table(columns, table.source);
}

/** The data as tables. For a private fit, no value of a confidential table can cause an error. */
export function openTables(data: PopulationData, confidential: boolean): Headed {
  const programs = toTable(data?.programs, { name: "programs" });
  const { ids } = readPrograms(programs);
  const open = (name: Exclude<keyof typeof KEYS, "programs">, given: Data): Table => {
    const isEmpty = Array.isArray(given) && given.length === 0;
    const table = toTable(confidential ? privateTable(given, isEmpty ? KEYS[name] : []) : given, {
      name,
    });
    otherColumns(table, KEYS[name]);
    return confidential ? withKeysAlone(table, KEYS[name], ids) : table;
  };
  return {
    applicants: open("applicants", data.applicants),
    programs,
    applications: open("applications", data.applications),
    outcomes: data.outcomes && open("outcomes", data.outcomes),
  };
}

function readOutcomes(
  table: Table,
  ids: { persons: string[]; items: string[] },
  lists: ReadLists,
  faults: Faults,
): PairedRows {
  const applicant = positionsOf(table, headerOf(table, "applicant"), ids.persons, faults);
  const program = positionsOf(table, headerOf(table, "program"), ids.items, faults);
  const rows = applicant
    .map((i, row) => (i < 0 || program[row] < 0 ? -1 : row))
    .filter((row) => row >= 0);
  const position = rows.map((row) => {
    const list = lists.program.subarray(
      lists.start[applicant[row]],
      lists.start[applicant[row] + 1],
    );
    return list.includes(program[row]) ? list.indexOf(program[row]) : list.length;
  });
  return {
    table,
    columns: otherColumns(table, KEYS.outcomes),
    rows,
    applicant: rows.map((row) => applicant[row]),
    program: rows.map((row) => program[row]),
    position,
  };
}

/**
 * Reads a cohort, and throws its faults. With `longest`, the read is private instead: rows at fault
 * are left out without a word, and each person keeps one row, one outcome and that many choices.
 */
export function readCohort(tables: Headed, longest?: number): ReadCohort {
  const faults = new Faults();
  const one = (table: Table): Table =>
    longest === undefined ? table : boundRows(table, { person: headerOf(table, "applicant") });
  const applicants = one(tables.applicants);
  const ids = {
    persons: idsOf(applicants, headerOf(applicants, "applicant"), faults),
    items: readPrograms(tables.programs).ids,
  };
  const table = tables.applications;
  const [person, item, rank] = KEYS.applications.map((key) => headerOf(table, key));
  const lists = readLists(table, { person, item, rank }, ids, faults, longest);
  const outcomes = tables.outcomes && readOutcomes(one(tables.outcomes), ids, lists, faults);
  if (longest === undefined) faults.throwIfAny();
  const choices = {
    table,
    columns: otherColumns(table, KEYS.applications),
    rows: lists.rows,
    ...pairsOf(lists),
  };
  const attributes = select(applicants, otherColumns(applicants, KEYS.applicants));
  return { attributes, size: ids.persons.length, lists, choices, outcomes };
}

/** The cohort of some applicants, given in ascending order, and the rows that belong to them. */
export function takeApplicants(cohort: ReadCohort, people: Int32Array): ReadCohort {
  const numbers = new Int32Array(cohort.size).fill(-1);
  for (const [k, i] of people.entries()) numbers[i] = k;
  const takeRows = (all: PairedRows): PairedRows => {
    const kept = (values: Int32Array): Int32Array =>
      values.filter((_, c) => numbers[all.applicant[c]] >= 0);
    const applicant = kept(all.applicant).map((i) => numbers[i]);
    return {
      ...all,
      applicant,
      program: kept(all.program),
      position: kept(all.position),
      rows: kept(all.rows),
    };
  };
  const choices = takeRows(cohort.choices);
  const lengths = lengthsOf(cohort.lists);
  return {
    attributes: take(cohort.attributes, people),
    size: people.length,
    lists: {
      start: startsOf(people.map((i) => lengths[i])),
      program: choices.program,
      rows: choices.rows,
    },
    choices,
    outcomes: cohort.outcomes && takeRows(cohort.outcomes),
  };
}
