import * as v from "valibot";
import { AdmError } from "../errors/adm-error";
import { checked, optionsSchema } from "../errors/checked";
import { quote } from "../errors/faults";
import { readSaved, type Saved } from "./saved";

/** How one kind of saved object opens. */
export interface SavedKind<Opened = unknown> {
  /** The `kind` that its files state. */
  readonly kind: string;
  /** Checks the content and rebuilds the object. `load` opens a saved object nested in it, or gives `otherwise()` if no loader knows that kind. */
  open(saved: Saved, load: (nested: unknown, otherwise?: () => unknown) => unknown): Opened;
}

/** Options of a {@link Loader}. */
export interface LoadOptions<Other = unknown> {
  /** The loaders of other packages, or your own, whose kinds may stand in the file or be nested in it. */
  readonly loaders?: readonly Loader<Other>[];
}

/** Opens what `toJSON()` gave, or its JSON text. */
export interface Loader<Opened = unknown> {
  (saved: unknown): Opened;
  <Other = never>(saved: unknown, options: LoadOptions<Other>): Opened | Other;
  /** The kinds that it opens. */
  readonly kinds: readonly SavedKind<Opened>[];
}

/**
 * The loader of some kinds. Loaders combine through their `loaders` option, so nothing is registered.
 *
 * @example
 * const load = loaderOf([...loadModel.kinds, ...loadCountModel.kinds]);
 */
export function loaderOf<const Kinds extends readonly SavedKind[]>(
  kinds: Kinds,
): Loader<ReturnType<Kinds[number]["open"]>> {
  const load = (saved: unknown, options: unknown = {}): unknown => {
    const isLoader = (value: unknown): boolean => Array.isArray((value as Loader | null)?.kinds);
    const loader = v.custom<Loader>(isLoader, "expected a loader, such as loadCountModel.");
    const schema = optionsSchema({ loaders: v.optional(v.array(loader), []) });
    // `array.map(load)` passes a position.
    const { loaders } = checked(schema, typeof options === "number" ? {} : options, "load");
    return openAmong([...kinds, ...loaders.flatMap((each) => each.kinds)], saved);
  };
  return Object.assign(load, { kinds }) as Loader<ReturnType<Kinds[number]["open"]>>;
}

function openAmong(
  kinds: readonly SavedKind[],
  saved: unknown,
  otherwise?: () => unknown,
): unknown {
  const wrapper = readSaved(saved);
  const found = kinds.find(({ kind }) => kind === wrapper.kind);
  if (found) return found.open(wrapper, (nested, instead) => openAmong(kinds, nested, instead));
  if (otherwise) return otherwise();
  const expected = kinds.map(({ kind }) => quote(kind)).join(" or ");
  const advice = "To open another package's kind, add its loader: { loaders: [loadCountModel] }.";
  const message = `This is a saved ${quote(wrapper.kind)}; expected ${expected}. ${advice}`;
  throw new AdmError("invalid-saved", message);
}
