import { Redis, type RedisOptions } from "ioredis";
import * as v from "valibot";
import { AdmError } from "../errors/adm-error";

const CONNECT_MILLISECONDS = 4000;
/** The first part of every key, BullMQ's own among them. */
export const PREFIX = "adm";

/** Where the queue is. */
export interface QueueAddress {
  /**
   * A `redis://` or `rediss://` URL, the options of ioredis, or an ioredis client, to whose server
   * adm opens connections of its own. It must be one server, not Redis Cluster.
   */
  readonly redis: string | RedisOptions | Redis;
  /** The queue's name, which callers and their workers share; "replicates" by default. */
  readonly queue?: string;
}

/** How other Redis clients name a server. ioredis would ignore these, and go to its default host. */
const FOREIGN_KEYS = ["connection", "hostname", "nodes", "redis", "rootNodes", "socket", "uri"];

function isClient(address: object): address is Redis {
  return "isCluster" in address && address.isCluster === false;
}

/** An address as options. BullMQ allows a `url` among them. */
function optionsOf(address: QueueAddress["redis"]): RedisOptions & { url?: string } {
  if (typeof address === "string") return { url: address };
  return isClient(address) ? address.options : address;
}

function isAddress(value: unknown): boolean {
  if (typeof value === "string") return /^rediss?:\/\/./.test(value) && URL.canParse(value);
  if (typeof value !== "object" || value === null) return false;
  if (isClient(value)) return true;
  const isPlain = Object.getPrototypeOf(Object.getPrototypeOf(value) ?? Object.prototype) === null;
  if (!isPlain || FOREIGN_KEYS.some((key) => key in value)) return false;
  return !("url" in value) || isAddress(value.url);
}

/** The schema entries of a {@link QueueAddress}. Their messages never repeat a password. */
export function addressEntries(): {
  redis: v.GenericSchema<QueueAddress["redis"]>;
  queue: v.OptionalSchema<v.GenericSchema<string>, string>;
} {
  return {
    redis: v.pipe(
      v.custom<QueueAddress["redis"]>(
        isAddress,
        'expected a URL such as "redis://localhost:6379", or the options or a client of ioredis for one server.',
      ),
      v.check(
        (address) => !optionsOf(address).keyPrefix,
        'BullMQ cannot work with a "keyPrefix". Keep jobs apart with "queue".',
      ),
    ),
    queue: v.optional(
      v.pipe(v.string(), v.regex(/^[\w.-]+$/, "use letters, digits, dots and dashes.")),
      "replicates",
    ),
  };
}

/** Whether Redis is only away or starting. An answer such as "out of memory" will not pass. */
export function isOutage(error: unknown): boolean {
  if (error instanceof AdmError) return false;
  const { name, message } = error as Error;
  return name !== "ReplyError" || /^(LOADING|BUSY|READONLY|MASTERDOWN)/.test(message);
}

/** The error for a Redis that does not answer, or refuses. It names the host and never the password. */
export function redisError({ options }: Redis, cause: unknown): AdmError {
  const { message, code } = cause as NodeJS.ErrnoException;
  const place = options.path ?? `${options.host}:${options.port}`;
  const advice = /^OOM|maxmemory'/.test(message)
    ? " Its memory must hold the job's input and all of its results."
    : "";
  return new AdmError("executor", `Cannot use Redis at ${place}: ${message || code}${advice}`);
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
  const { url, ...given } = optionsOf(address);
  const client = url
    ? new Redis(url, { ...given, ...options })
    : new Redis({ ...given, ...options });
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
