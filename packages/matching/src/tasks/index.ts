export { bestLists } from "../preferences/strategy/best-lists-task";
export { rematch } from "../allocation/probabilities/rematch-task";
export { choiceModelKind } from "../preferences/models/rank-ordered-logit";
