/**
 * The executor for many machines, through BullMQ on Redis. It needs the packages bullmq and ioredis.
 *
 * @module
 */
export type { QueueAddress } from "./connection";
export { queueExecutor, type QueueExecutorOptions } from "./queue-executor";
export { type QueueWorker, type QueueWorkerOptions, startQueueWorker } from "./queue-worker";
