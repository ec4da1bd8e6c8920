import * as v from "valibot";
import type { ErrorCode } from "./adm-error";
import { Faults, quote } from "./faults";
import { suggest } from "./suggest";

type Issue = v.BaseIssue<unknown>;

/** An options object with these entries and no others; an unknown key suggests the nearest. */
export function optionsSchema<const Entries extends v.ObjectEntries>(
  entries: Entries,
): v.StrictObjectSchema<Entries, (issue: v.StrictObjectIssue) => string> {
  return v.strictObject(entries, (issue) => {
    if (issue.expected === "Object") return `expected an object, but got ${issue.received}.`;
    if (issue.expected !== "never") return "this is required.";
    return `unknown option. ${suggest(String(issue.input), Object.keys(entries))}`;
  });
}

/** A whole number from `least` to `most`. */
export function wholeNumber(least = 0, most = Number.MAX_SAFE_INTEGER): v.GenericSchema<number> {
  return v.pipe(v.number(), v.integer(), v.minValue(least), v.maxValue(most));
}

/** A finite number from `least` to `most`. */
export function finiteNumber(least = -Infinity, most = Infinity): v.GenericSchema<number> {
  return v.pipe(v.number(), v.finite(), v.minValue(least), v.maxValue(most));
}

/** One value or several, read as an array. */
export function oneOrMany<Item>(
  item: v.GenericSchema<Item>,
): v.GenericSchema<Item | readonly Item[], Item[]> {
  const asArray = v.transform((value: unknown): unknown[] =>
    Array.isArray(value) ? value : [value],
  );
  return v.pipe(v.unknown(), asArray, v.array(item)) as v.GenericSchema<
    Item | readonly Item[],
    Item[]
  >;
}

function plainWords(issue: Issue): string {
  const expected = issue.expected ?? `a valid ${issue.type} value`;
  const hint =
    issue.type === "integer"
      ? "a whole number"
      : issue.type === "finite"
        ? "a finite number"
        : expected;
  const received = typeof issue.input === "string" ? quote(issue.input) : issue.received;
  return `expected ${hint}, but got ${received}.`;
}

/** The issues of the union's branch that got furthest, which is the one the user meant. */
function deepest(issue: Issue, above: readonly string[]): { path: string[]; message: string }[] {
  const path = [...above, ...(issue.path ?? []).map((step) => String(step.key))];
  const inner = (issue.issues ?? []).filter((each) => each.path);
  return inner.length > 0
    ? inner.flatMap((each) => deepest(each, path))
    : [{ path, message: issue.message }];
}

/**
 * Checks a value against a valibot schema and returns it with its defaults filled in.
 * `subject` opens the message, and is usually the name of the function.
 */
export function checked<Schema extends v.GenericSchema>(
  schema: Schema,
  value: unknown,
  subject: string,
  code: ErrorCode = "invalid-option",
): v.InferOutput<Schema> {
  const result = v.safeParse(schema, value, { message: plainWords, abortPipeEarly: true });
  const faults = new Faults();
  for (const { path, message } of (result.issues ?? []).flatMap((issue) => deepest(issue, []))) {
    const where = path.length > 0 ? `${subject}, ${quote(path.join("."))}` : subject;
    faults.add({ message: `${where}: ${message}` }, code);
  }
  faults.throwIfAny();
  return result.output;
}

/** The schema of a saved array of finite numbers. */
export function finiteArray(): v.GenericSchema<Float64Array> {
  return v.custom(
    (value) => value instanceof Float64Array && value.every(Number.isFinite),
    "expected finite numbers.",
  );
}

/** Whether a value is an object with keys, and no array. */
export function isRecord(value: unknown): value is Readonly<Record<string, unknown>> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
