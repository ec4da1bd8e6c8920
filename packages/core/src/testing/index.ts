export type { Check, Subject } from "./check";
export { type LearnerCheckOptions, learnerChecks } from "./learner-checks";
export { type ModelCheckOptions, modelChecks } from "./model-checks";
export {
  type MechanismCheckOptions,
  mechanismChecks,
  type MechanismTrait,
} from "./mechanism-checks";
export { type SynthesizerCheckOptions, synthesizerChecks } from "./synthesizer-checks";
export { type ConformanceInput, conformanceTask, executorChecks } from "./executor-checks";
