import type { Operation } from "./operations";

/** A column as a rule names it: `gpa`, or `applicant.gpa`. */
export interface ColumnReference {
  readonly source?: string;
  readonly name: string;
}

/** A rule's tree. One node may be the argument of several others. */
export type Expression =
  | { readonly kind: "number"; readonly value: number }
  | { readonly kind: "text"; readonly value: string }
  | ({ readonly kind: "column" } & ColumnReference)
  | { readonly kind: "call"; readonly operation: Operation; readonly args: readonly Expression[] };

export function constant(value: number): Expression {
  return { kind: "number", value };
}

export function call(operation: Operation, ...args: Expression[]): Expression {
  return { kind: "call", operation, args };
}
