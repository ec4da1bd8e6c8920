/**
 * The executor for the cores of one machine, in a browser.
 *
 * @module
 */
export type { WorkerPool } from "../execution/pool";
export { serveTasks, webWorkers, type WebWorkersOptions } from "./web-workers";
