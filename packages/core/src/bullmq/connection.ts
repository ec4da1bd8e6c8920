import { Redis, type RedisOptions } from "ioredis";
import * as v from "valibot";
import { AdmError } from "../errors/adm-error";

const CONNECT_MILLISECONDS = 4000;
/** The first part of every key, BullMQ's own among them. */
export const PREFIX = "adm";

/** Where the queue is. */
export interface QueueAddress {
  /** A `redis://` or `rediss://` URL, or the options of ioredis. */
  readonly redis: string | RedisOptions;
  /** The queue's name, which callers and their workers share; "replicates" by default. */
  readonly queue?: string;
}

/** The schema entries of a {@link QueueAddress}. Their messages never repeat a password. */
export function addressEntries(): {
  redis: v.GenericSchema<QueueAddress["redis"]>;
  queue: v.OptionalSchema<v.GenericSchema<string>, string>;
} {
  const isAddress = (value: unknown): boolean =>
    typeof value === "string"
      ? /^rediss?:\/\/./.test(value) && URL.canParse(value)
      : typeof value === "object" && value !== null;
  return {
    redis: v.custom(
      isAddress,
      'expected a URL such as "redis://localhost:6379", or the options of ioredis.',
    ),
    queue: v.optional(
      v.pipe(v.string(), v.regex(/^[\w.-]+$/, "use letters, digits, dots and dashes.")),
      "replicates",
    ),
  };
}

/** The error for a Redis that does not answer, or refuses. It names the host and never the password. */
export function redisError({ options }: Redis, cause: unknown): AdmError {
  const { message, code } = cause as NodeJS.ErrnoException;
  const place = options.path ?? `${options.host}:${options.port}`;
  return new AdmError("executor", `Cannot use Redis at ${place}: ${message || code}`);
}

/** Connects, or fails at the first refusal. Once connected, the client reconnects for ever. */
export async function connect(
  address: QueueAddress["redis"],
  settings: RedisOptions,
): Promise<Redis> {
  const options = {
    ...settings,
    lazyConnect: true,
    retryStrategy: (tries: number) => Math.min(50 * tries, 1000),
  };
  const client =
    typeof address === "string"
      ? new Redis(address, options)
      : new Redis({ ...address, ...options });
  let timer: NodeJS.Timeout | undefined;
  try {
    await new Promise((resolve, reject) => {
      timer = setTimeout(() => reject(new Error("it does not answer.")), CONNECT_MILLISECONDS);
      // The listener stays, so that later errors reach only the commands that they fail.
      client.on("error", reject).connect().then(resolve, reject);
    });
    return client;
  } catch (error) {
    client.disconnect();
    throw redisError(client, error);
  } finally {
    clearTimeout(timer);
  }
}
