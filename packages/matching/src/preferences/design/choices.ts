import type { Encoding, LeftOut, Pooling } from "@adm/core/formula";
import type { ChoiceDesign } from "./design";

/** People, what each could list and what each did list, from either form of input. */
export interface Choices {
  readonly design: ChoiceDesign;
  readonly encoding: Encoding;
  /** Rows of the long table, or applicants of the cohort. */
  readonly leftOut: LeftOut;
  /** Each person's weight, which is 0 for those left out. */
  readonly weights: Float64Array;
  readonly cluster?: { readonly codes: Int32Array; readonly count: number };
  /** Equal for people with the same options. Absent where everyone has their own. */
  readonly menuKind?: Int32Array;
  readonly longestMenu: number;
  /** The options that a person listed, best first. */
  list(person: number): Int32Array;
  /** Whether a person had room for one more choice. */
  hadRoom(person: number): boolean;
  /** The options open to a person, without the outside one. */
  menu(person: number): Int32Array;
}

/** What both forms of input are read with. */
export interface ChoicesOptions {
  readonly caller: string;
  readonly cap?: number;
  readonly weights?: string;
  readonly cluster?: string;
  readonly pool?: Pooling;
  /** For one table, the weights of a refit. */
  readonly rowWeights?: Float64Array;
}
