/** A function's result, computed on the first call and kept. What the function held is then let go. */
export function once<Result>(compute: () => Result): () => Result {
  let pending: (() => Result) | undefined = compute;
  let result: Result;
  return () => {
    if (pending) result = pending();
    pending = undefined;
    return result;
  };
}

/** A function that computes its result once for each key. */
export function memoized<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => {
    let value = known.get(key);
    if (value === undefined && !known.has(key)) {
      value = compute(key);
      known.set(key, value);
    }
    return value as Value;
  };
}
