import { AdmError } from "../errors/adm-error";

/** How a function or a model travels to another thread or machine: by the module that exports it. */
export interface Reference {
  /** A package name or a URL, such as `import.meta.resolve("./mine.js")`. */
  readonly module: string;
  readonly export: string;
  /** If given, the export's own member of this name stands in its place. */
  readonly method?: string;
  /** If given, the export is called with it and the result is the thing referred to. */
  readonly input?: unknown;
}

/** Something that can say how a worker obtains it. Without `reference` it runs in process only. */
export interface Portable {
  readonly reference?: Reference;
}

/** Whether a value is a `{ module, export }` reference. */
export function isReference(value: unknown): value is Reference {
  const candidate = value as Partial<Reference> | null | undefined;
  return typeof candidate?.module === "string" && typeof candidate.export === "string";
}

/** Loads a module by its name or URL. */
export type Importer = (module: string) => Promise<Record<string, unknown>>;

export const importModule: Importer = async (module) => {
  // import() would look for a relative path beside this file, not beside the caller's.
  if (/^\.\.?[\\/]/.test(module)) {
    const advice = `Write import.meta.resolve(${JSON.stringify(module)}), which gives its URL.`;
    throw new AdmError("executor", `The module "${module}" is a relative path. ${advice}`);
  }
  return import(/* @vite-ignore */ /* webpackIgnore: true */ module);
};

/** The thing that a reference points at, or the value itself if it is no reference. */
export async function resolveReference<Value>(
  value: Value | Reference,
  load = importModule,
): Promise<Value> {
  if (!isReference(value)) return value;
  const exports = await load(value.module).catch((cause: unknown) => {
    if (cause instanceof AdmError) throw cause;
    const advice = /\.[cm]?ts$/.test(value.module)
      ? ". A worker may need it compiled to JavaScript."
      : "";
    const message = `Cannot load the module "${value.module}": ${String(cause)}${advice}`;
    throw new AdmError("executor", message, { cause });
  });
  const { export: name, method } = value;
  const found =
    method === undefined
      ? exports[name]
      : (Object.getOwnPropertyDescriptor(exports[name] ?? {}, method)?.value as unknown);
  if (found === undefined) {
    const path = method === undefined ? name : `${name}.${method}`;
    throw new AdmError("executor", `"${value.module}" has no export "${path}".`);
  }
  return (
    value.input === undefined ? found : await (found as (input: unknown) => unknown)(value.input)
  ) as Value;
}
