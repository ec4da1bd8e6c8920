import type { Bound } from "./bound";
import { keptApart } from "./false-ties";
import { kernelOf } from "./operations";
import { decimalRemainder, type Precise, preciseArray } from "./precise";
import type { RuleSource } from "./scope";

/** Rows are computed this many at a time, so that intermediate values stay in the cache. */
const BLOCK = 1024;

type Step = (from: number, n: number) => void;

function gatherBlock(
  out: Float64Array,
  values: Float64Array,
  rows: Int32Array,
  from: number,
  n: number,
): void {
  for (let i = 0; i < n; i++) out[i] = rows[from + i] < 0 ? NaN : values[rows[from + i]];
}

/** The steps that compute a tree block by block. */
class Plan {
  readonly steps: Step[] = [];
  private readonly blocks = new Map<Bound, Precise>();

  /** `rowsOf` gives a source's row for each planned row, or undefined where they match one to one. */
  constructor(
    private readonly rowCount: number,
    private readonly rowsOf: (source: RuleSource) => Int32Array | undefined,
  ) {}

  /** The block in which a node's values stand after the steps have run. */
  blockOf(node: Bound): Precise {
    const out = this.blocks.get(node) ?? this.plan(node);
    this.blocks.set(node, out);
    return out;
  }

  private plan(node: Bound): Precise {
    const out = preciseArray(Math.min(BLOCK, this.rowCount));
    const rows = sharedRows(node, this.rowCount, this.rowsOf);
    if (rows) {
      const { high, low } = overOwnTable(node, true);
      this.steps.push((from, n) => {
        gatherBlock(out.high, high, rows, from, n);
        gatherBlock(out.low, low, rows, from, n);
      });
    } else if (node.kind === "number") {
      out.high.fill(node.value);
      out.low.fill(decimalRemainder(node.value));
    } else if (node.kind === "column") {
      const own = this.rowsOf(node.source);
      this.steps.push((from, n) => {
        if (own) gatherBlock(out.high, node.values, own, from, n);
        else out.high.set(node.values.subarray(from, from + n));
        for (let i = 0; i < n; i++) out.low[i] = decimalRemainder(out.high[i]);
      });
    } else {
      const args = node.args.map((arg) => this.blockOf(arg));
      const kernel = kernelOf(node.operation);
      if (node.sources.length === 0) kernel(out, args, out.high.length);
      else this.steps.push((_, n) => kernel(out, args, n));
    }
    return out;
  }
}

/** The row map of a node that reads one smaller table, which is cheaper to compute there once. */
function sharedRows(
  node: Bound,
  rowCount: number,
  rowsOf: (source: RuleSource) => Int32Array | undefined,
): Int32Array | undefined {
  const [source] = node.sources;
  return node.sources.length === 1 && source.table.rowCount < rowCount ? rowsOf(source) : undefined;
}

function run(node: Bound, plan: Plan, rowCount: number, keepLow: boolean): Precise {
  const block = plan.blockOf(node);
  const out = { high: new Float64Array(rowCount), low: new Float64Array(keepLow ? rowCount : 0) };
  for (let from = 0; from < rowCount; from += BLOCK) {
    const n = Math.min(BLOCK, rowCount - from);
    for (const step of plan.steps) step(from, n);
    out.high.set(block.high.subarray(0, n), from);
    if (keepLow) out.low.set(block.low.subarray(0, n), from);
  }
  return out;
}

function overOwnTable(node: Bound, keepLow: boolean): Precise {
  const { rowCount } = node.sources[0].table;
  return run(node, new Plan(rowCount, () => undefined), rowCount, keepLow);
}

/** A tree's value in each row, with NaN where it has none. With `keepLow`, values that differ stay apart as doubles. */
export function evaluateRows(node: Bound, rowCount: number, keepLow: boolean): Float64Array {
  const doubles = (values: Precise): Float64Array => (keepLow ? keptApart(values) : values.high);
  const rowsOf = (source: RuleSource): Int32Array | undefined => source.rows;
  const rows = sharedRows(node, rowCount, rowsOf);
  if (!rows) return doubles(run(node, new Plan(rowCount, rowsOf), rowCount, keepLow));
  const values = new Float64Array(rowCount);
  gatherBlock(values, doubles(overOwnTable(node, keepLow)), rows, 0, rowCount);
  return values;
}

/** The column whose blank leaves a row without a value, or undefined if the arithmetic is to blame. */
export function blankInput(
  root: Bound,
  row: number,
): Extract<Bound, { kind: "column" }> | undefined {
  const plan = new Plan(1, (source) => Int32Array.of(source.rows?.[row] ?? row));
  plan.blockOf(root);
  for (const step of plan.steps) step(0, 1);
  const valueOf = (node: Bound): number => plan.blockOf(node).high[0];
  let node: Bound | undefined = root;
  while (node?.kind === "call") {
    const args: readonly Bound[] = node.args;
    const untaken: Bound | undefined =
      node.operation === "choose" ? args[valueOf(args[0]) === 0 ? 1 : 2] : undefined;
    node = args.find((arg, i) => Number.isNaN(valueOf(arg)) && (i === 0 || arg !== untaken));
  }
  return node?.kind === "column" && Number.isNaN(valueOf(node)) ? node : undefined;
}
