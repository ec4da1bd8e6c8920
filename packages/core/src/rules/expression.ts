import type { Operation } from "./operations";

/** Makes the error for a fault in the rule. */
export type Refuse = (reason: string) => Error;

/** A column as a rule names it: `gpa`, or `applicant.gpa`. */
export interface ColumnReference {
  /** The table, where the rule says which. */
  readonly source?: string;
  /** The column's name, in the rule's own letter case. */
  readonly name: string;
}

/** A rule's tree. One node may be the argument of several others. */
export type Expression =
  | { readonly kind: "number"; readonly value: number; readonly written?: string }
  | { readonly kind: "text"; readonly value: string }
  | ({ readonly kind: "column" } & ColumnReference)
  | { readonly kind: "reading"; readonly as: "text" | "number"; readonly of: Expression }
  | { readonly kind: "call"; readonly operation: Operation; readonly args: readonly Expression[] };

export function constant(value: number): Expression {
  return { kind: "number", value };
}

export function call(operation: Operation, ...args: Expression[]): Expression {
  return { kind: "call", operation, args };
}

/** A name that a rule can write without quotes: letters of any script, digits and underscores. */
export const NAME = /[\p{L}_$][\p{L}\p{M}\p{N}\p{Join_Control}_$]*/uy;

/** A column as a rule would write it, for advice in messages. */
export function spell({ source, name }: ColumnReference): string {
  NAME.lastIndex = 0;
  if (NAME.exec(name)?.[0] === name) return source ? `${source}.${name}` : name;
  return source ? `${source}[${JSON.stringify(name)}]` : name;
}
