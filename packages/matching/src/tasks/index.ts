export { bestLists } from "../strategy/best-lists-task";
