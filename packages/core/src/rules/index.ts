/**
 * Score and eligibility rules typed as text. This is the only entry that contains mathjs.
 *
 * @module
 */
export { compileRule, type Rule, type RuleOptions } from "./compile-rule";
export type { ColumnReference } from "./expression";
export type { RuleScope, RuleSource } from "./scope";
