// `adm schema`: the JSON Schema of policies.json, generated from its validators.
import { settingsSchema } from "@adm/simulate/schemas";
import { type JsonSchema, toJsonSchema } from "@valibot/to-json-schema";
import type { CustomSchema } from "valibot";

/** A value of each JSON type. The second object stands for a saved model. */
const SAMPLES = [
  ["object", {}],
  ["object", { formatVersion: 1 }],
  ["array", []],
  ["string", "text"],
  ["number", 1],
  ["boolean", true],
] as const;

/** A check written as a function cannot be converted, so it is asked which types it takes. One that wants a function takes none. */
function typesTakenBy({ check }: CustomSchema<unknown, undefined>): JsonSchema {
  const types = new Set(SAMPLES.filter(([, sample]) => check(sample)).map(([type]) => type));
  return types.size > 0 ? { type: [...types] } : { not: {} };
}

/** The schema as the text of a file. What JSON Schema cannot say, such as whether a rule parses, is left to `adm check`. */
export function schemaText(): string {
  const schema = toJsonSchema(settingsSchema(), {
    typeMode: "input",
    errorMode: "ignore",
    overrideSchema: ({ valibotSchema }) =>
      valibotSchema.type === "custom"
        ? typesTakenBy(valibotSchema as CustomSchema<unknown, undefined>)
        : undefined,
  });
  return `${JSON.stringify({ title: "adm's policies.json", ...schema }, null, 2)}\n`;
}
