import { startQueueWorker } from "@adm/core/bullmq";

await startQueueWorker({ redis: process.argv[2], modules: ["@adm/simulate", "@adm/matching"] });
