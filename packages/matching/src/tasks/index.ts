export { bestLists } from "../strategy/best-lists-task";
export { rematch } from "../probabilities/rematch-task";
