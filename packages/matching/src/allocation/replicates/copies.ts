// A resampled cohort whose copies read the lists of their originals, so that no market is copied.
import type { Market } from "@adm/core";
import { copyId } from "../market/resample";
import { type Drawers, idHash } from "../market/tie-breaker";
import type { ListBounds } from "../proposals/pool-proposals";

/** The copies of a cohort. Those of applicant `a` are numbered from `first[a]` up to `first[a + 1]`. */
export interface Copies extends ListBounds, Drawers {
  readonly first: Int32Array;
}

/** For each list of ids, the hashes of their first copies, their second, and so on, as far as they were needed. */
const hashesByCopy = /* @__PURE__ */ new WeakMap<readonly string[], Int32Array[]>();

/** The copies that were last made from some counts. A cohort's policies mostly have the same lists, and share them. */
const lastCopies = /* @__PURE__ */ new WeakMap<Int32Array, { market: Market; copies: Copies }>();

/** The cohort that has `counts[a]` copies of each applicant, with the ids that `resampleMarket` gives them. */
export function copiesOf(market: Market, counts: Int32Array): Copies {
  const last = lastCopies.get(counts);
  if (
    last?.market.listStart === market.listStart &&
    last.market.applicantIds === market.applicantIds
  )
    return last.copies;
  const copies = makeCopies(market, counts);
  lastCopies.set(counts, { market, copies });
  return copies;
}

function makeCopies({ applicantIds, listStart }: Market, counts: Int32Array): Copies {
  const first = new Int32Array(counts.length + 1);
  let most = 1;
  for (let a = 0; a < counts.length; a++) {
    first[a + 1] = first[a] + counts[a];
    most = Math.max(most, counts[a]);
  }
  const known = hashesByCopy.get(applicantIds) ?? [];
  hashesByCopy.set(applicantIds, known);
  while (known.length < most) known.push(new Int32Array(counts.length));

  const [start, end, hashes] = [0, 0, 0].map(() => new Int32Array(first[counts.length]));
  for (let a = 0, i = 0; a < counts.length; a++) {
    for (let copy = 0; copy < counts[a]; copy++, i++) {
      start[i] = listStart[a];
      end[i] = listStart[a + 1];
      known[copy][a] ||= idHash(copyId(applicantIds[a], copy));
      hashes[i] = known[copy][a];
    }
  }
  const idOf = (i: number): string => {
    const a = first.findIndex((from) => from > i) - 1;
    return copyId(applicantIds[a], i - first[a]);
  };
  return { first, start, end, copies: most, hashes, idOf };
}

/** The copies in the order of their originals in `order`. */
export function copiesInOrder({ first, start }: Copies, order: Int32Array): Int32Array {
  const copies = new Int32Array(start.length);
  // An applicant's first copy is written even if there is none, and the next one then overwrites it. That
  // spares a branch that cannot be predicted.
  for (let i = 0, next = 0; next < copies.length; i++) {
    const from = first[order[i]];
    const count = first[order[i] + 1] - from;
    copies[next] = from;
    for (let copy = 1; copy < count; copy++) copies[next + copy] = from + copy;
    next += count;
  }
  return copies;
}
