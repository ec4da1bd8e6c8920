export { logitLearner } from "../linear/logit";
export { olsLearner } from "../linear/ols";
