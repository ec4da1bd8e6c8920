/**
 * The executor for the cores of one machine, in Node.
 *
 * @module
 */
export type { WorkerPool } from "../execution/pool";
export { workerThreads, type WorkerThreadsOptions } from "./worker-threads";
