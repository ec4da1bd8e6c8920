// What a job keeps in Redis beside BullMQ's queue, whose entries are only tickets that point here.
import { createHash, type Hash } from "node:crypto";
import { deserialize, serialize } from "node:v8";
import type { Redis } from "ioredis";
import { AdmError } from "../errors/adm-error";
import type { Batch, Work } from "../execution/batches";
import { PREFIX } from "./connection";

const LARGEST_VALUE = 512 * 2 ** 20;
const WORK = "work";
/** Stores a batch only while its job exists, so that a late worker leaves nothing behind. */
const STORE_BATCH = `if redis.call("HEXISTS", KEYS[1], "${WORK}") == 1 then redis.call("HSETNX", KEYS[1], ARGV[1], ARGV[2]) end`;
const FAILURE = "failure";
// A full Redis refuses new data, except from a script whose first write frees memory. So these two
// delete before they write, and a few words can still say what went wrong.
const STORE_FAILURE = `if redis.call("HEXISTS", KEYS[1], "${WORK}") == 1 then redis.call("HDEL", KEYS[1], "${FAILURE}") redis.call("HSET", KEYS[1], "${FAILURE}", ARGV[1]) end`;
const STORE_HEARTBEAT = `redis.call("DEL", KEYS[1]) redis.call("SET", KEYS[1], ARGV[1], "PX", ARGV[2])`;

/** An entry of the queue: replicates `from` up to `to` of a job. */
export interface Ticket {
  readonly id: string;
  readonly from: number;
  readonly to: number;
}

function heartbeatKey(queue: string): string {
  return `${PREFIX}:${queue}:heartbeat`;
}

/** Says for a while that a worker is alive, and what keeps it from working, if anything does. */
export async function writeHeartbeat(
  redis: Redis,
  queue: string,
  obstacle: string,
  milliseconds: number,
): Promise<void> {
  await redis.eval(STORE_HEARTBEAT, 1, heartbeatKey(queue), obstacle, milliseconds);
}

/** Null if no worker is alive, empty if one is at work, and otherwise what keeps it from working. */
export function readHeartbeat(redis: Redis, queue: string): Promise<string | null> {
  return redis.get(heartbeatKey(queue));
}

function feed(hash: Hash, value: unknown): Hash {
  if (typeof value !== "object" || value === null || value instanceof Date)
    return hash.update(
      `${typeof value} ${Object.is(value, -0) ? "-0" : JSON.stringify(String(value?.valueOf()))}`,
    );
  hash.update(Object.prototype.toString.call(value));
  if (ArrayBuffer.isView(value))
    return hash.update(`${value.byteLength}:`).update(value as Uint8Array);
  for (const item of Symbol.iterator in value
    ? (value as Iterable<unknown>)
    : Object.entries(value))
    feed(hash, item);
  return hash.update(")");
}

/** The same for the same call, so that it finds what an earlier one left. V8's own bytes can differ. */
export function jobId(work: Work, count: number): string {
  return feed(createHash("sha256"), [work, count]).digest("hex");
}

/** Bytes for Redis, which takes no value over 512 MB. */
export function toBytes(value: Work | Batch): Buffer {
  const bytes = serialize(value);
  if (bytes.length < LARGEST_VALUE) return bytes;
  const what = "results" in value ? "A batch of results" : "The job's input";
  throw new AdmError("limit-exceeded", `${what} is over the 512 MB that Redis takes.`);
}

/** One job's hash: its work, and each finished batch under its first replicate's number. */
export class JobStore {
  private readonly key: string;

  constructor(
    private readonly redis: Redis,
    queue: string,
    id: string,
  ) {
    this.key = `${PREFIX}:${queue}:job:${id}`;
  }

  /** Gives the job `seconds` more to live. If its work was not there, it stores it and returns true. */
  async keep(work: Buffer, seconds: number): Promise<boolean> {
    if (await this.redis.expire(this.key, seconds)) return false;
    const replies = await this.redis
      .multi()
      .hset(this.key, WORK, work)
      .expire(this.key, seconds)
      .exec();
    for (const [error] of replies ?? []) if (error) throw error;
    return true;
  }

  async exists(): Promise<boolean> {
    return (await this.redis.exists(this.key)) === 1;
  }

  async has(from: number): Promise<boolean> {
    return (await this.redis.hexists(this.key, String(from))) === 1;
  }

  readWork(): Promise<Work | undefined> {
    return this.read(WORK);
  }

  readBatch(from: number): Promise<Batch | undefined> {
    return this.read(String(from));
  }

  /** The first batch to arrive stands; one computed twice is the same anyway. */
  async writeBatch(from: number, batch: Buffer): Promise<void> {
    await this.redis.eval(STORE_BATCH, 1, this.key, from, batch);
  }

  /** Tells the caller why a worker could not fetch or store a batch. */
  async writeFailure(message: string): Promise<void> {
    await this.redis.eval(STORE_FAILURE, 1, this.key, message);
  }

  readFailure(): Promise<string | null> {
    return this.redis.hget(this.key, FAILURE);
  }

  async forgetFailure(): Promise<void> {
    await this.redis.hdel(this.key, FAILURE);
  }

  async remove(): Promise<void> {
    await this.redis.unlink(this.key);
  }

  private async read<Value>(field: string): Promise<Value | undefined> {
    const bytes = await this.redis.hgetBuffer(this.key, field);
    return bytes ? (deserialize(bytes) as Value) : undefined;
  }
}
