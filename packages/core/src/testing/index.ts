export type { Check, Subject } from "./check";
