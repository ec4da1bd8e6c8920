import { AdmError, type Market, type MarketTable, Table, toTable } from "@adm/core";
import { Faults, matchColumn, numberColumn, quote, suggest, withColumn } from "@adm/core/authoring";
import {
  type ColumnReference,
  compileRule,
  type Rule,
  type RuleScope,
  type RuleSource,
} from "@adm/core/rules";
import {
  applicantOfChoices,
  describeChoice,
  openTable,
  rowsAt,
  spreadOverChoices,
} from "../market/market-tables";
import { isWhole } from "../market/read-ids";
import type { Programs, Seats } from "./rule-set";

/** Evaluates rules on a market's choices and programs, and words their errors. */
export class RuleContext {
  private sources?: RuleSource[];
  private readonly programs: Table;
  private programNumbers?: Map<string, number>;

  /** `owner` is whose rules these are, such as `policy "noExam"`. */
  constructor(
    readonly market: Market,
    private readonly owner: string | undefined,
  ) {
    const programs = market.tables?.programs;
    const given = programs ? openTable(programs) : toTable({ program: market.programIds });
    const seats = matchColumn(given, "seats") ?? "seats";
    this.programs = withColumn(given, seats, numberColumn(market.seats));
  }

  /** What errors call one part of the rules. */
  nameOf(part: string): string {
    return this.owner ? `${part} of ${this.owner}` : part;
  }

  refuse(part: string, cause: string): AdmError {
    return new AdmError("invalid-rule", `In ${this.nameOf(part)}: ${cause}`);
  }

  /** A rule's value for each choice, of which `where` marks those that need one. `more` are further tables. */
  perChoice(rule: Rule, where?: Uint8Array, more: readonly RuleSource[] = []): Float64Array {
    const { market } = this;
    const own = this.perApplicant(rule, "evaluate");
    if (own) return spreadOverChoices(market, own, new Float64Array(market.program.length));
    return rule.evaluate(this.choiceScope(where, more));
  }

  /** 1 for each choice for which a rule holds. */
  holds(rule: Rule, where?: Uint8Array): Uint8Array {
    const { market } = this;
    const own = this.perApplicant(rule, "test");
    if (own) return spreadOverChoices(market, own, new Uint8Array(market.program.length));
    return rule.test(this.choiceScope(where, []));
  }

  /** The values of a rule that reads the applicants alone, if it has one for each. This spares most of the work. */
  private perApplicant(
    rule: Rule,
    kind: "evaluate" | "test",
  ): Float64Array | Uint8Array | undefined {
    const { applicants, applications } = this.market.tables ?? {};
    const others = [this.programs, ...(applications ? [openTable(applications)] : [])];
    const isOwn = ({ source, name }: ColumnReference): boolean =>
      source === "applicant" || (!source && others.every((table) => !matchColumn(table, name)));
    if (!applicants || !rule.columns.every(isOwn)) return undefined;
    const sources = [{ name: "applicant", table: openTable(applicants), rows: applicants.rows }];
    // A fault counts only at a choice that needs the value, which the full evaluation decides.
    return new Faults().attempt(() =>
      rule[kind]({ rowCount: this.market.applicantIds.length, sources }),
    );
  }

  private choiceScope(where: Uint8Array | undefined, more: readonly RuleSource[]): RuleScope {
    const { market } = this;
    const { applicants, applications } = market.tables ?? {};
    const source = (name: string, table: MarketTable, rows?: Int32Array): RuleSource => ({
      name,
      table: openTable(table),
      rows,
    });
    this.sources ??= [
      ...(applicants
        ? [source("applicant", applicants, rowsAt(applicants, applicantOfChoices(market)))]
        : []),
      ...(applications ? [source("application", applications, applications.rows)] : []),
      source("program", this.programs, market.program),
    ];
    const describeRow = (c: number): string => describeChoice(market, c);
    return {
      rowCount: market.program.length,
      sources: [...this.sources, ...more],
      describeRow,
      where,
    };
  }

  /** A rule on the applicants' columns: its value, or whether it holds, for each applicant that `where` marks. */
  ofApplicants<Kind extends "evaluate" | "test">(
    text: string,
    part: string,
    kind: Kind,
    where?: Uint8Array,
  ): ReturnType<Rule[Kind]> {
    const { applicantIds, tables } = this.market;
    const scope = {
      rowCount: applicantIds.length,
      sources: [
        {
          name: "applicant",
          table: this.table("applicants", part),
          rows: tables?.applicants?.rows,
        },
      ],
      describeRow: (a: number): string => `applicant ${quote(applicantIds[a])}`,
      where,
    };
    return compileRule(text, { name: this.nameOf(part) })[kind](scope) as ReturnType<Rule[Kind]>;
  }

  private table(of: "applicants" | "programs", part: string): Table {
    const table = this.market.tables?.[of];
    if (!table) throw this.refuse(part, `it reads the ${of}, so give that table too.`);
    return openTable(table);
  }

  /** A column that a rule names, in any letter case. */
  column(
    of: "applicants" | "programs",
    name: string,
    part: string,
  ): { table: Table; column: string; rows?: Int32Array } {
    const table = this.table(of, part);
    const column = matchColumn(table, name);
    if (column === undefined)
      throw this.refuse(
        part,
        `the ${of} have no column ${quote(name)}. ${suggest(name, table.columnNames)}`,
      );
    return { table, column, rows: this.market.tables?.[of]?.rows };
  }

  /** A number, or a rule's value, for each program. */
  perProgram(rule: number | string, part: string, where?: Uint8Array): Float64Array {
    const { programs: table } = this;
    if (typeof rule === "number") return new Float64Array(table.rowCount).fill(rule);
    const describeRow = (p: number): string => this.describeProgram(p);
    const scope = {
      rowCount: table.rowCount,
      sources: [{ name: "program", table }],
      describeRow,
      where,
    };
    return compileRule(rule, { name: this.nameOf(part) }).evaluate(scope);
  }

  describeProgram(p: number): string {
    return `program ${quote(this.market.programIds[p])}`;
  }

  private programNumber(id: string, part: string): number {
    const ids = this.market.programIds;
    this.programNumbers ??= new Map(ids.map((each, p) => [each, p]));
    const p = this.programNumbers.get(id);
    if (p === undefined)
      throw this.refuse(part, `there is no program ${quote(id)}. ${suggest(id, ids)}`);
    return p;
  }

  /** 1 for each of the programs meant. */
  programsIn(programs: Programs, part: string): Uint8Array {
    if (typeof programs === "string")
      return Uint8Array.from(this.perProgram(programs, part), (value) => Number(value !== 0));
    const chosen = new Uint8Array(this.programs.rowCount);
    for (const id of programs) chosen[this.programNumber(String(id), part)] = 1;
    return chosen;
  }

  /** The seats of each program that `where` marks. Those that a record leaves out get `otherwise`. */
  seats(seats: Seats, part: string, otherwise?: Int32Array, where?: Uint8Array): Int32Array {
    let counts: Float64Array;
    if (typeof seats === "object") {
      counts = otherwise ? new Float64Array(otherwise) : new Float64Array(this.programs.rowCount);
      for (const [id, count] of Object.entries(seats)) counts[this.programNumber(id, part)] = count;
    } else counts = this.perProgram(seats, part, where);
    return Int32Array.from(counts, (count, p) => {
      if (where?.[p] === 0) return 0;
      if (isWhole(count, 0)) return count;
      const hint =
        typeof seats === "string" && count > 0 ? " Round it with round, floor or ceil." : "";
      throw this.refuse(
        part,
        `${this.describeProgram(p)} gets ${count} seats, which is not a whole number from 0 up.${hint}`,
      );
    });
  }
}
