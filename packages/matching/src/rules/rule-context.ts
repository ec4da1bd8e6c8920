import { AdmError, type Market, type MarketTable, Table, toTable } from "@adm/core";
import { matchColumn, quote, suggest } from "@adm/core/authoring";
import { compileRule, type RuleScope, type RuleSource } from "@adm/core/rules";
import { applicantOfChoices, describeChoice, openTable, rowsAt } from "../market/market-tables";
import { isWhole } from "../market/read-ids";
import type { Programs, Seats } from "./rule-set";

/** Evaluates rules on a market's choices and programs, and words their errors. */
export class RuleContext {
  private readonly sources: RuleSource[] = [];
  private readonly programs: Table;
  private programNumbers?: Map<string, number>;

  /** `owner` is whose rules these are, such as `policy "noExam"`. */
  constructor(
    readonly market: Market,
    private readonly owner: string | undefined,
  ) {
    const { applicants, applications, programs } = market.tables ?? {};
    const given = programs ? openTable(programs) : toTable({ program: market.programIds });
    const seats = matchColumn(given, "seats") ?? "seats";
    const columns = new Map(given.columns).set(seats, { kind: "number", values: market.seats });
    this.programs = new Table(columns, given.source);
    const add = (name: string, table: MarketTable, rows?: Int32Array): number =>
      this.sources.push({ name, table: openTable(table), rows });
    if (applicants) add("applicant", applicants, rowsAt(applicants, applicantOfChoices(market)));
    if (applications) add("application", applications, applications.rows);
    add("program", this.programs, market.program);
  }

  /** What errors call one part of the rules. */
  nameOf(part: string): string {
    return this.owner ? `${part} of ${this.owner}` : part;
  }

  refuse(part: string, cause: string): AdmError {
    return new AdmError("invalid-rule", `In ${this.nameOf(part)}: ${cause}`);
  }

  /** The scope of the market's choices, of which `where` marks those that need a value. */
  choices(where?: Uint8Array, more: readonly RuleSource[] = []): RuleScope {
    const { market } = this;
    const describeRow = (c: number): string => describeChoice(market, c);
    return {
      rowCount: market.program.length,
      sources: [...this.sources, ...more],
      describeRow,
      where,
    };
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
    const p = (this.programNumbers ??= new Map(ids.map((each, p) => [each, p]))).get(id);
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
